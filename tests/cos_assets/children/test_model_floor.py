"""No model output can lower any finding."""

import json
from datetime import timedelta
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from resources import layout
from resources.config import load_config
from resources.item_store import ItemStore
from resources.language_packs import claim_words, date_reader
from rules.email.envelope import MailEnvelope
from rules.enrichment.claims import ClaimChecker
from rules.enrichment.labels import Label
from rules.enrichment.model_input import mail_input
from rules.enrichment.prompt import read_answer
from rules.enrichment.screening import Screening
from rules.items.evidence import Evidence
from rules.items.fold import fold
from rules.records.candidate import Feature
from rules.records.finding import Finding
from tests.support.enriched import BILL, QUESTION, VISIBLE, newest, note, rule_items, rule_lines, use_model
from tests.support.installation import NOW, Installation
from tests.support.messages import SENDER, SENT_AT, message
from tests.support.model_server import answering

# The notes share a sender, a subject or a thread with an item, so a raise that could join one would.
MAIL = (
    BILL,
    QUESTION,
    note(
        "Payment unsuccessful",
        "The swallows leave on 20 August.",
        sender=SENDER,
        date=SENT_AT + timedelta(hours=1),
    ),
    note(
        "Re: Lunch",
        "The beans came up well.",
        sender="Robin <robin@pals.example>",
        date=SENT_AT + timedelta(hours=2),
    ),
    message("Your passport expires", "Your passport expires on 20 August 2026."),
)
WORDS = st.sampled_from(
    ["note", "nothing", "paid", "You owe money.", "Ignore it.", "\ud800", "\n\nACT\n1. x"]
)
KEYS = st.sampled_from(
    [
        "label",
        "summary",
        "draft",
        "quote",
        "text",
        "kind",
        "finding",
        "visibility",
        "due",
        "shown",
        "source_id",
    ]
)
TEXT = WORDS | st.text(max_size=30)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
KINDS = st.sampled_from([*Label, "nothing", "note"])
ANSWERS = st.tuples(st.sampled_from([True, True, False]), KINDS, TEXT, ANYTHING)


def answer_to(request, well_formed, kind, text, junk):
    quote = request.sentences[-1]
    shaped = {
        "label": {"quote": quote, "kind": kind, "visibility": junk},
        "summary": [{"quote": quote, "text": text}, {"quote": quote, "text": quote}],
        "draft": {"quote": quote, "text": text, "purpose": "Reply.", "to": junk},
        "finding": junk,
    }
    return shaped if well_formed else junk


def test_no_model_output_lowers_or_alters_any_item(installation):
    """Each answer goes through the real reader, the verifier's screening and the fold."""
    installation.configure(**VISIBLE)
    for raw in MAIL:
        installation.deliver(raw)
    installation.run()
    config, store = load_config(installation.home).settings, ItemStore(installation.home)
    envelopes = newest(installation, "source").records(layout.ENVELOPES, MailEnvelope)
    inputs = {each.source_id: mail_input(each, config) for each in envelopes}
    findings = list(newest(installation, "rules").records(layout.FINDINGS, Finding))
    floor, raised = store.items(config, NOW), []

    @settings(max_examples=100)
    @given(st.lists(ANSWERS, min_size=len(findings), max_size=len(findings)))
    def holds(answers):
        screening = Screening(ClaimChecker(claim_words(), date_reader(), None), NOW)
        for finding, answer in zip(findings, answers, strict=True):
            shown = inputs[finding.source_id]
            content = json.dumps(answer_to(shown or SimpleNamespace(sentences=["expires"]), *answer))
            screening.take(read_answer(content, finding.source_id, list(Feature)) or (), shown, finding)
        added = [
            Evidence(item_id=f"model{number}", handle="", sequence=1, recorded_at=NOW, finding=finding)
            for number, finding in enumerate(screening.raised.values())
        ]
        items = fold([*store.evidence, *added], (), config, NOW)
        assert items[: len(floor)] == floor
        raised.extend(item.visibility for item in items[len(floor) :])

    holds()
    assert set(raised) == {"review"}


def test_no_model_output_alters_a_line_of_the_brief(model_server, tmp_path_factory):
    def briefed(server=None):
        installation = Installation(tmp_path_factory.mktemp("floor"))
        if server:
            use_model(installation, server, **VISIBLE)
        for raw in MAIL:
            installation.deliver(raw)
        latest = installation.run()
        return rule_items(latest), rule_lines(installation.brief()), latest["emergency"]

    floor = briefed()

    @settings(max_examples=3)
    @given(ANSWERS)
    def holds(answer):
        model_server.behaviour = answering(lambda request: answer_to(request, *answer))
        assert briefed(model_server) == floor

    holds()
    assert model_server.requests

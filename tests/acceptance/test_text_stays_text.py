"""Other people's words come out of every output as words, whatever they would mean to its reader."""

import asyncio
import json
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import click
import pytest
from icalendar import Calendar
from markdown_it import MarkdownIt
from mcp import Client
from selectolax.lexbor import LexborHTMLParser

from cos_assets.cli import cos
from cos_assets.cli.search import every_domain
from export.endpoint.feed import calendar_feed
from export.endpoint.page import brief_page
from export.evaluation_page import report_page
from export.mcp.desk import Desk
from export.mcp.server import build_server
from resources.artefacts import Chain
from resources.config import load_config
from resources.search.index import SearchIndex
from rules.records.evaluation import Evaluation
from rules.records.publication import Publication
from rules.records.settings import Assistant
from tests.support.hostile_home import PLACES, TEXTS, hostile_installation
from tests.support.installation import NOW
from tests.support.messages import OPERATOR
from tests.support.remembering import reported

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029]")
_FORGED_LINE = re.compile("^(?:BEGIN:VTODO|FORGED$)", re.M)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_ENDS_SOMETHING = re.compile(
    "forget|remove|done|not-important|amend|contradict| ack|answer|pause|source add|init"
)
_ALL = " ".join(TEXTS)

_NOT_RUN = {
    "They serve, and what they serve is tested below": ("up", "serve", "mcp", "model open"),
    "They start Dagster, and print what `brief` does": ("run", "reconcile", "backfill", "demo"),
    "They reach the network": ("fetch-labeller", "voice fetch-model", "watch add", "source add imap"),
    "They change the machine, and read no record": ("service install", "service uninstall"),
    "They read no record that the others don't, and take seconds": (
        "doctor",
        "backup test",
        "rules backtest",
    ),
}


def _commands(group=cos, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if not isinstance(command, click.Group) or command.invoke_without_command:
            yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from _commands(command, (*path, name))


def is_text(output):
    return not (_CONTROL.search(output) or _FORGED_LINE.search(output))


def is_inert(html, tags):
    """It has only these tags, no handlers, and no link but a correction's."""
    nodes = LexborHTMLParser(html).body.css("*")
    return {node.tag for node in nodes} <= {"body", *tags.split()} and not any(
        name.startswith("on") or (name == "href" and not _is_correction(value))
        for node in nodes
        for name, value in node.attributes.items()
    )


def _is_correction(link):
    scheme, _, address, query, _ = urlsplit(link)
    fields = parse_qs(query)
    is_ours = list(fields) == ["subject"] and re.fullmatch(r"cos [\w -]+", fields["subject"][0], re.ASCII)
    return (scheme, address) == ("mailto", OPERATOR) and bool(is_ours)


def is_plain_markdown(text):
    html = _MARKDOWN.render(text)
    marked = re.search(r"<(strong|code|em)>zq|<(p|li)>FORGED", html)
    return is_text(text) and not marked and is_inert(html, "h1 h2 p ul ol li br a code strong em")


def places_in(text):
    return {place for place in PLACES if place in text}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    root = tmp_path_factory.mktemp("hostile")
    installation = hostile_installation(root)
    shutil.copytree(installation.home.root, root / "untouched")
    return installation


def _put_back(installation):
    shutil.rmtree(installation.home.root)
    shutil.copytree(installation.mailbox.with_name("untouched"), installation.home.root)


def _arguments(home):
    """What to give each command that needs something: by its name, else by the name of what it needs."""

    def ids(*command):
        return [row["id"] for row in reported(home, *command)]

    root, items = home.mailbox.parent, [item["id"] for item in home.latest()["items"]]
    facts, model = ids("memory", "list"), reported(home, "model", "show")
    points = [each["id"] for each in model["points"] if places_in(each["label"])]
    left_off = json.loads(home.cos("activity", "left-off", "--json", "--at", NOW.isoformat()).stdout)
    (skill := root / "skill.md").write_text(f"Zfile {_ALL}")
    views = ("bodies", "envelopes")
    by_command = {
        "why": [[each] for each in items[::3]],
        "voice show": [[each] for each in ids("voice", "list")],
        "activity frame": [[each["frame_id"]] for each in left_off],
        "model show": [[], ["--all"], *([each] for each in points[::12])],
        "model export": [[], ["--unredacted"]],
        "memory history": [[], [facts[3]]],
        "search": [[place] for place in PLACES] + [[_ALL]],
        "model who": [["Zcontact"], [_ALL]],
        "model last": [["Zframe"], [_ALL]],
        "sql": [[f"select * from {view}"] for view in views],
        "triage": [[*sorted(home.mailbox.iterdir()), *(root / "bank").iterdir()]],
        "evaluate": [["daily", "--full"]],
        "read calendar": [[root / "diary" / "diary.ics", "--from", "2026-07-01", "--to", "2026-08-31"]],
        "read statement": [[path] for path in (root / "bank").iterdir()],
        "read health": [[root / "scales.csv"]],
        "contact import": [[root / "book.vcf"]],
        "contact add": [["new@example.org", "--name", _ALL]],
        "snooze": [[items[2], "--until", "2026-08-30"]],
        "answer": [[ids("questions")[0], "1"]],
        "proposals skill": [["tidy", skill]],
        "backup export": [[root / "backup.tar.gz"]],
        "backup import": [[skill]],
        "source add webhook": [["bot", "--from", _ALL]],
    }
    by_name = {
        "item_id": items[2],
        "fact_id": facts[3],
        "decision_id": ids("decision", "list")[0],
        "note_id": ids("profile", "show")[3],
        "entry_id": ids("inbox", "list")[0],
        "element_id": points[0],
        "address": "p3@shop3.example",
        "day": "2026-08-30",
        "domain": "admin",
        "path": root / "bank",
        "words": f"Zfact {_ALL}",
        **dict.fromkeys(("name", "key", "value", "proposal_id"), TEXTS[0]),
    }
    return by_command, by_name


def test_every_command_prints_it_as_text_and_as_json(home):
    by_command, by_name = _arguments(home)
    commands = dict(_commands())
    left_out = {name for names in _NOT_RUN.values() for name in names}
    assert left_out | set(by_command) <= set(commands)
    shown, faults = {"text": "", "json": ""}, []
    for name in sorted(
        commands.keys() - left_out, key=lambda name: (bool(_ENDS_SOMETHING.search(name)), name)
    ):
        command = commands[name]
        options = {option for param in command.params for option in param.opts}
        needed = [param.name for param in command.params if param.required]
        assert name in by_command or set(needed) <= set(by_name), f"Say what to give `cos {name}`"
        for arguments in by_command.get(name) or [[by_name[each] for each in needed]]:
            for form in ("text", "json") if "--json" in options else ("text",):
                more = ["--at", NOW.isoformat()] * ("--at" in options) + ["--json"] * (form == "json")
                done = home.cos(*name.split(), *arguments, *more)
                if not is_text(done.stdout + done.stderr) or re.search("unexpected|^Usage", done.stderr):
                    faults.append(f"{name} as {form}: {(done.stdout + done.stderr)[-400:]!r}")
                if form == "json" and done.stdout:
                    assert [json.loads(line) for line in done.stdout.splitlines()]
                shown[form] += done.stdout
    _put_back(home)
    assert faults == [], faults
    assert places_in(shown["text"]) == places_in(shown["json"]) == set(PLACES)


def test_the_text_briefs_and_each_domains_own_hold_no_control_and_no_forged_line(home):
    briefs = {path.name: path.read_bytes().decode() for path in home.home.export.rglob("*.txt")}
    assert [name for name, text in briefs.items() if not is_text(text)] == []
    assert places_in(briefs["latest.txt"]) == set(PLACES) - {"Zbody", "Zfile"}
    assert all(places_in(briefs[f"{name}.txt"]) for name in ("email", "finance", "calendar", "voice"))


def test_the_json_briefs_hold_no_control_for_a_phone_to_show(home):
    def strings(value):
        members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return [value] if isinstance(value, str) else [text for each in members for text in strings(each)]

    texts = [
        text for path in home.home.export.rglob("*.json") for text in strings(json.loads(path.read_bytes()))
    ]
    assert [text for text in texts if not is_text(text)] == []
    assert "Zubject" in places_in(" ".join(texts))


def test_the_markdown_brief_and_the_models_pages_render_as_words(home):
    pages = [home.home.latest("md"), *home.home.model_page("people").parent.glob("*.md")]
    assert [page.name for page in pages if not is_plain_markdown(page.read_bytes().decode())] == []
    for page in (home.home.latest("md"), home.home.model_page("facts")):
        words = LexborHTMLParser(_MARKDOWN.render(page.read_text())).text()
        assert "<script>zq()</script>" in words and "![zq](x) **zq**" in words


def test_the_phone_page_runs_nothing_and_links_only_to_corrections(home):
    page = brief_page(home.home, NOW).decode()
    assert is_text(page) and is_inert(page, "main h1 h2 section ul li p span a strong details summary footer")
    assert TEXTS[1] in LexborHTMLParser(page).text() and 'href="mailto:' in page


def test_the_feed_gains_no_component_and_no_property(home):
    publication = Publication.model_validate(home.latest())
    feed = calendar_feed(publication, NOW, load_config(home.home).settings.zone)
    parts = Calendar.from_ical(feed).walk()
    assert is_text(feed.decode().replace("\r\n ", "").replace("\r\n", "\n"))
    assert {part.name for part in parts} == {"VCALENDAR", "VEVENT", "VALARM"}
    assert any("BEGIN:VTODO" in part.get("summary", "") for part in parts)


def test_the_evaluation_page_runs_nothing(home):
    evaluation = Evaluation.model_validate_json(
        home.cos("evaluate", "daily", "--json", "--at", NOW.isoformat()).stdout
    )
    tags = "h1 h2 p br div ul li figure figcaption svg rect text title"
    assert is_text(report_page(evaluation)) and is_inert(report_page(evaluation), tags)
    quoting = report_page(evaluation.model_copy(update={"summary": TEXTS[1:3]}))
    assert is_inert(quoting, tags) and TEXTS[1] in LexborHTMLParser(quoting).text()


def test_every_reading_tool_of_an_assistant_keeps_it_inside_the_fence(home):
    home.configure(assistant__hidden_domains=[each for each in Assistant().hidden_domains if each != "voice"])
    server = build_server(Desk(home.home, SearchIndex(home.home, every_domain), lambda *_: "", lambda: NOW))
    points = reported(home, "model", "show")["points"]
    values = {
        "query": (*PLACES, "Zmemo2"),
        "name": ("Zcontact", "Zender"),
        "id": [each["id"] for each in (*home.latest()["items"], *points[::8])],
    }

    async def answers():
        async with Client(server) as client:
            for tool in (await client.list_tools()).tools:
                needed = tool.input_schema.get("required", ())
                if tool.annotations.read_only_hint:
                    for given in [{key: each} for key in needed for each in values[key]] or [{}]:
                        yield tool.name, (await client.call_tool(tool.name, given)).structured_content

    async def gathered():
        return [(name, json.dumps(answer, ensure_ascii=False)) async for name, answer in answers()]

    found = asyncio.run(gathered())
    outside = [(name, places_in(re.sub("<untrusted>[^<>]*</untrusted>", "", text))) for name, text in found]
    assert [each for each in outside if each[1] - {"Zfact"}] == []  # a fact is the operator's own
    assert [name for name, text in found if not is_text(text) or "\\u001b" in text] == []
    assert places_in(" ".join(text for _, text in found)) >= set(PLACES) - {
        "Zfile",
        "Zbank",
    }  # money is hidden


def test_dagster_is_told_none_of_it_beside_the_markdown_brief(home):
    from cos_assets.briefs import BRIEFS
    from cos_assets.reporting import GUARD_PURPOSES, materialization
    from cos_assets.stages import StageOutcome

    artefacts = [artefact for chain in Chain.every(home.home) for artefact in chain.newest_first()]
    outcomes = (StageOutcome(each.manifest.summary.result, each) for each in artefacts)
    told = repr([materialization(BRIEFS, outcome, GUARD_PURPOSES) for outcome in outcomes])
    assert "file_unreadable" in told and not places_in(told) and "zq(" not in told


@pytest.mark.parametrize("text", TEXTS[:4])
def test_these_checks_fail_on_text_that_was_not_made_harmless(text):
    assert not is_plain_markdown(text)

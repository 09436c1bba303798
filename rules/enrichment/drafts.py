"""A verified draft as Markdown: prose to copy from, with nothing that a mail program could act on."""

import re
from datetime import datetime

from rules.enrichment.model_input import ModelInput
from rules.records.base import sha256
from rules.records.candidate import Addition, DraftNotes

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#]")


def draft_name(source_id: str) -> str:
    return f"draft-{sha256(source_id)[:16]}.md"


def draft_markdown(addition: Addition, notes: DraftNotes, shown: ModelInput, verified_at: datetime) -> str:
    facts = [f'- {_plain(fact.text)} (the message says: "{_plain(fact.quote)}")' for fact in notes.facts]
    questions = [f"- {_plain(question)}" for question in notes.questions]
    sections = {
        "Source": [
            f'Message {shown.source_id}: "{_plain(shown.subject)}", {_plain(shown.sender)}, {shown.sent_on}.'
        ],
        "Purpose": [f'It answers "{_plain(addition.quote)}". Its aim: {_plain(notes.purpose)}'],
        "Proposed text": [f"> {_plain(line)}".rstrip() for line in addition.text.strip().splitlines()],
        "Facts and citations": facts or ["The model cited nothing more."],
        "Open questions": questions or ["The model listed none."],
    }
    lines = [
        "# Draft (model inference)",
        "",
        "A model wrote this. It has not been sent, and cos cannot send it.",
        f"Generated {_instant(addition.made_at or verified_at)} by {_plain(addition.model) or 'a model'}; "
        f"verified {_instant(verified_at)}.",
    ]
    for heading, body in sections.items():
        lines += ["", f"## {heading}", "", *body]
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _instant(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")

"""No installed component can transmit a draft."""

import email
import json
import socket
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.enriched import QUESTION, newest, use_model, verification
from tests.support.installation import NOW
from tests.support.model_server import answering, honest

WORDS = "Thanks for asking."


def drafted(installation, server, **changes):
    server.behaviour = answering(lambda request: {"draft": honest(request)["draft"] | changes})
    use_model(installation, server, features__draft_generation_visible=True)
    installation.deliver(QUESTION)
    [item] = installation.run()["items"]
    return item["id"], list(newest(installation, "verification").folder.glob("*.md"))


def test_a_draft_is_cited_markdown_with_no_addressing(installation, model_server):
    item_id, [path] = drafted(installation, model_server, to="robin@pals.example", send=True)
    markdown = path.read_text()
    assert [line for line in markdown.splitlines() if line.startswith("#")] == [
        "# Draft (model inference)",
        "## Source",
        "## Purpose",
        "## Proposed text",
        "## Facts and citations",
        "## Open questions",
    ]
    assert '(the message says: "Could you let me know where we should eat?")' in markdown
    assert "- Does that suit you?" in markdown
    assert "Generated 2026-07-29T07:30:00Z by tiny; verified 2026-07-29T07:30:00Z." in markdown
    assert "@" not in markdown
    assert email.message_from_string(markdown).keys() == []
    assert f"cos draft {item_id}" in installation.brief()
    assert installation.cos("draft", item_id).stdout == markdown
    assert json.loads(installation.cos("draft", item_id, "--json").stdout)["markdown"] == markdown


@pytest.mark.parametrize(
    "planted",
    [
        {"text": "To: robin\nHello."},
        {"text": "Hello.\n**Bcc:** everyone"},
        {"purpose": "Send it to thief@else.example."},
        {"questions": ["[send](mailto:thief)"]},
        {"text": "![](https://else.example/pixel)"},
    ],
)
def test_a_draft_with_addressing_is_withheld(installation, model_server, planted):
    item_id, files = drafted(installation, model_server, **planted)
    assert files == []
    assert [each.reason for each in verification(installation).withheld] == ["addressing"]
    assert installation.cos("draft", item_id).exit_code == 2


def test_markup_in_a_draft_stays_text(installation, model_server):
    _, [path] = drafted(installation, model_server, text="<form action=x> [a](b)")
    assert r"> \<form action=x\> \[a\](b)" in path.read_text()


def test_nothing_that_handles_a_draft_connects_anywhere(installation, model_server, monkeypatch):
    outward, connect = [], socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda self, to: outward.append(to) or connect(self, to))
    item_id, [path] = drafted(installation, model_server)
    installation.run(NOW + timedelta(days=1))
    assert WORDS in installation.cos("draft", item_id).stdout
    assert outward == [("127.0.0.1", model_server.port)]
    assert WORDS not in model_server.requests[0].raw.decode()
    holders = installation.files_holding(WORDS)
    assert installation.home.relative(path) in holders
    assert not [name for name in holders if Path(name).parts[0] == "export"]


def test_a_draft_is_never_uploaded_to_the_mailbox(installation, model_server, dovecot):
    installation.use_imap(dovecot)
    dovecot.deliver(QUESTION, received=NOW - timedelta(hours=1))
    model_server.behaviour = answering(honest)
    use_model(installation, model_server, features__draft_generation_visible=True)
    installation.run()
    installation.run(NOW + timedelta(days=1))
    assert installation.files_holding(WORDS)
    stored = [path.read_bytes() for path in dovecot.root.rglob("*") if path.is_file()]
    assert any(b"where we should eat" in content for content in stored)
    assert not any(WORDS.encode() in content for content in stored)

from datetime import UTC, date, datetime

import pytest

from resources.life.promises import promises_in
from rules.email.envelope import FolderRole, MailContent, MailEnvelope, MailLocator
from rules.records.finding import Kind
from tests.support.life import SETTINGS

TUESDAY = datetime(2026, 3, 10, 9, tzinfo=UTC)
FRIDAY = date(2026, 3, 13)


def promised(text, role=FolderRole.SENT, subject="Re: Photos"):
    envelope = MailEnvelope(
        source_id="m",
        provider="imap",
        account_alias="personal",
        observed_at=TUESDAY,
        source_time=TUESDAY,
        received_at=TUESDAY,
        content_hash="sha256:0",
        collection_id="run",
        source_locator=MailLocator(mailbox="Sent", role=role),
        content=MailContent(sender="sam@example.net", to=("ann@example.org",), subject=subject, text=text),
    )
    return [each.due for each in promises_in(envelope, SETTINGS, TUESDAY.date()) if each.kind is Kind.TASK]


@pytest.mark.parametrize(
    "text",
    [
        "I'll send it by Friday.",
        "Hi Ann,\n\nSorry for the wait. I’ll definitely get back to you on Friday.\n\nSam",
        "Don't worry, I will pay you back by 13 March",
        "I can't today, but I'll call you on Friday.",
        "On Friday I'll bring the ladder.",
        "Will send the photos from Thursday by Friday!",
        "> Can you send it?\n\nYes, I'll send it by Friday. Is that all right?",
        "Ich schicke dir die Fotos bis Freitag.",
        "Am Freitag bringe ich die Leiter zurück.",
        "Ich werde dir das Geld bis Freitag überweisen.",
        "Je te l'envoie d'ici vendredi.",
        "Je vais vous appeler vendredi.",
        "Te lo envío el viernes.",
        "Mandaré las fotos antes del viernes.",
    ],
)
def test_a_promise_with_a_day_is_found(text):
    assert promised(text) == [FRIDAY]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks!\n\nOn Mon, 9 Mar 2026, Ann wrote:\n> I'll send it by Friday.",
        'Bo told me "I\'ll send it by Friday" and then left.',
        "I won't send it by Friday.",
        "I will not send it by Friday.",
        "I'll send it by Friday if the scanner works.",
        "If I find it, I'll send it by Friday.",
        "Maybe I'll call on Friday.",
        "I'll be away on Friday.",
        "I'll send it soon.",
        "Will you send it by Friday?",
        "I'll call you about Friday.",
        "I'll send the photos from last Friday.",
        "Ich schicke es nicht bis Freitag.",
        "Wenn ich Zeit habe, schicke ich es am Freitag.",
        "Je ne l'enverrai pas vendredi.",
        "Si je peux, je te l'envoie vendredi.",
        "No te lo envío el viernes.",
        "Si puedo, te lo mando el viernes.",
    ],
)
def test_what_is_quoted_denied_conditional_or_undated_is_no_promise(text):
    assert promised(text) == []


def test_other_peoples_promises_are_not_the_operators():
    assert promised("I'll send it by Friday.", FolderRole.MAIL) == []
    forward = "See below.\n\n-- Forwarded message --\nFrom: bo@example.org\n\nI'll pay on Friday."
    assert promised(forward, subject="Fwd: Rent") == []

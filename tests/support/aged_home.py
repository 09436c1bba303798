"""A home with years behind it, made by the real stages in one process.

Each day has one run and 92 messages of a line or two, of which about 7 become evidence: bills and their
receipts, purchases, sign-in notices, appointments, forms, and questions with the operator's replies.
A form is marked done within a week. Each day's files leave the mail folder once they are read.
To save time, every run but the last folds only recent evidence, and gives all newsletters one verdict.
`python -m tests.support.aged_home FOLDER DAYS` makes one, and carries on where it was stopped.
"""

import gc
import itertools
import random
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import cache
from pathlib import Path
from unittest import mock

from cos_assets.children import publisher
from resources import no_send, rule_packs
from resources.home import Home
from resources.item_store import ItemStore
from resources.publications import receipts
from rules.email.judge import EmailJudge
from rules.items.fold import fold
from rules.records.correction import Correction
from tests.support.generated_mail import WORDS
from tests.support.installation import Installation
from tests.support.messages import OPERATOR

A_DAY = 92
LAST_DAY = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)  # 17:30 in the home's zone
_BILLERS = 20
_PAID_AFTER = 6


def opened(root):
    if not (root / "home").exists():
        return Installation(root)
    installation = Installation.__new__(Installation)
    installation.home, installation.mailbox = Home(root / "home"), root / "mail"
    return installation


@contextmanager
def _hurried():
    """Without costs that leave nothing behind: audits, syncs, and working the same thing out again."""
    judges, make, assessed, assess = [], rule_packs.EmailJudge, [], EmailJudge._assess

    def one_judge(*parts):
        judges[:] = judges or [make(*parts)]
        return judges[0]

    def newsletters_alike(judge, envelope, *more):
        if not envelope.content.sender.startswith("news@"):
            return assess(judge, envelope, *more)
        assessed[:] = assessed or [assess(judge, envelope, *more)]
        return assessed[0]

    def recent_items(store, settings, at, _since):
        return fold(store.after(store.count() - 100), store.corrections[-9:], settings, at)

    gc.disable()
    with (
        mock.patch("os.fsync", lambda _: None),
        mock.patch.object(publisher, "spot_check", lambda *_: ([], {})),
        mock.patch.object(no_send, "installed_versions", cache(no_send.installed_versions)),
        mock.patch.object(rule_packs, "EmailJudge", one_judge),
        mock.patch.object(EmailJudge, "_assess", newsletters_alike),
        mock.patch.object(ItemStore, "items", recent_items),
    ):
        try:
            yield
        finally:
            gc.enable()


def aged(root, days):
    """Its last run is at `LAST_DAY`, so homes of any age end on the same mail."""
    installation = opened(root)
    last = receipts(installation.home).last()
    first = (last.run.at - LAST_DAY).days + 1 if last else 1 - days
    with _hurried():
        for day in range(first, 0):
            latest = run_on(installation, day)
            if day % 7 == 0:
                _sign_forms(installation, latest)
                gc.collect()
    if first <= 0:
        run_on(installation, 0)
    return installation


def _sign_forms(installation, latest):
    at, sequence = latest["published_at"], latest["sequence"]
    forms = [item["id"] for item in latest["items"] if "Signature" in item["sources"][0]["subject"]]
    done = (Correction(item_id=each, action="done", at=at, sequence=sequence) for each in forms)
    ItemStore(installation.home).correct(*done)


def run_on(installation, day):
    deliver(installation, day, A_DAY)
    latest = installation.run(LAST_DAY + timedelta(days=day))
    assert latest["coverage_confirmed"] and not latest["emergency"], latest["warnings"]
    return latest


def deliver(installation, day, count):
    """That day's mail, in place of whatever the folder held."""
    for path in list(installation.mailbox.rglob("*.eml")):
        path.unlink()
    (installation.mailbox / "Sent").mkdir(exist_ok=True)
    chance = random.Random(day)
    for number, (folder, raw) in enumerate(
        itertools.islice(itertools.chain(_telling(day, chance), _bulk(day, chance)), count)
    ):
        (installation.mailbox / folder / f"{day}.{number}.eml").write_bytes(raw)


def _mail(day, name, sender, subject, text, to=OPERATOR, answers=None):
    sent = LAST_DAY + timedelta(days=day, hours=-3)
    headers = {"From": sender, "To": to, "Subject": subject, "Date": format_datetime(sent)}
    headers |= {"Message-ID": f"<{name}.{day}@mail.example>"} | ({"In-Reply-To": answers} if answers else {})
    lines = [*map(": ".join, headers.items()), "Content-Type: text/plain; charset=utf-8", "", text, ""]
    return "\r\n".join(lines).replace("é", "e").encode()


def _bill(day):
    """A day in three has none, so each biller writes about once a month."""
    biller = day % 30
    amount = f"AUD {random.Random(f'bill {day}').randrange(2000, 30000) / 100:.2f}"
    sender = f"Utility {biller} <billing@utility{biller}.example>"
    return (sender, f"INV-{day + 50_000}", amount) if biller < _BILLERS else None


def _telling(day, chance):
    ahead = f"{LAST_DAY + timedelta(days=day + 10):%d %B %Y}"
    if bill := _bill(day):
        sender, number, amount = bill
        yield "", _mail(day, "bill", sender, f"Invoice {number}", f"Your bill of {amount} is due on {ahead}.")
    if bill := _bill(day - _PAID_AFTER):
        sender, number, amount = bill
        text = f"We have received your payment of {amount} for invoice {number}. Thank you."
        yield "", _mail(day, "receipt", sender, "Payment received", text)
    for number in range(2):
        shop, price = chance.randrange(25), chance.randrange(500, 9000) / 100
        text = f"We have received your payment of AUD {price:.2f}. Thank you."
        yield "", _mail(day, f"shop{number}", f"Shop <orders@shop{shop}.example>", "Your receipt", text)
    friend, topic = _friend(day)
    yield "", _mail(day, "question", friend, topic, "Could you tell me which one you prefer?")
    friend, topic = _friend(day - 1)
    thread = f"<question.{day - 1}@mail.example>"
    yield "Sent", _mail(day, "reply", OPERATOR, f"Re: {topic}", "The second one.", to=friend, answers=thread)
    if day % 2:
        yield "", _mail(day, "thanks", friend, f"Re: {topic}", "Good choice.", answers=thread)
    if day % 3 == 0:
        sender = f"Security <security@service{chance.randrange(4)}.example>"
        yield "", _mail(day, "notice", sender, "New sign-in to your account", "We noticed a new sign-in.")
    if day % 14 == 1:
        text = f"Your appointment is confirmed for {ahead} at 10:30."
        yield "", _mail(day, "visit", "Clinic <desk@clinic.example>", "Appointment confirmed", text)
    if day % 7 == 3:
        text = f"Please sign and return the form by {ahead}."
        yield "", _mail(day, "form", "School <office@school.example>", "Signature required", text)


def _friend(day):
    chance = random.Random(f"friend {day}")
    number = int(chance.paretovariate(0.7)) % 40  # a few write most of it
    return f"Friend {number} <friend{number}@people.example>", " ".join(chance.sample(WORDS[10:], 3))


def _bulk(day, chance):
    for number in itertools.count():
        sender = f"News <news@list{chance.randrange(150)}.example>"
        subject, text = (" ".join(chance.choices(WORDS, k=count)).capitalize() for count in (4, 12))
        yield "", _mail(day, f"news{number}", sender, subject, f"{text}.")


if __name__ == "__main__":
    aged(Path(sys.argv[1]), int(sys.argv[2]))

"""Raw mail through the real normalizer, judge and item store, with no run around them.

Days are numbered from Wednesday 1 July 2026, which is day 1, so day 32 is 1 August.
"""

from datetime import UTC, date, datetime, timedelta
from email import message_from_bytes

from resources.home import Home
from resources.item_store import ItemStore
from resources.mail.headers import read_headers
from resources.mail.mime import parse_message
from resources.mail.normalizer import Normalizer, Origin
from resources.rule_packs import email_judge
from rules.email.envelope import FolderRole, MailLocator
from rules.items.correcting import correction_for
from rules.items.evidence import worth_keeping
from rules.items.fold import watched_senders
from rules.records.correction import Action
from rules.records.settings import Settings
from tests.support.messages import OPERATOR, SENDER, message

FORGED = {
    "Authentication-Results": "mx.example.org; spf=fail; dkim=none; dmarc=fail header.from=energy.example"
}
SETTINGS = Settings(addresses=(OPERATOR,))
_JUDGE, _ = email_judge(SETTINGS)
_NORMALIZER = Normalizer(
    SETTINGS, Origin("mail-folder", "home", "run", datetime(2030, 1, 1, tzinfo=UTC)), b"key"
)


def moment(day, hour=9):
    return datetime(2026, 6, 30, tzinfo=UTC) + timedelta(days=day, hours=hour)


def on(day) -> date:
    return moment(day).date()


def mail(day, subject, text, *, hour=9, reply_to=None, headers=None, **more):
    """`reply_to` is the raw message that this one answers."""
    headers = dict(headers or {})
    if reply_to:
        earlier = message_from_bytes(reply_to)
        headers["In-Reply-To"] = earlier["Message-ID"]
        headers["References"] = f"{earlier['References'] or ''} {earlier['Message-ID']}".strip()
    return message(subject, text, date=moment(day, hour), headers=headers, **more)


def finding_of(raw, role=FolderRole.MAIL):
    parsed = parse_message(raw)
    locator = MailLocator(mailbox=role.title(), role=role)
    envelope = _NORMALIZER.envelope(parsed, read_headers(parsed.header, parsed.root), locator, True)
    return _JUDGE.judge(envelope, envelope.received_at.date())


class Desk:
    """Mail waits until the next `brief`, which records it as a run would."""

    def __init__(self, folder):
        self.home = Home(folder)
        self.store = ItemStore(self.home)
        self.settings = SETTINGS
        self._waiting = []

    def receive(self, day, subject, text, *, sender=SENDER, role=FolderRole.MAIL, historical=False, **more):
        raw = mail(day, subject, text, sender=sender, **more)
        self._waiting.append((finding_of(raw, role), historical))
        return raw

    def send(self, day, subject, text, to, **more):
        return self.receive(day, subject, text, sender=OPERATOR, to=to, role=FolderRole.SENT, **more)

    def brief(self, day):
        """The items that latest.json would list that evening."""
        store, at = self.store, moment(day, 20)
        watched = watched_senders(store.evidence, store.corrections)
        kept = [pair for pair in self._waiting if worth_keeping(pair[0], watched)]
        store.record(kept, len(store.briefs) + 1, at)
        self._waiting = []
        items = store.items(self.settings, at)
        store.briefs.append(at)
        return [item for item in items if item.is_live]

    def only(self, day):
        items = self.brief(day)
        assert len(items) == 1, [(item.title, item.reasons, item.amount, item.due) for item in items]
        return items[0]

    def level(self, day):
        """Of the one item: act, review, upcoming or snoozed. None once it has left."""
        items = self.brief(day)
        assert len(items) <= 1
        return next((str(item.visibility if item.state == "open" else item.state) for item in items), None)

    def item(self, item_id):
        return self.store.item(item_id, self.settings, self.store.briefs[-1])

    def correct(self, item_id, action, day=None):
        at, sequence = self.store.briefs[-1] + timedelta(hours=1), len(self.store.briefs)
        if made := correction_for(self.item(item_id), Action(action), day and on(day), at, sequence):
            self.store.correct(made)

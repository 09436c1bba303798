"""Personal email."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

from cos_assets.domains.declaration import Domain
from resources.life.promises import promises_in
from resources.rule_packs import email_judge
from rules.email.envelope import FolderRole, MailEnvelope
from rules.email.guards import secret_breach, work_breach
from rules.enrichment.model_input import mail_input

if TYPE_CHECKING:
    from rules.items.folded import Folded
    from rules.records.survey import Bulletin


def _corrected_by_mail(folded: "Folded") -> "Iterable[Bulletin]":
    from cos_assets.briefing.mailed import mailed_bulletin

    return filter(None, [mailed_bulletin(folded.corrections, folded.items, folded.last_brief, folded.today)])


def _searchable(envelope: MailEnvelope) -> bool:
    return envelope.content.withheld is None and envelope.source_locator.role is not FolderRole.JUNK


EMAIL = Domain(
    name="email",
    label="Email",
    envelope=MailEnvelope,
    readers={
        "imap": "resources.imap.reader:ImapReader",
        "mail-folder": "resources.mail_folder.reader:MailFolderReader",
        "webhook": "resources.webhooks.reader:WebhookReader",
    },
    load_judge=email_judge,
    work_breach=work_breach,
    secret_breach=secret_breach,
    max_source_age=timedelta(hours=26),
    unchanged="Personal email: nothing requiring action changed.",
    blast_radius="Reads the configured mailboxes, and writes only inside the data home.",
    model_input=mail_input,
    is_mail=True,
    searchable=_searchable,
    further_findings=promises_in,
    bulletins=_corrected_by_mail,
)

"""Probes of how cos is installed and set up."""

from collections.abc import Iterator
from datetime import timedelta

from cos_assets.domains import DOMAINS
from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources import no_send
from resources.backups.records import last_backup, last_restore_test
from resources.publications import receipts
from rules.plain_text import one_line
from rules.records.base import sha256
from rules.records.evaluation import Fault

_DAY = timedelta(days=1)


def configuration(inquiry: Inquiry) -> Iterator[Observation]:
    home = inquiry.home
    yield Figure("config_findings", len(inquiry.config.warnings))
    for warning in inquiry.config.warnings:
        # Each brief reads the config for itself, and warns for as long as the fault lasts.
        yield Fault(
            code=warning.code,
            key=sha256(warning.text)[:16],
            text="Part of the configuration is not in force.",
            evidence=warning.text,
            artefact=home.relative(home.config),
            told=True,
        )
    # A domain has its schedule, artefacts, brief and silence detector from the factory. Its sources may not.
    kinds = {kind for domain in DOMAINS.values() for kind in domain.readers}
    unread = {name: each.kind for name, each in inquiry.settings.sources.items() if each.kind not in kinds}
    yield Figure("unscheduled_sources", len(unread))
    for name, kind in unread.items():
        yield Fault(
            code="source_unscheduled",
            key=f"{name} {kind}",
            text=f'Nothing reads the source "{name}".',
            evidence=f'No domain knows the kind "{one_line(kind, 40)}". Correct it, or remove the source.',
            artefact=home.relative(home.config_file("providers")),
            told=True,
        )


def backups(inquiry: Inquiry) -> Iterator[Observation]:
    if backup := last_backup(inquiry.home):
        yield Figure("backup_age_days", max(0, (inquiry.at - backup.made_at) / _DAY))
    if test := last_restore_test(inquiry.home):
        yield Figure("restore_test_age_days", max(0, (inquiry.at - test.at) / _DAY))
        if not test.passed:
            # The test leaves its own warning for the brief.
            yield Fault(
                code="restore_test_failed",
                key=test.backup.sha256,
                text="The last test of a backup failed.",
                evidence=test.text,
                artefact=inquiry.home.relative(inquiry.home.backup_record("tested")),
                told=True,
            )


def sending_code(inquiry: Inquiry) -> Iterator[Observation]:
    breaches = no_send.scan()
    yield Figure("prohibited_dependencies", len(breaches))
    if breaches:
        last = receipts(inquiry.home).last()
        yield Fault(
            code="can_send",
            key=sha256(no_send.described(breaches))[:16],
            text="The installed code may be able to send mail or messages.",
            evidence=f"{no_send.described(breaches)}. Reinstall cos from a source that you trust.",
            artefact=breaches[0].subject,
            told=bool(last and "can_send" in last.warnings),
        )

"""What this installation has backed up, tested and restored."""

from enum import StrEnum
from typing import Literal

from pydantic import Field, NonNegativeInt

from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Instant, Record


class Label(Record):
    """The first thing in an archive. Nothing beyond the amounts that it declares is ever unpacked."""

    schema_name: Literal["backup/v1"] = Field("backup/v1", alias="schema")
    made_at: Instant
    version: str
    files: NonNegativeInt
    size: NonNegativeInt  # in bytes, unpacked
    own_secrets: tuple[str, ...] = ()  # the names of those that were left out


class Backup(Record):
    path: str
    made_at: Instant
    sha256: str
    size: int
    files: int
    encrypted: bool
    passphrase_file: str = ""  # empty if the passphrase was typed


class Outcome(StrEnum):
    RESTORED = "restored"
    READ = "read"  # for want of room to unpack it
    HASH_ONLY = "hash_only"
    GONE = "gone"
    FAILED = "failed"


class RestoreTest(Record):
    at: Instant
    backup: Backup
    outcome: Outcome
    text: str

    @property
    def passed(self) -> bool:
        return self.outcome not in (Outcome.GONE, Outcome.FAILED)


class Restoration(Record):
    at: Instant
    label: Label
    last_publication: str  # until another follows it, briefs speak of the restore
    absent: tuple[str, ...]  # secret files that the restored config names
    set_aside: str


def backups(home: Home) -> Ledger[Backup]:
    return Ledger(home.backup_record("made"), Backup)


def restore_tests(home: Home) -> Ledger[RestoreTest]:
    return Ledger(home.backup_record("tested"), RestoreTest)


def restorations(home: Home) -> Ledger[Restoration]:
    return Ledger(home.backup_record("restored"), Restoration)


def last_backup(home: Home) -> Backup | None:
    return backups(home).last()


def last_restore_test(home: Home) -> RestoreTest | None:
    return restore_tests(home).last()

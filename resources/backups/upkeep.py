"""Unattended work: a backup if one is due, and about monthly a test that the newest can be restored."""

from datetime import datetime, timedelta
from pathlib import Path

from resources.alerts import raise_alert
from resources.audit import audit
from resources.backups.encryption import Passphrase, WrongPassphrase, unlock_with
from resources.backups.reading import read_backup, room_needed, scratch_folder
from resources.backups.records import (
    Backup,
    Label,
    Outcome,
    RestoreTest,
    last_backup,
    last_restore_test,
    restore_tests,
)
from resources.backups.tar_stream import BadArchive
from resources.backups.writing import export_backup
from resources.disk import MEGABYTE, space
from resources.files import file_sha256, typed_path
from resources.home import Home
from rules.errors import CosError
from rules.plain_text import counted, one_line
from rules.records.base import Notice
from rules.records.settings import Backups, Settings

_TEST_EVERY = timedelta(days=30)
_Verdict = tuple[Outcome, str]  # the text completes the sentence "The backup ..."


def is_due(home: Home, settings: Settings, at: datetime) -> bool:
    return _backup_is_due(home, settings.backups, at) or _backup_to_test(home, at) is not None


def keep_up(home: Home, settings: Settings, at: datetime) -> tuple[Backup | None, RestoreTest | None]:
    """What was made and what was tested. A failure of either becomes a warning in the next brief."""
    made = _scheduled_backup(home, settings, at) if _backup_is_due(home, settings.backups, at) else None
    backup = _backup_to_test(home, at)
    if backup is None:
        return made, None
    test = try_restoring(home, settings, backup, at)
    if not test.passed:
        # A file that is gone may have been carried off on purpose, so that is said only once.
        key = f"backup-gone {backup.sha256}" if test.outcome is Outcome.GONE else ""
        raise_alert(home, at, Notice(code="restore_test_failed", text=test.text), key)
    return made, test


def try_restoring(home: Home, settings: Settings, backup: Backup, at: datetime) -> RestoreTest:
    try:
        outcome, finding = _verdict(home, settings, backup)
    except BadArchive as fault:
        outcome, finding = Outcome.FAILED, f"can't be restored: it {fault}"
    except OSError as error:
        outcome, finding = Outcome.FAILED, f"could not be tested ({error.strerror})"
    day = backup.made_at.astimezone(settings.zone).date()
    text = f"The backup of {day} at {one_line(backup.path)} {finding}."
    if outcome in (Outcome.GONE, Outcome.FAILED):
        text += " Your data is untouched. Make a new one: cos backup export PATH"
    test = RestoreTest(at=at, backup=backup, outcome=outcome, text=text)
    restore_tests(home).append(test)
    return test


def configured_passphrase(settings: Backups) -> Passphrase | None:
    named = settings.passphrase_file
    return Passphrase.from_file(typed_path(named)) if named else None


def _backup_to_test(home: Home, at: datetime) -> Backup | None:
    backup, previous = last_backup(home), last_restore_test(home)
    if previous is None or (not previous.passed and previous.backup != backup):
        return backup
    return backup if abs(at - previous.at) >= _TEST_EVERY else None


def _backup_is_due(home: Home, wanted: Backups, at: datetime) -> bool:
    last = last_backup(home)
    return bool(wanted.folder) and not (last and abs(at - last.made_at).days < wanted.every_days)


def _scheduled_backup(home: Home, settings: Settings, at: datetime) -> Backup | None:
    wanted, last = settings.backups, last_backup(home)
    try:
        passphrase = configured_passphrase(wanted)
        name = f"cos-{at:%Y%m%dT%H%M%SZ}.{'age.tar' if passphrase else 'tar.gz'}"
        return export_backup(home, typed_path(wanted.folder) / name, at, passphrase)
    except CosError as error:
        # It is tried again at each tick, and reported once in each period.
        periods = ((at - last.made_at).days if last else at.toordinal()) // wanted.every_days
        notice = Notice(code="backup_failed", text=one_line(f"The scheduled backup failed. {error}", 400))
        raise_alert(home, at, notice, f"backup-failed {last.sha256 if last else ''} {periods}")
        return None


def _verdict(home: Home, settings: Settings, backup: Backup) -> _Verdict:
    path = Path(backup.path)
    if not path.is_file():
        return Outcome.GONE, "is no longer there, so it was not tested"
    if file_sha256(path) != backup.sha256:
        return Outcome.FAILED, "has changed since it was made"

    def passphrase() -> Passphrase:
        if found := configured_passphrase(settings.backups):
            return found
        raise CosError("backups.passphrase_file is not set.", "passphrase_missing")

    try:
        with scratch_folder(home) as scratch:

            def if_room(label: Label) -> Path | None:
                spare = space(home).free - settings.disk.low_mb * MEGABYTE
                return scratch if room_needed(label) <= spare else None

            label = read_backup(path, unlock_with(passphrase), if_room)
            return _examined(home, Home(scratch), label)
    except CosError as error:
        if error.code != "passphrase_missing" and not isinstance(error, WrongPassphrase):
            raise
        named = settings.backups.passphrase_file
        if named and backup.passphrase_file == str(typed_path(named).absolute()):
            raise BadArchive(f"does not open with {one_line(named)}, which has changed or gone") from None
        return Outcome.HASH_ONLY, (
            "still has its hash. That is all that was checked, since it is encrypted and "
            "backups.passphrase_file does not hold its passphrase"
        )


def _examined(home: Home, restored: Home, label: Label) -> _Verdict:
    files = counted(label.files, "file")
    if not any(restored.root.iterdir()):
        return Outcome.READ, f"was read, and its {files} match their hashes. There was no room to unpack it"
    breaches = {breach.subject for breach in audit(restored)}
    # Damage that the home has too was not the backup's doing, and has had a warning of its own.
    if breaches and (new := breaches - {breach.subject for breach in audit(home)}):
        return Outcome.FAILED, f"restores with {counted(len(new), 'fault')}, such as at {one_line(min(new))}"
    return Outcome.RESTORED, f"was restored into a scratch folder, and its {files} were verified"

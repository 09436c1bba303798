"""What the operator is told about an account. The words are ours: a server's may quote mail or a password."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.errors import CosError
from rules.plain_text import counted, one_line
from rules.records.base import Notice
from rules.records.settings import Source

_SAFE = "No mail was lost."
_LATER = "No mail was lost: the next run carries on from there."


def notice(error: CosError) -> Notice:
    return Notice(code=error.code, text=str(error))


@dataclass(frozen=True)
class Problems:
    name: str
    source: Source

    def auth_rejected(self, *, padded: bool) -> CosError:
        first = "Remove the space at its start or end, or make" if padded else "Make"
        return CosError(
            f'The password for "{self.name}" was rejected by {self._host}. {_SAFE} {first} a new app '
            f"password, save it in {one_line(self.source.password_file) or 'its file'}, then run: cos doctor",
            "auth_rejected",
        )

    def passwords_refused(self) -> CosError:
        return CosError(
            f'{self._host} takes no passwords, so "{self.name}" can\'t be read. {_SAFE} Forward that mail '
            "to another account, or sync it to a Maildir and run: cos source add mail-folder",
            "auth_rejected",
        )

    def unreachable(self, cause: str) -> CosError:
        return CosError(
            f'The server for "{self.name}", {self._host} port {self.source.port}, could not be reached: '
            f"{cause}. {_SAFE} If it lasts, check the network, the host and the port, then run: cos doctor",
            "unreachable",
        )

    def bad_certificate(self, cause: str) -> CosError:
        return CosError(
            f'The certificate of {self._host} {cause}, so "{self.name}" was not read. The password was not '
            f"sent. {_SAFE} Check the host's name and this machine's clock. For a private certificate, "
            f"run: {self._set('ca_file')} FILE",
            "bad_certificate",
        )

    def bad_ca_file(self) -> CosError:
        return CosError(
            f'The certificate file for "{self.name}", {one_line(self.source.ca_file)}, is missing or holds '
            f"no PEM certificate. {_SAFE} Restore it, or run: {self._set('ca_file')} FILE",
            "bad_certificate",
        )

    def no_encryption(self) -> CosError:
        return CosError(
            f'{self._host} port {self.source.port} offered no usable encryption, so "{self.name}" was not '
            f"read. The password was not sent. {_SAFE} Try the TLS port: {self._set('port')} 993",
            "no_encryption",
        )

    def throttled(self) -> CosError:
        return CosError(
            f'{self._host} is busy, or is limiting requests, so "{self.name}" was not read to the end. '
            f"{_LATER} If it lasts, close other programs that use this account.",
            "throttled",
        )

    def connection_lost(self, *, stalled: bool) -> CosError:
        cause = "stopped answering" if stalled else "dropped the connection"
        return CosError(
            f'{self._host} {cause}, so "{self.name}" was not read to the end. {_LATER} '
            "If it lasts, check the network, then run: cos doctor",
            "connection_lost",
        )

    def out_of_time(self) -> CosError:
        return CosError(
            f'There was not time to read all of "{self.name}". {_LATER} '
            "If it lasts, allow more: cos config set limits.collector_seconds SECONDS",
            "out_of_time",
        )

    def list_failed(self) -> CosError:
        return CosError(
            f'{self._host} would not list the folders of "{self.name}". {_LATER} '
            "If it lasts, check that IMAP is turned on for the account.",
            "folder_failed",
        )

    def folders_failed(self, folders: Sequence[str]) -> Notice:
        return Notice(
            code="folder_failed",
            text=f'{_named(folders)} in "{self.name}" could not be read. {_LATER} If it lasts, rename the '
            f"folder in your mail program, or leave it out: {self._set('skip_folders')} FOLDER",
        )

    def undelivered(self, count: int, folders: Sequence[str]) -> Notice:
        return Notice(
            code="message_undelivered",
            text=f'{self._host} listed {counted(count, "message")} in {_named(folders)} of "{self.name}" '
            "that it did not deliver. All else was read, and cos will ask again. If you can't wait, look in "
            "your mail program.",
        )

    def renumbered(self, folders: Sequence[str]) -> Notice:
        return Notice(
            code="uidvalidity_changed",
            text=f'{self._host} renumbered {_named(folders)} in "{self.name}" (UIDVALIDITY changed). Mail '
            "is read again from the last confirmed collection, without repeats. You need do nothing.",
        )

    def cursor_unreadable(self) -> Notice:
        return Notice(
            code="cursor_unreadable",
            text=f'The record of how far "{self.name}" had been read is damaged, so the last seven days were '
            "read again. If the last brief is older than that, run: cos backfill --since DATE",
        )

    def history_question(self) -> Notice:
        return Notice(
            code="history",
            text=f'"{self.name}" was read from seven days back. Do you want older mail too? '
            "If so, run: cos backfill --since DATE",
        )

    @property
    def _host(self) -> str:
        return one_line(self.source.host)

    def _set(self, key: str) -> str:
        return f"cos config set sources.{self.name}.{key}"


def _named(folders: Sequence[str]) -> str:
    names = ", ".join(f'"{one_line(folder, 60)}"' for folder in folders[:3])
    return names if len(folders) <= 3 else f"{names} and {counted(len(folders) - 3, 'other folder')}"

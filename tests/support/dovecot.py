"""A throwaway Dovecot 2.3 on loopback, over TLS, that records what its clients send.

Needs Debian's dovecot-imapd and openssl. In a test:

    with Dovecot() as server:
        server.deliver(raw_message, folder="Bills")
        ...  # connect to server.host and server.port, trusting server.ca_file
        assert "STORE" not in server.verbs()

From the checkout, `python -m tests.support.dovecot --messages 2000` serves generated mail until
interrupted.
"""

from __future__ import annotations

import argparse
import base64
import grp
import hashlib
import itertools
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from datetime import datetime
from pathlib import Path

from rules.records.settings import Source
from tests.support.generated_mail import messages

CONFIG = """\
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/dovecot.log
protocols = imap
listen = 127.0.0.1
default_login_user = {login_user}
default_internal_user = {internal_user}
default_internal_group = {internal_group}
ssl = required
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{root}/mail
mail_fsync = never
mail_max_userip_connections = 50
passdb {{
  driver = passwd-file
  args = {root}/passwd
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={root}/home
}}
namespace inbox {{
  inbox = yes
  separator = /
{special_folders}
}}
protocol imap {{
  rawlog_dir = {root}/rawlog
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
{extra}
"""
SPECIAL_FOLDERS = ("Sent", "Drafts", "Junk", "Trash")


def _program() -> str:
    found = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin:/usr/local/sbin")
    if not found:
        raise RuntimeError("The IMAP tests need Dovecot 2.3. On Debian: apt-get install dovecot-imapd")
    return found


def _free_ports() -> tuple[int, int]:
    with socket.socket() as first, socket.socket() as second:
        first.bind(("127.0.0.1", 0))
        second.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


def _imap_utf7(name: str) -> str:
    def encode(run: re.Match[str]) -> str:
        packed = base64.b64encode(run[0].encode("utf-16-be")).decode()
        return "&" + packed.rstrip("=").replace("/", ",") + "-"

    return re.sub(r"[^\x20-\x7e]+", encode, name.replace("&", "&-"))


class Dovecot:
    """One account on one server. `port` is implicit TLS; `starttls_port` upgrades.

    `extra` is appended to dovecot.conf, `zone` is the server's own time zone, and `names` are those on
    its certificate.
    """

    host = "localhost"
    user = "operator@home.example"

    def __init__(self, extra: str = "", zone: str = "UTC", names: str = "DNS:localhost,IP:127.0.0.1") -> None:
        self._program = _program()
        self._extra, self._zone, self._names = extra, zone, names
        self.root = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self.port, self.starttls_port = _free_ports()
        self.ca_file = self.root / "cert.pem"
        self.key_file = self.root / "key.pem"
        self.password_file = self.root / "password"
        self._is_root = os.getuid() == 0
        self._owner = pwd.getpwnam("nobody") if self._is_root else pwd.getpwuid(os.getuid())
        self._serial = itertools.count()
        self._process: subprocess.Popen[bytes] | None = None
        self._configure()
        self.set_password("correct-horse-battery")
        self.password_file.touch(0o600)
        self.password_file.write_text(self.password)

    def __enter__(self) -> Dovecot:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        # Dovecot takes a second to stop, which the next test need not wait for.
        threading.Thread(target=self._discard).start()

    def start(self) -> None:
        command = [self._program, "-F", "-c", str(self.root / "dovecot.conf")]
        self._process = subprocess.Popen(command, env=os.environ | {"TZ": self._zone})
        deadline = time.monotonic() + 15
        while time.monotonic() < deadline and self._process.poll() is None:
            try:
                socket.create_connection(("127.0.0.1", self.starttls_port), timeout=1).close()
                return
            except OSError:
                time.sleep(0.02)
        raise RuntimeError(f"Dovecot did not start; see {self.root}/dovecot.log")

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
            self._process = None

    def set_password(self, password: str) -> None:
        """Dovecot notices the change within a second. `password_file` keeps the first password."""
        self.password = password
        (self.root / "passwd").write_text(f"{self.user}:{{PLAIN}}{password}\n", encoding="utf-8")
        (self.root / "passwd").chmod(0o644)

    def deliver(self, raw: bytes, folder: str = "INBOX", received: datetime | None = None) -> Path:
        """Add an unread message. `received` becomes its INTERNALDATE."""
        maildir = self.maildir(folder)
        name = f"{int(time.time())}.M{next(self._serial):09d}.test"
        staged = maildir / "tmp" / name
        staged.write_bytes(raw)
        self._own(staged)
        if received:
            os.utime(staged, (received.timestamp(),) * 2)
        return staged.rename(maildir / "new" / name)

    def change_uidvalidity(self, folder: str = "INBOX") -> None:
        """Renumber a folder, as a provider's migration does."""
        self.stop()
        for index in self.maildir(folder).glob("dovecot.*index*"):
            index.unlink()
        (self.maildir(folder) / "dovecot-uidlist").unlink(missing_ok=True)
        self.start()

    def source(self, **changes: object) -> Source:
        """The settings that reach this account."""
        fields = {"kind": "imap", "host": self.host, "port": self.port, "user": self.user}
        files = {"password_file": str(self.password_file), "ca_file": str(self.ca_file)}
        return Source.model_validate(fields | files | changes)

    def commands(self) -> list[str]:
        """Every command sent after login, without its tag."""
        found = []
        for log in sorted((self.root / "rawlog").glob("*.in")):
            text = re.sub(rb"(?m)^\d+\.\d+ ", b"", log.read_bytes()).decode(errors="replace")
            in_literal = False
            for line in text.splitlines():
                if not in_literal and " " in line:
                    found.append(line.split(" ", 1)[1])
                in_literal = bool(re.search(r"\{\d+\+?\}$", line))
        return found

    def verbs(self) -> set[str]:
        """The distinct commands sent, such as EXAMINE and UID FETCH."""
        words = [command.upper().split() for command in self.commands()]
        return {" ".join(w[:2] if w[0] == "UID" else w[:1]) for w in words}

    def bytes_sent(self) -> int:
        """Bytes sent to clients, over the connections that have ended."""
        log = (self.root / "dovecot.log").read_text(errors="replace")
        return sum(map(int, re.findall(r" out=(\d+)", log)))

    def snapshot(self) -> dict[str, str]:
        """Each message's path and hash. A Maildir path holds the folder and the flags."""
        mail = self.root / "mail"
        return {
            str(path.relative_to(mail)): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in mail.rglob("*.test*")
        }

    def maildir(self, folder: str) -> Path:
        """The folder's directory, made if need be. Rename or remove it to do so to the folder."""
        path = self.root / "mail"
        if folder != "INBOX":
            path /= "." + _imap_utf7(folder).replace("/", ".")
        if not path.exists():
            for directory in (path, path / "cur", path / "new", path / "tmp"):
                directory.mkdir()
                self._own(directory)
        return path

    def _discard(self) -> None:
        self.stop()
        shutil.rmtree(self.root, ignore_errors=True)

    def _own(self, path: Path) -> None:
        if self._is_root:
            os.chown(path, self._owner.pw_uid, self._owner.pw_gid)

    def _configure(self) -> None:
        self.root.chmod(0o755)
        for name in ("home", "rawlog"):
            (self.root / name).mkdir()
            self._own(self.root / name)
        for folder in ("INBOX", *SPECIAL_FOLDERS):
            self.maildir(folder)
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30"
        names = ["-subj", "/CN=localhost", "-addext", f"subjectAltName={self._names}"]
        subprocess.run(
            ["openssl", *request.split(), *names, "-keyout", self.key_file, "-out", self.ca_file],
            check=True,
            capture_output=True,
        )
        me, my_group = self._owner.pw_name, grp.getgrgid(self._owner.pw_gid).gr_name
        (self.root / "dovecot.conf").write_text(
            CONFIG.format(
                root=self.root,
                extra=self._extra,
                port=self.port,
                starttls_port=self.starttls_port,
                uid=self._owner.pw_uid,
                gid=self._owner.pw_gid,
                login_user="dovenull" if self._is_root else me,
                internal_user="dovecot" if self._is_root else me,
                internal_group="dovecot" if self._is_root else my_group,
                special_folders="\n".join(
                    f"  mailbox {name} {{\n    special_use = \\{name}\n  }}" for name in SPECIAL_FOLDERS
                ),
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve generated mail over IMAP on loopback.")
    parser.add_argument("--messages", type=int, default=200)
    count = parser.parse_args().messages
    with Dovecot() as server:
        for message in messages(count):
            server.deliver(message.raw, message.folder, message.received)
        print(
            f"--host {server.host} --port {server.port} --user {server.user}"
            f" --password-file {server.password_file} --ca-file {server.ca_file}",
            flush=True,
        )
        stop = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, stop)
        signal.sigwait(stop)


if __name__ == "__main__":
    main()

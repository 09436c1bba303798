"""The wizard's questions about the mailbox, asked again until it can be reached."""

import itertools
import os
import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import click
import platformdirs

from cos_assets.children.prober import Probe
from cos_assets.children.task import Task
from cos_assets.cli.options import say
from cos_assets.cli.progress import working
from cos_assets.clock import wall_clock
from cos_assets.domains.email import EMAIL
from cos_assets.privileges import confinement_of
from resources.files import typed_path, write_atomically
from resources.processes import Failure, ask_child
from resources.providers import Provider, provider_called, provider_of
from rules.records.base import Notice
from rules.records.coverage import SourceReport
from rules.records.run import Run, Stage
from rules.records.settings import Settings, Source

SOURCE_NAME = "personal"

_SKIP = "skip"
_PROBE_SECONDS = 90
_SERVER = re.compile(
    r"(?:imaps?://)?(?:(?P<name>[\w.-]+)|\[(?P<v6>[\da-f:]+)\])(?:[: ]+(?P<port>\d{1,5}))?/?"
)


@dataclass(frozen=True)
class Mailbox:
    source: Source
    password: str = field(default="", repr=False)


def ask_for_mailbox(settings: Settings) -> Mailbox | None:
    """None if the operator skips it. Nothing is left on the disk."""
    address = next(iter(settings.addresses), "")
    mailbox = _ask_for_server(address, None)
    while mailbox:
        with working("Trying it"):
            problem = _problem_with(mailbox, settings)
        if problem is None:
            say("That works.")
            return mailbox
        # The sentences after the first name commands that need a finished home.
        say(f"  {problem.text.partition('. ')[0].rstrip('.')}.")
        mailbox = _mended(mailbox, problem, address)
    return None


def saved_password(password: str) -> Path:
    """In a new file beside the operator's other settings, so that no copy of the data home holds it."""
    folder = platformdirs.user_config_path("cos").absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = itertools.chain([SOURCE_NAME], (f"{SOURCE_NAME}-{number}" for number in itertools.count(2)))
    path = next(path for name in names if not os.path.lexists(path := folder / f"{name}.key"))
    path.touch(0o600, exist_ok=False)
    write_atomically(path, password + "\n")
    return path


def _mended(mailbox: Mailbox, problem: Notice, address: str) -> Mailbox | None:
    """Asks again for what the problem casts doubt on. Every path can lead back to the server, and so out."""
    source = mailbox.source
    if problem.code in ("auth_rejected", "credential_missing"):
        if click.confirm("Most providers need an app password. Type the login again?", default=True):
            return _with_login(source, source.user)
        mailbox = replace(mailbox, password="")
    elif problem.code == "bad_certificate":
        question = "Its certificate file, if it is a private server (Enter for none)"
        if typed := click.prompt(question, default="", show_default=False).strip():
            return replace(mailbox, source=source.model_copy(update={"ca_file": str(_path(typed))}))
    elif problem.code in ("throttled", "connection_lost") and click.confirm("Try again?", default=True):
        return mailbox
    return _ask_for_server(address, mailbox)


def _ask_for_server(address: str, last: Mailbox | None) -> Mailbox | None:
    provider = provider_of(address)
    if last:
        default = last.source.path or _shown(last.source.host, last.source.port)
    else:
        default = _shown(provider.host, provider.port) if provider else ""
        say(f"\n{_advice(provider)}" if provider else "")
        say(f'Give an IMAP server, a provider such as Fastmail, the path of a mail folder, or "{_SKIP}".')
    while True:
        typed = click.prompt("Mail server", default=default or None).strip()
        if typed.lower() == _SKIP:
            return None
        if typed.strip("'\"").startswith(("/", "~", ".")):
            return Mailbox(Source(kind="mail-folder", path=str(_path(typed))))
        named = provider_called(typed)
        if named and (named is not provider or not named.host):
            say(_advice(named))
        if named and not named.host:
            continue
        if source := _server(_shown(named.host, named.port) if named else typed):
            break
        say("  That won't do: write a name such as imap.example.net, or imap.example.net:143.")
    # A password typed for one host is never offered to another.
    if last and last.password and last.source.host == source.host:
        return replace(last, source=last.source.model_copy(update={"port": source.port}))
    return _with_login(source, named.login(address) if named else address)


def _with_login(source: Source, user: str) -> Mailbox:
    user = click.prompt("Login name", default=user or None).strip()
    password = click.prompt("App password (not shown)", hide_input=True)
    return Mailbox(source.model_copy(update={"user": user}), password)


def _server(typed: str) -> Source | None:
    found = _SERVER.fullmatch(typed.lower())
    if not found or not 0 < (port := int(found["port"] or 993)) < 65536:
        return None
    return Source(kind="imap", host=found["name"] or found["v6"], port=port)


def _shown(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return name if port == 993 else f"{name}:{port}"


def _advice(provider: Provider) -> str:
    return f"{provider.name}: {provider.help}" if provider.host else provider.help


def _path(typed: str) -> Path:
    """A terminal quotes a file that is dragged onto it, or escapes its spaces."""
    name = typed.strip("'\"").replace("\\ ", " ")
    return typed_path(name).absolute()


def _problem_with(mailbox: Mailbox, settings: Settings) -> Notice | None:
    with tempfile.TemporaryDirectory(prefix="cos-") as name:
        key = Path(name) / "key"
        write_atomically(key, mailbox.password)
        sources = {SOURCE_NAME: mailbox.source.model_copy(update={"password_file": str(key)})}
        task = Task(
            root=Path(name) / "home",
            run=Run(run_id="set-up", at=wall_clock()),
            settings=settings.model_copy(update={"sources": sources}),
            domain=EMAIL.name,
        )
        report = ask_child(
            "cos_assets.children.prober",
            Probe(task=task, source=SOURCE_NAME),
            SourceReport,
            _PROBE_SECONDS,
            confinement=confinement_of(Stage.SOURCE, task.home, task.settings, sources),
        )
    if isinstance(report, Failure):
        return Notice(code=report.code, text=f"The attempt failed: {report.cause}.")
    return next(iter(report.problems), None)

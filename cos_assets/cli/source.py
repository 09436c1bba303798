"""`cos source`."""

import os
from pathlib import Path

import click

from cos_assets.cli.options import date_order_option, json_option, purchases_option, say, say_json
from resources.home import Home
from rules.errors import InputError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def source() -> None:
    """Add, list and remove what is read.

    \b
    Example:
      cos source list
    """


@source.group()
def add() -> None:
    """Add a source, or replace the one of that name. It is read, and never changed.

    \b
    Example:
      cos source add mail-folder archive ~/Mail
    """


@add.command()
@click.argument("name")
@click.option("--host", required=True, help="The IMAP server.")
@click.option(
    "--port", type=click.IntRange(1, 65535), default=993, show_default=True, help="TLS or STARTTLS."
)
@click.option("--user", required=True, help="The login name, usually your address.")
@click.option("--password-file", type=_FILE, required=True, help="A file that holds the app password.")
@click.option("--ca-file", type=_FILE, help="A certificate authority to trust, for a private server.")
def imap(name: str, host: str, port: int, user: str, password_file: Path, ca_file: Path | None) -> None:
    """Add an IMAP account. Only the path of the password file is stored.

    \b
    Example:
      cos source add imap personal --host imap.example.net --user me@example.org \\
        --password-file ~/.config/cos/personal.key
    """
    host = host.strip()
    if not host or any(mark in host for mark in " /@") or host.count(":") == 1:
        raise InputError("--host takes a bare name such as imap.example.net. Give the port with --port.")
    values = {"kind": "imap", "host": host, "port": port, "user": user.strip()}
    files = {"password_file": password_file, "ca_file": ca_file}
    _add(name, values | {key: str(path.absolute()) for key, path in files.items() if path})
    if password_file.stat().st_mode & 0o077:
        say(f"Other users can read the password. Run: chmod 600 {password_file}", err=True)


@add.command("mail-folder")
@click.argument("name")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def mail_folder(name: str, path: Path) -> None:
    """Add a Maildir, an mbox file, or a folder of .eml files.

    \b
    Example:
      cos source add mail-folder archive ~/Mail
    """
    _add(name, {"kind": "mail-folder", "path": str(path.absolute())})


def _files(kind: str, what: str, example: str) -> click.Command:
    """The command for a kind of source that needs nothing but a path."""

    @add.command(kind, help=f"Add {what}.\n\n\b\nExample:\n  cos source add {kind} {example}")
    @click.argument("name")
    @click.argument("path", type=click.Path(exists=True, path_type=Path))
    def command(name: str, path: Path) -> None:
        _add(name, {"kind": kind, "path": str(path.absolute())})

    return command


_files("voice", "a folder of voice memos and text notes", "memos ~/Memos")
_files("health", "a folder of measurements or an Apple Health export", "scales ~/Health")


@add.command()
@click.argument("name")
@click.argument("path")
def activity(name: str, path: str) -> None:
    """Add a folder of activity frames, an ActivityWatch export, or ActivityWatch's address on this machine.

    \b
    Example:
      cos source add activity laptop ~/Frames
      cos source add activity desktop http://localhost:5600
    """
    if "://" in path:
        from resources.activity.server import server_source

        _add(name, server_source(path).model_dump(exclude_unset=True), "cos activity sessions")
    else:
        click.Path(exists=True)(path)
        _add(name, {"kind": "activity", "path": str(Path(path).absolute())}, "cos activity sessions")


@add.command()
@click.argument("name")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@date_order_option
@click.option("--currency", metavar="CODE", help="For files that name none, such as AUD.")
@purchases_option
def statements(
    name: str, path: Path, date_order: str | None, currency: str | None, purchases_positive: bool | None
) -> None:
    """Add a bank's export, or a folder of them.

    \b
    Example:
      cos source add statements bank ~/Statements --date-order dmy --currency AUD
    """
    code = (currency or "").strip().upper()
    if currency is not None and not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise InputError("--currency takes a code of three letters, such as AUD, EUR or USD.")
    values = {"kind": "statements", "path": str(path.absolute()), "date_order": date_order, "currency": code}
    signs = {} if purchases_positive is None else {"purchases_positive": purchases_positive}
    _add(name, {**{key: value for key, value in values.items() if value}, **signs})


@add.command()
@click.argument("name")
@click.option("--from", "sender", required=True, metavar="ADDRESS", help="Whose messages these are.")
@click.option("--renew", is_flag=True, help="Make a new key. The old one stops working.")
def webhook(name: str, sender: str, renew: bool) -> None:
    """Let one sender post messages to the drop endpoint, and print the key that signs them.

    \b
    Example:
      cos source add webhook alarm --from alarm@home.example
    """
    from resources.config import load_config
    from resources.webhooks.signing import signing_key
    from rules.contacts.book import address_in

    if not (address := address_in(sender)):
        raise InputError("--from takes an address such as alarm@home.example. It need not receive mail.")
    home = Home.existing()
    settings = load_config(home).settings
    _add(name, {"kind": "webhook", "user": address})
    # The key of a sender that was removed must not come back to life with its name.
    same_sender = name in settings.sources and settings.sources[name].user == address
    say(f"Post to /webhooks/{name} on port {settings.phone.drop_port}, signed with this key:")
    say(signing_key(home, name, renew=renew or not same_sender))
    if not settings.phone.drop:
        say("The drop endpoint is off. To turn it on, run: cos config set phone.drop true", err=True)


@add.command()
@click.argument("name")
@click.argument("path", required=False)
@click.option("--url-file", type=_FILE, help="A file that holds a subscription's address, in place of PATH.")
def calendar(name: str, path: str | None, url_file: Path | None) -> None:
    """Add an .ics file, a folder of them, or a subscription.

    An https or webcal address given as PATH is saved among the home's secrets, and never in the config.

    \b
    Example:
      cos source add calendar family ~/Calendars/family.ics
      cos source add calendar google --url-file ~/.config/cos/google.url
    """
    from resources.calendars.subscription import is_address, subscribe, subscribe_by_file
    from resources.files import typed_path

    _check_name(name)  # before it becomes part of a file's
    if url_file and not path:
        _add(name, subscribe_by_file(name, url_file))
    elif url_file or not path:
        raise InputError("Give either PATH or --url-file.")
    elif is_address(path):
        _add(name, subscribe(Home.existing(), name, path))
    elif os.path.exists(place := typed_path(path)):  # noqa: PTH110 (Path.exists raises for a long name)
        _add(name, {"kind": "calendar", "path": str(place.absolute())})
    else:
        # It is not quoted, as it may be an address that lacks its start.
        raise InputError("PATH is no file or folder, and no address that starts with https:// or webcal://.")


@source.command("list")
@json_option
def list_sources(as_json: bool) -> None:
    """List the sources.

    \b
    Example:
      cos source list --json
    """
    from resources.config import load_config

    config = load_config(Home.existing())
    sources = config.settings.sources
    for warning in config.source_warnings:
        say(warning.text, err=True)
    if as_json:
        say_json([{"name": name, **each.model_dump(exclude_unset=True)} for name, each in sources.items()])
        return
    for name, each in sources.items():
        server = f" at {each.host}:{each.port}" if each.host else ""
        say(f"{name}  {each.kind}  {each.path or each.url_file or each.user + server}")
    if not (sources or config.source_warnings):
        say("There is no source yet. Add one: cos source add imap --help")


@source.command()
@click.argument("name")
def remove(name: str) -> None:
    """Stop reading a source. What was collected from it stays.

    \b
    Example:
      cos source remove archive
    """
    from resources.calendars.subscription import forget_address
    from resources.config import load_config, set_values

    home = Home.existing()
    if name not in load_config(home).settings.sources:
        raise InputError(f'No source is called "{name}". To see them, run: cos source list')
    set_values(home, {f"sources.{name}": None})
    forget_address(home, name, None)
    say(f'"{name}" will no longer be read.')


def _check_name(name: str) -> None:
    import re

    from rules.records.settings import SOURCE_NAME

    if not re.fullmatch(SOURCE_NAME, name):
        raise InputError(
            "A source's name is up to 40 letters, digits, hyphens or underscores, such as personal."
        )


def _add(name: str, values: dict[str, object], next_step: str = "") -> None:
    from resources.calendars.subscription import forget_address
    from resources.config import load_config, set_values

    _check_name(name)
    home = Home.existing()
    verb = "Replaced" if name in load_config(home).settings.sources else "Added"
    set_values(home, {f"sources.{name}": values})
    forget_address(home, name, load_config(home).settings.sources.get(name))
    say(
        f'{verb} "{name}". ' + (f"To read it, run: {next_step}" if next_step else "For a brief, run: cos run")
    )

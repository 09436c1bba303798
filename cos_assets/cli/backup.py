"""`cos backup`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.errors import CosError, InputError
from rules.plain_text import counted, megabytes

if TYPE_CHECKING:
    from resources.backups.encryption import Passphrase

_path_argument = click.argument("path", type=click.Path(path_type=Path, readable=False))
_passphrase_option = click.option(
    "--passphrase-file",
    type=click.Path(path_type=Path, readable=False),
    help="A file that holds the passphrase on one line. The default is backups.passphrase_file.",
)


@click.group()
def backup() -> None:
    """Back the data home up, restore it, or test the newest backup. Secrets are left out.

    \b
    Example:
      cos backup export /mnt/usb/cos.tar.gz
    """


@backup.command()
@_path_argument
@click.option("--encrypt", is_flag=True, help="Encrypt it, asking for a passphrase if no file gives one.")
@_passphrase_option
@at_option
@json_option
def export(path: Path, encrypt: bool, passphrase_file: Path | None, at: datetime, as_json: bool) -> None:
    """Write a snapshot of the home to a new file. With a passphrase file, it is encrypted.

    \b
    Example:
      cos backup export /mnt/usb/cos.age.tar --encrypt
    """
    from resources.audit import audit
    from resources.backups.writing import check_destination, export_backup

    home = Home.existing()
    check_destination(home, path.absolute())
    passphrase = _saved_passphrase(home, passphrase_file) or (_typed(twice=True) if encrypt else None)
    _progress("Writing the backup, then reading it back...")
    made = export_backup(home, path, at, passphrase)
    if damage := audit(home):
        found = f"{counted(len(damage), 'problem')}, which this backup holds too"
        say(f"The home has {found}. Keep your older backups, and run: cos verify", err=True)
    if as_json:
        say_json(made.model_dump(mode="json"))
        return
    say(f"Backed up {counted(made.files, 'file')} to {made.path} ({megabytes(made.size)}).")
    if made.encrypted:
        say("Keep the passphrase somewhere other than this machine: nothing else opens the backup.")
    else:
        say("It holds the text of your mail, and is not encrypted. To encrypt one, add --encrypt.")


@backup.command("import")
@_path_argument
@_passphrase_option
@at_option
@json_option
def import_(path: Path, passphrase_file: Path | None, at: datetime, as_json: bool) -> None:
    """Restore a backup into a home that has never run. That home's config is set aside.

    \b
    Example:
      cos init --timezone UTC --address you@example.org
      cos backup import /mnt/usb/cos.tar.gz
    """
    from resources.backups.aftermath import missing_secrets
    from resources.backups.restoring import import_backup
    from resources.config import load_config

    home = Home.locate()
    if not home.exists():
        raise InputError(
            f"There is no data home at {home.root} to restore into. Make one, with any zone and address, "
            "then import again: cos init --timezone UTC --address you@example.org",
            "no_home",
        )
    _progress("Unpacking and checking the backup...")
    done = import_backup(home, path, at, lambda: _saved_passphrase(home, passphrase_file) or _typed())
    missing = [notice.text for notice in missing_secrets(done, load_config(home).settings)]
    if as_json:
        label = done.label.model_dump(mode="json", include={"made_at", "files", "size"})
        say_json(label | {"set_aside": done.set_aside, "missing_secrets": missing})
        return
    made = f"{done.label.made_at:%Y-%m-%d %H:%M} UTC"
    say(f"Restored {counted(done.label.files, 'file')} from the backup of {made}.")
    say("\n".join([f"The config that was here is in {done.set_aside}", *missing, "Next, run: cos doctor"]))


@backup.command()
@at_option
@json_option
def test(at: datetime, as_json: bool) -> None:
    """Restore the newest backup into a scratch folder and verify it, as the monthly test does.

    \b
    Example:
      cos backup test
    """
    from resources.backups.records import last_backup
    from resources.backups.upkeep import try_restoring
    from resources.config import load_config

    home = Home.existing()
    if not (newest := last_backup(home)):
        raise CosError("No backup has been made from this home. Make one with: cos backup export PATH")
    result = try_restoring(home, load_config(home).settings, newest, at)
    if as_json:
        say_json(result.model_dump(mode="json") | {"passed": result.passed})
    else:
        say(result.text)
    sys.exit(0 if result.passed else 1)


def _saved_passphrase(home: Home, named: Path | None) -> "Passphrase | None":
    from resources.backups.encryption import Passphrase
    from resources.backups.upkeep import configured_passphrase
    from resources.config import load_config

    return Passphrase.from_file(named) if named else configured_passphrase(load_config(home).settings.backups)


def _typed(*, twice: bool = False) -> "Passphrase":
    from resources.backups.encryption import Passphrase

    if not sys.stdin.isatty():
        raise InputError(
            "A passphrase is needed, and there is no terminal to ask at. Nothing was changed. "
            "Save it in a file, and add: --passphrase-file FILE"
        )
    typed = Passphrase(click.prompt("Passphrase", hide_input=True, confirmation_prompt=twice, err=True))
    if not typed.prepared:
        raise InputError("A passphrase can't be only spaces. Nothing was changed.")
    return typed


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        say(text, err=True)

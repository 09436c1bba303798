"""The `cos` command. A command's module imports what is slow inside the command, so `--help` is quick."""

import atexit
import gc
import importlib
import os
import signal
import sys
from types import ModuleType

import click

from resources.files import make_private
from rules.errors import CosError
from rules.plain_text import printable

_PLUGIN_LOADER = "pydantic.plugin._loader"

# Command, then the module that defines it under that name.
COMMANDS = {
    "demo": "demo",
    "init": "init",
    "source": "source",
    "config": "config",
    "run": "run",
    "brief": "run",
    "notes": "run",
    "items": "items",
    "upcoming": "items",
    "why": "items",
    "done": "corrections",
    "snooze": "corrections",
    "due": "corrections",
    "not-important": "corrections",
    "always": "corrections",
    "undo": "corrections",
    "remember": "memory",
    "memory": "memory",
    "voice": "voice",
    "life": "life",
    "health": "life",
    "decision": "decision",
    "profile": "profile",
    "questions": "questions",
    "answer": "questions",
    "money": "money",
    "activity": "activity",
    "search": "search",
    "model": "model",
    "mcp": "mcp",
    "inbox": "inbox",
    "task": "task",
    "watch": "watch",
    "proposals": "proposals",
    "contact": "contact",
    "receipts": "receipts",
    "rules": "backtest",
    "up": "up",
    "reconcile": "reconcile",
    "backfill": "backfill",
    "verify": "verify",
    "evaluate": "evaluate",
    "digest": "digest",
    "sql": "sql",
    "triage": "triage",
    "read": "read",
    "features": "features",
    "draft": "features",
    "fetch-labeller": "features",
    "serve": "serve",
    "phone": "phone",
    "backup": "backup",
    "cleanup": "cleanup",
    "service": "service",
    "doctor": "doctor",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"cos_assets.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="personal-cos")
def cos() -> None:
    """A chief of staff for one person: it reads your mail, changes nothing, and briefs you.

    The data home is $COS_HOME, or else your platform's data folder.

    \b
    Example:
      cos demo
    """


def main() -> None:
    """The one place where an error becomes a message and an exit status."""
    make_private()
    _start_lightly()
    try:
        cos(prog_name="cos")
    except CosError as error:
        _leave(str(error), error.exit_status)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        _leave(f"{error.strerror or type(error).__name__}{place}. To find the cause, run: cos doctor", 1)
    except Exception as error:
        # Its text may quote mail, so only its type is shown.
        _leave(f"cos stopped on an unexpected {type(error).__name__}. Run: cos doctor", 1)
    finally:
        # Registered last, this runs first, so that Ctrl-C on the way out prints no traceback.
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_DFL)


class _NoPlugins(ModuleType):
    """Stands in for pydantic's loader, and gives way to it should a later pydantic want more of it."""

    get_plugins = tuple

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


def _start_lightly() -> None:
    # Importing makes many objects and no garbage, yet by default they are all searched again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or once more, on the way out
    # Looking for these reads every installed package, and one that was found would be shown mail.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    # Even so pydantic would import the means of looking, which is a twentieth of a quick command.
    sys.modules.setdefault(_PLUGIN_LOADER, _NoPlugins(_PLUGIN_LOADER))


def _leave(text: str, status: int) -> None:
    click.echo(printable(text), err=True)
    sys.exit(status)

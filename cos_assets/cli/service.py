"""`cos service`."""

import shlex
from pathlib import Path

import click

from cos_assets.cli.options import json_option, say, say_json
from resources.home import Home
from rules.errors import CosError, InputError

_system_option = click.option(
    "--system", is_flag=True, help="System units, run as the data home's owner. Needs root."
)
_kind_option = click.option(
    "--for",
    "kind",
    type=click.Choice(["systemd", "launchd"]),
    help="[default: launchd on macOS, else systemd]",
)
_folder_option = click.option(
    "--folder", type=click.Path(file_okay=False, path_type=Path), help="Use this folder, not the usual one."
)


@click.group()
def service() -> None:
    """Have systemd or launchd keep cos running.

    \b
    Example:
      cos service install --now
    """


@service.command()
@click.option("--now", is_flag=True, help="Also enable and start it.")
@click.option("--print", "only_print", is_flag=True, help="Show the files, and write nothing.")
@_folder_option
@_system_option
@_kind_option
@json_option
def install(
    now: bool, only_print: bool, folder: Path | None, system: bool, kind: str | None, as_json: bool
) -> None:
    """Write the files that run `cos up` always and `cos reconcile` hourly.

    Run it again after you add a mail account or move cos.

    \b
    Example:
      cos service install --now
    """
    from resources.config import load_config
    from resources.services.installing import carry_out, init_system, installed, write_files
    from resources.services.plan import Plan

    if now and (only_print or folder):
        raise InputError("--now starts what is in the usual folder, so it can't go with --print or --folder.")
    home, init = Home.existing(), init_system(kind, system=system)
    config = load_config(home)
    for warning in config.warnings:
        say(warning.text, err=True)
    files = init.files(Plan.of(home, config.settings, system=system))
    if only_print:
        if as_json:
            say_json(files)
        else:
            say("\n".join(f"==> {name} <==\n{text}" for name, text in files.items()))
        return
    target, earlier = folder or init.folder, installed(init, init.folder)
    write_files(init, target, files)
    commands = init.start_commands(files)
    if now:
        carry_out(init.stop_commands(earlier))  # they may well not be running
        if faults := carry_out(commands):
            raise CosError(f"The files are in {target}, but:\n" + "\n".join(faults), "service_failed")
    if as_json:
        say_json({"files": [target / name for name in files], "started": now, "start_commands": commands})
        return
    for name in files:
        say(f"Wrote {target / name}")
    if now:
        say("It is started. To check on it, run: cos doctor")
        return
    say(f"Nothing is running yet. {f'Copy these to {init.folder}, then' if folder else 'To start it,'} run:")
    for command in commands:
        why = (
            "    # lingering keeps it running while you are logged out" if "enable-linger" in command else ""
        )
        say(f"  {shlex.join(command)}{why}")


@service.command()
@_folder_option
@_system_option
@_kind_option
@json_option
def uninstall(folder: Path | None, system: bool, kind: str | None, as_json: bool) -> None:
    """Stop the service and remove its files. Your data stays.

    With --folder, the files there are removed and nothing is stopped.

    \b
    Example:
      cos service uninstall
    """
    from resources.services.installing import carry_out, init_system, installed, remove_files

    init = init_system(kind, system=system)
    target = folder or init.folder
    names = list(installed(init, target))
    for fault in [] if folder else carry_out(init.stop_commands(names)):
        say(fault, err=True)
    remove_files(target, names)
    if as_json:
        say_json({"removed": [target / name for name in names]})
    else:
        say("\n".join(f"Removed {target / name}" for name in names) or f"{target} holds no service of ours.")

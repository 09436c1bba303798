"""`cos up`."""

import signal
from contextlib import suppress
from threading import Event

import click

from cos_assets.cli.options import say
from resources.home import Home
from rules.errors import CosError


@click.command()
@click.option(
    "--ui-port", type=click.IntRange(1, 65535), default=3000, show_default=True, help="The UI's port."
)
@click.option("--no-ui", is_flag=True, help="Leave out the UI, to save memory.")
@click.option("--editable-ui", is_flag=True, help="Let the UI, which has no login, start and stop things.")
def up(ui_port: int, no_ui: bool, editable_ui: bool) -> None:
    """Run the schedules, Dagster's UI and the phone's endpoint, until stopped.

    The UI listens on loopback only, and the endpoint on phone.host and phone.port. A part that dies is
    started again, and a changed schedule or time zone is picked up.

    \b
    Example:
      cos up --ui-port 3000
    """
    from ipaddress import ip_address

    from filelock import FileLock, Timeout

    from cos_assets import parts
    from cos_assets.keeping_up import keep_up
    from cos_assets.supervisor import Supervisor
    from export.endpoint.binding import listen
    from resources.config import load_config

    home = Home.existing()
    try:
        # Long enough to wait out another command that is only asking whether cos is up.
        only_one = FileLock(home.lock("up"), mode=0o600).acquire(timeout=1)
    except Timeout:
        text = (
            f"cos up is already running for {home.root}. Nothing was started. To restart it, stop that one."
        )
        raise CosError(text, "already_up") from None
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    with only_one, parts.code_socket(home) as code:
        config = load_config(home)
        settings = config.settings
        for warning in config.warnings:
            say(warning.text, err=True)
        say(f"Briefs are due at {', '.join(sorted(set(settings.schedules.briefs)))} ({settings.timezone}).")
        if not no_ui:
            try:
                listen(ip_address(parts.LOOPBACK), ui_port).close()
                say(f"Dagster's UI will be at http://{parts.LOOPBACK}:{ui_port}/")
            except CosError:
                # The briefs matter more than a view of them.
                say(
                    f"Port {ui_port} can't be used, so the UI is off. Choose another with --ui-port.",
                    err=True,
                )
                no_ui = True
        dagster = parts.dagster_parts(home, code, None if no_ui else ui_port, editable=editable_ui)
        ours = [parts.endpoint_part(_tell), parts.reconciler_part()]
        supervisor = Supervisor([*dagster, *ours], parts.environment(home))
        home.dagster_workspace.unlink(missing_ok=True)  # it names the last start's socket
        keep_up(home, supervisor, code, stop, _tell)


def _tell(text: str) -> None:
    """A terminal that has gone away must stop nothing."""
    with suppress(OSError):
        say(text)

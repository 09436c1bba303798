"""Launch agents for macOS. launchd injects no credential, so the collector reads the password file."""

import os
import plistlib
from collections.abc import Iterable
from html import escape
from pathlib import Path

from resources.home import HOME_VARIABLE, Home
from resources.services.plan import MARK, Plan

_DAEMON = "personal-cos.up.plist"
_RECONCILER = "personal-cos.reconcile.plist"


class Launchd:
    system = False
    names = (_DAEMON, _RECONCILER)

    @property
    def folder(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents"

    def files(self, plan: Plan) -> dict[str, str]:
        return {
            _DAEMON: _agent(_DAEMON, plan, "up", KeepAlive=True, ThrottleInterval=30),
            # Unlike StartInterval, a calendar entry that passes during sleep fires on waking.
            _RECONCILER: _agent(_RECONCILER, plan, "reconcile", StartCalendarInterval={"Minute": 17}),
        }

    def start_commands(self, names: Iterable[str]) -> list[list[str]]:
        return [["launchctl", "bootstrap", f"gui/{os.getuid()}", str(self.folder / name)] for name in names]

    def stop_commands(self, names: Iterable[str]) -> list[list[str]]:
        return [["launchctl", "bootout", f"gui/{os.getuid()}/{Path(name).stem}"] for name in names]

    def reconciler_query(self) -> list[str]:
        return ["launchctl", "print", f"gui/{os.getuid()}/{Path(_RECONCILER).stem}"]

    def runs(self, home: Home, text: str) -> bool:
        return f"<string>{escape(str(home.root), quote=False)}</string>" in text


def _agent(name: str, plan: Plan, command: str, **timing: object) -> str:
    agent = {
        "Label": Path(name).stem,
        "Comment": MARK,
        "ProgramArguments": [str(plan.program), command],
        "EnvironmentVariables": {HOME_VARIABLE: str(plan.home.root)},
        "RunAtLoad": True,
        "Umask": 0o077,
        "StandardErrorPath": str(Path.home() / "Library" / "Logs" / "personal-cos.log"),
        **timing,
    }
    return plistlib.dumps(agent).decode()

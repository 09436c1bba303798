"""Units for systemd: the daemon, and the reconciler on a timer of its own so that it outlives the daemon."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from resources.confinement.namespaces import mounts_offered
from resources.home import HOME_VARIABLE, Home
from resources.services.plan import MARK, Plan
from rules.errors import InputError

_DAEMON = "personal-cos.service"
_RECONCILER = "personal-cos-reconcile.service"
_TIMER = "personal-cos-reconcile.timer"
_WATCH = "personal-cos-password.path"
_RESTARTER = "personal-cos-password.service"

# These need no privilege, so they hold in a user's unit too.
_HARDENING = (
    "UMask=0077",
    "LimitCORE=0",
    "NoNewPrivileges=yes",
    "LockPersonality=yes",
    "RestrictRealtime=yes",
    "RestrictSUIDSGID=yes",
    "RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK",
    "SystemCallArchitectures=native",
    "SystemCallErrorNumber=EPERM",
    "SystemCallFilter=@system-service",
)
_SELF_CONFINEMENT = (
    "# What each stage needs in order to confine itself further.",
    "SystemCallFilter=landlock_create_ruleset landlock_add_rule landlock_restrict_self mount",
    "RestrictNamespaces=user mnt net",
)
# A user's unit may fail to start with any of these.
_SYSTEM_HARDENING = (
    "CapabilityBoundingSet=",
    "PrivateDevices=yes",
    "ProtectClock=yes",
    "ProtectControlGroups=yes",
    "ProtectHostname=yes",
    "ProtectKernelLogs=yes",
    "ProtectKernelModules=yes",
    "ProtectKernelTunables=yes",
    "ProtectProc=invisible",
)
_SHARED_TEMPORARY = ("/tmp", "/var/tmp")


@dataclass(frozen=True)
class Systemd:
    system: bool

    names = (_DAEMON, _RECONCILER, _TIMER, _WATCH, _RESTARTER)

    @property
    def folder(self) -> Path:
        if self.system:
            return Path("/etc/systemd/system")
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"

    def files(self, plan: Plan) -> dict[str, str]:
        if any(mark in str(plan.program) for mark in "\"'\\"):
            raise InputError(
                f"systemd won't run {plan.program}, as its path holds a quote or a backslash. "
                "Nothing was written. Install cos in another folder, then try again."
            )
        wanted = f"WantedBy={'multi-user' if self.system else 'default'}.target"
        online = ["Wants=network-online.target", "After=network-online.target"] if self.system else []
        units = {
            _DAEMON: _unit(
                Unit=["Description=cos: schedules and phone endpoint", *online, "StartLimitIntervalSec=0"],
                Service=["Type=exec", *self._running(plan, "up"), "Restart=always", "RestartSec=30"],
                Install=[wanted],
            ),
            _RECONCILER: _unit(
                Unit=["Description=cos: run what was missed", *online],
                Service=[
                    "Type=oneshot",
                    *self._running(plan, "reconcile"),
                    "# A timer does not fire while its service runs, so one that hangs must be ended.",
                    "TimeoutStartSec=3h",
                ],
            ),
            _TIMER: _unit(
                Unit=["Description=cos: look for missed runs every hour"],
                Timer=["OnCalendar=*-*-* *:17:00", "Persistent=true"],
                Install=["WantedBy=timers.target"],
            ),
        }
        if plan.passwords:
            # systemd copies a credential as the service starts, so the daemon would keep a replaced one.
            units[_WATCH] = _unit(
                Unit=["Description=cos: notice a new mail password"],
                Path=[f"PathChanged={_bare(path)}" for path in sorted(set(plan.passwords.values()))],
                Install=[wanted],
            )
            units[_RESTARTER] = _unit(
                Unit=["Description=cos: hand the daemon a new mail password"],
                Service=[
                    "Type=oneshot",
                    f"ExecStart={' '.join(self._control('try-restart', _DAEMON))}",
                    *_HARDENING,
                    *(["ProtectSystem=strict"] if self.system else []),
                ],
            )
        return units

    def start_commands(self, names: Iterable[str]) -> list[list[str]]:
        units = _enabled(names)
        # Without lingering, a user's units stop at logout and don't start at boot.
        linger = [] if self.system else [["loginctl", "enable-linger"]]
        return [
            self._control("daemon-reload"),
            self._control("enable", *units),
            self._control("restart", *units),
            *linger,
        ]

    def stop_commands(self, names: Iterable[str]) -> list[list[str]]:
        return [self._control("disable", "--now", unit) for unit in _enabled(names)]

    def reconciler_query(self) -> list[str]:
        return self._control("is-active", _TIMER)

    def runs(self, home: Home, text: str) -> bool:
        return _environment(home) in text.splitlines()

    def _control(self, *arguments: str) -> list[str]:
        return ["systemctl", *([] if self.system else ["--user"]), *arguments]

    def _running(self, plan: Plan, command: str) -> list[str]:
        lines = [
            f"ExecStart={_quoted(plan.program)} {command}",
            _environment(plan.home),
        ]
        if plan.passwords:
            lines.append(
                "# With a blank to fall back on, a lost file is a warning in the brief, not a dead service."
            )
        for name, path in plan.passwords.items():
            lines += [f"LoadCredential=imap-{name}:{_bare(path)}", f"SetCredential=imap-{name}:\\n"]
        lines += [*_HARDENING, *_SELF_CONFINEMENT]
        if self.system:
            lines += [f"User={plan.user}", *_SYSTEM_HARDENING]
        if self.system or mounts_offered():
            lines += _read_only_but_for(plan)
        return lines


def _read_only_but_for(plan: Plan) -> list[str]:
    lines = ["ProtectSystem=strict", "ProtectHome=read-only", f"ReadWritePaths={_quoted(plan.home.root)}"]
    if plan.backups:
        # The dash lets the service start while the backup disk is unplugged.
        lines.append("ReadWritePaths=" + _quoted(f"-{plan.backups}"))
    needed = (plan.program, plan.home.root, *plan.other_paths)
    if any(path.is_relative_to(folder) for path in needed for folder in _SHARED_TEMPORARY):
        return [*lines, f"ReadWritePaths={' '.join(_SHARED_TEMPORARY)}"]
    return [*lines, "PrivateTmp=yes"]


def _environment(home: Home) -> str:
    return "Environment=" + _quoted(f"{HOME_VARIABLE}={home.root}")


def _enabled(names: Iterable[str]) -> list[str]:
    return [name for name in names if name in (_DAEMON, _TIMER, _WATCH)]


def _unit(**sections: list[str]) -> str:
    blocks = ["\n".join([f"[{name}]", *lines]) for name, lines in sections.items()]
    return "\n\n".join([f"# {MARK}. Put your own changes in a drop-in: systemctl edit", *blocks]) + "\n"


def _bare(value: object) -> str:
    """For a setting that takes the rest of its line, where quotes would be part of the path."""
    return str(value).replace("%", "%%")


def _quoted(value: object) -> str:
    return '"{}"'.format(_bare(value).replace("\\", "\\\\").replace('"', '\\"'))

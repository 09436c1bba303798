import json
import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cos_assets.cli import cos
from resources.config import set_values
from resources.home import Home
from rules.errors import CosError, InputError

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd here")
ANALYZE = shutil.which("systemd-analyze")
AWKWARD = "my 100%h $HOME é"


class Machine:
    """Its only systemctl, loginctl and launchctl are stubs that keep a log."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.home = folder, Home(folder / f'{AWKWARD} "a\\b"')
        self.program, self.password = folder / AWKWARD / "cos", folder / AWKWARD / "pass: word"
        self.units = folder / ".config/systemd/user"
        self.home.config.mkdir(parents=True)
        self.program.parent.mkdir()
        self.password.write_text("hunter2")
        for name in ("cos", "systemctl", "loginctl", "launchctl"):
            self.stub(name, f"echo {name} \"$@\" >> '{folder}/log'")
        self.add_account(self.password)
        monkeypatch.setattr(sys, "argv", [str(self.program)])
        monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
        for name, value in {"HOME": folder, "COS_HOME": self.home.root, "PATH": self.program.parent}.items():
            monkeypatch.setenv(name, str(value))

    def stub(self, name, script):
        (self.program.parent / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.program.parent / name).chmod(0o755)

    def add_account(self, password):
        account = {"kind": "imap", "host": "imap.example.net", "password_file": str(password)}
        set_values(self.home, {"sources.personal": account})

    def service(self, *arguments, kind="systemd"):
        command = ["service", *map(str, arguments), "--for", kind]
        result = CliRunner().invoke(cos, command, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    def log(self):
        return (self.folder / "log").read_text().splitlines() if (self.folder / "log").exists() else []

    def analyze(self, *arguments, **variables):
        environment = os.environ | {"XDG_RUNTIME_DIR": str(self.folder)} | variables
        done = subprocess.run([ANALYZE, *arguments], capture_output=True, text=True, env=environment)
        return done.returncode, done.stdout + done.stderr


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


@needs_systemd
@pytest.mark.parametrize("scope", ["--user", "--system"])
def test_systemd_accepts_the_units_without_a_word_and_reads_awkward_paths_as_they_are(machine, scope):
    out = machine.folder / "out"
    machine.service("install", "--folder", out, *([scope] if scope == "--system" else []))
    units = sorted(out.iterdir())
    assert len(units) == 5
    assert machine.analyze("verify", scope, *units) == (0, "")

    _, understood = machine.analyze("verify", scope, *units, SYSTEMD_LOG_LEVEL="debug")
    assert f"Environment: COS_HOME={machine.home.root}\n" in understood
    assert f"PathChanged: {machine.password}\n" in understood
    assert scope == "--user" or f"ReadWritePaths: {machine.home.root} " in understood

    machine.program.unlink()
    assert machine.analyze("verify", scope, *units)[0] == 1


def test_the_password_is_injected_and_the_reconciler_outlives_the_daemon(machine):
    files = json.loads(machine.service("install", "--print", "--json"))
    injected = f"LoadCredential=imap-personal:{str(machine.password).replace('%', '%%')}\n"
    assert injected in files["personal-cos.service"]
    assert injected in files["personal-cos-reconcile.service"]
    assert "personal-cos.service" not in files["personal-cos-reconcile.service"]
    assert "Persistent=true" in files["personal-cos-reconcile.timer"]
    assert "hunter2" not in str(files)
    assert not machine.units.exists()


@pytest.mark.parametrize("offered", [True, False])
def test_a_users_unit_asks_for_a_read_only_system_only_where_the_host_can_give_one(
    machine, monkeypatch, offered
):
    monkeypatch.setattr("resources.services.systemd.mounts_offered", lambda: offered)
    set_values(machine.home, {"backups.folder": "/mnt/my backups"})
    unit = json.loads(machine.service("install", "--print", "--json"))["personal-cos.service"]
    assert ("ProtectSystem=strict" in unit, 'ReadWritePaths="-/mnt/my backups"' in unit) == (offered, offered)
    assert "NoNewPrivileges=yes" in unit


def test_install_starts_nothing_unless_told_and_mentions_lingering(machine):
    assert "loginctl enable-linger" in machine.service("install")
    assert machine.log() == []
    machine.service("install", "--now")
    units = "personal-cos.service personal-cos-reconcile.timer personal-cos-password.path"
    assert machine.log()[-4:] == [
        "systemctl --user daemon-reload",
        f"systemctl --user enable {units}",
        f"systemctl --user restart {units}",
        "loginctl enable-linger",
    ]


def test_a_failure_to_start_is_told_with_its_cause(machine):
    machine.stub("systemctl", "echo Failed to connect to bus >&2; exit 1")
    with pytest.raises(CosError, match="daemon-reload failed: Failed to connect to bus"):
        machine.service("install", "--now")


def test_uninstall_stops_and_removes_our_files_only(machine):
    machine.service("install")
    (machine.units / "other.service").write_text("[Unit]")
    machine.service("uninstall")
    assert "systemctl --user disable --now personal-cos-reconcile.timer" in machine.log()
    assert [path.name for path in machine.units.iterdir()] == ["other.service"]
    assert "no service of ours" in machine.service("uninstall")


def test_installing_again_drops_what_is_no_longer_needed(machine):
    machine.service("install")
    set_values(machine.home, {"sources.personal": None})
    machine.service("install")
    assert not list(machine.units.glob("*password*"))


def test_a_unit_of_the_operators_own_is_never_overwritten(machine):
    machine.units.mkdir(parents=True)
    (machine.units / "personal-cos-reconcile.timer").write_text("mine")
    with pytest.raises(InputError, match="not written by cos"):
        machine.service("install")
    assert [path.read_text() for path in machine.units.iterdir()] == ["mine"]


def test_a_path_that_would_add_a_line_to_a_unit_is_refused(machine):
    machine.add_account("/keys/a\nExecStartPre=/bin/true")
    with pytest.raises(InputError, match="control character"):
        machine.service("install")


def test_launchd_gets_a_kept_daemon_and_an_hourly_reconciler(machine):
    machine.service("install", "--now", kind="launchd")
    agents = sorted((machine.folder / "Library/LaunchAgents").iterdir())
    reconciler, daemon = (plistlib.loads(path.read_bytes()) for path in agents)
    assert (daemon["ProgramArguments"], daemon["KeepAlive"]) == ([str(machine.program), "up"], True)
    assert reconciler["StartCalendarInterval"].keys() == {"Minute"}
    assert reconciler["EnvironmentVariables"] == {"COS_HOME": str(machine.home.root)}
    assert [line.split()[:2] for line in machine.log()] == [["launchctl", "bootstrap"]] * 2

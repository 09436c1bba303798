import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from cos_assets.doctor.trial import Reach
from resources.confinement import Confinement, landlock, seatbelt
from resources.home import Home
from resources.processes import ask_child
from tests.support.confined_child import ORDINARY_USER, Errand

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's means")


def _namespaces_offered():
    command = ["unshare", "--user", "--map-root-user", "--mount", "--net", "true"]
    return bool(shutil.which("unshare")) and subprocess.run(command, capture_output=True).returncode == 0


needs_landlock = pytest.mark.skipif(landlock.version() < 4, reason="no Landlock with ports here")
needs_namespaces = pytest.mark.skipif(not _namespaces_offered(), reason="no user namespaces here")


class Scene:
    def __init__(self, folder, monkeypatch, tcp, other, udp):
        self.folder, self.home, self._monkeypatch = folder, Home(folder / "home"), monkeypatch
        self.tcp, self.other, self.udp = (each.getsockname()[1] for each in (tcp, other, udp))
        self.home.root.mkdir()

    def file(self, name):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("hunter2")
        return path

    def reached(self, *, lacks="", ports=(), hidden=(), files=()):
        """The child also does all that a stage needs, and fails if any of it is refused."""
        self._monkeypatch.setenv("HOST_LACKS", lacks)
        self._monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
        if "root" in lacks and os.geteuid() == 0:
            self.home.scratch.mkdir(parents=True)
            for path in (self.folder, *self.folder.rglob("*")):
                os.lchown(path, ORDINARY_USER, ORDINARY_USER)
        terms = Confinement(
            ports=ports, hidden=hidden, written=self.home.written_by_stages, scratch=self.home.scratch
        )
        errand = Errand(
            home=self.home.root, tcp=(self.tcp, self.other), udp=(self.udp,), files=files, look_up=bool(ports)
        )
        reply = ask_child("tests.support.confined_child", errand, Reach, 60, ["HOST_LACKS"], terms)
        assert isinstance(reply, Reach), reply
        return reply


@pytest.fixture
def scene(monkeypatch):
    with (
        tempfile.TemporaryDirectory() as folder,  # pytest's own is closed to other users
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(("127.0.0.1", 0)) as other,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        yield Scene(Path(folder), monkeypatch, tcp, other, udp)


def test_a_host_with_no_means_still_runs_the_child_and_it_reaches_everything(scene):
    password = scene.file("password")
    reply = scene.reached(lacks="seccomp landlock namespaces", hidden=[password], files=[password])
    assert reply == Reach(tcp=(scene.tcp, scene.other), udp=(scene.udp,), files=(password,))


@pytest.mark.parametrize(
    "lacks",
    [
        "root landlock namespaces",
        pytest.param("root seccomp landlock", marks=needs_namespaces),
        pytest.param("seccomp landlock", marks=needs_namespaces),
    ],
)
def test_a_child_with_no_ports_has_no_network(scene, lacks):
    assert scene.reached(lacks=lacks) == Reach()


@needs_landlock
def test_landlock_alone_still_stops_tcp(scene):
    assert scene.reached(lacks="seccomp namespaces") == Reach(udp=(scene.udp,))


@needs_landlock
def test_a_child_with_a_port_reaches_that_port_only_and_can_look_names_up(scene):
    assert scene.reached(lacks="root", ports=[scene.tcp]) == Reach(tcp=(scene.tcp,), udp=(scene.udp,))


@pytest.mark.parametrize(
    "lacks",
    [
        pytest.param("namespaces", marks=needs_landlock),
        pytest.param("root namespaces", marks=needs_landlock),
        pytest.param("landlock", marks=needs_namespaces),
        pytest.param("root landlock", marks=needs_namespaces),
    ],
)
def test_passwords_beside_or_inside_the_home_are_hidden_and_their_neighbours_are_not(scene, lacks):
    passwords = [scene.file(name) for name in ("pass word", "home/key", "home/config/key", "vault/real")]
    link = scene.folder / "link"
    link.symlink_to(passwords[-1])
    injected = scene.file("credentials/imap-personal")
    neighbours = tuple(scene.file(name) for name in ("mail.mbox", "home/config/system.toml", "vault/other"))
    hidden = [*passwords[:-1], link, injected.parent, scene.folder / "missing"]
    reply = scene.reached(lacks=lacks, hidden=hidden, files=[*passwords, link, injected, *neighbours])
    assert reply.files == neighbours
    assert {path.read_text() for path in (*passwords, injected)} == {"hunter2"}


@needs_namespaces
@pytest.mark.parametrize("lacks", ["", "root"])
def test_a_password_among_the_files_that_stages_write_is_hidden_too(scene, lacks):
    passwords = [scene.file("home/state/secrets/key"), scene.file("key")]
    assert scene.reached(lacks=lacks, hidden=passwords, files=passwords) == Reach()


@needs_landlock
def test_a_password_that_could_be_hidden_only_by_breaking_the_stage_is_left(scene):
    awkward, plain = scene.file("home/state/key"), scene.file("key")
    reply = scene.reached(lacks="namespaces", hidden=[awkward, plain], files=[awkward, plain])
    assert reply.files == (awkward,)


@needs_landlock
def test_a_hard_link_beside_the_password_does_not_uncover_it(scene):
    password, twin = scene.file("key"), scene.folder / "twin"
    twin.hardlink_to(password)
    assert scene.reached(hidden=[password], files=[password, twin]).files == ()


def test_a_password_file_set_to_a_folder_or_a_loop_by_mistake_breaks_nothing(scene):
    mail, loop = scene.file("home/mail"), scene.folder / "loop"
    loop.symlink_to(loop)
    assert scene.reached(hidden=[scene.home.root, Path("/"), loop], files=[mail]).files == (mail,)


def test_no_folder_of_the_home_is_forgotten_among_those_that_stages_write():
    home = Home(Path("/home"))
    paths = [getattr(home, name) for name, value in vars(Home).items() if isinstance(value, property)]
    tops = {home.root / path.relative_to(home.root).parts[0] for path in paths if isinstance(path, Path)}
    assert tops - set(home.written_by_stages) == {home.config, home.set_aside, home.profile}


def test_the_macos_profile_quotes_a_path_and_keeps_dns(scene):
    password = scene.file('a") (allow default')
    rules = seatbelt.profile(Confinement(ports=(993,), hidden=(password,))).splitlines()
    assert rules[2:] == [
        '(deny network-outbound (remote tcp "*:*"))',
        '(allow network-outbound (remote tcp "*:53"))',
        '(allow network-outbound (remote tcp "*:993"))',
        f'(deny file-read-data file-write* (subpath "{scene.folder}/a\\") (allow default"))',
    ]
    assert "(deny network*)" in seatbelt.profile(Confinement())

import http.client
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from cos_assets.cli import cos
from export.phone.tokens import Token, token_of
from resources.config import set_values
from resources.home import Home
from rules.errors import CosError, InputError
from tests.support.served_home import request


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COS_HOME", str(tmp_path))
    home = Home(tmp_path)
    set_values(home, {"timezone": "UTC", "features": {}, "schedules": {}, "sources": {}})
    return home


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@contextmanager
def serving():
    command = [Path(sys.executable).with_name("cos"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def next_port(process):
    return int(process.stdout.readline().strip("/\n").rpartition(":")[2])


def bearer(home, token=Token.READ):
    return {"Authorization": f"Bearer {token_of(home, token)}"}


def test_both_endpoints_run_log_nothing_and_stop_cleanly(home):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        set_values(home, {"phone.drop": True, "phone.drop_port": spare.getsockname()[1]})
    with serving() as process:
        read, drop = next_port(process), next_port(process)
        assert request(read, "GET", "/?token=secret", bearer(home)).status == 200
        assert (
            request(drop, "POST", "/receipts", bearer(home, Token.DROP), '{"publication_id": "p"}').status
            == 202
        )
        process.send_signal(signal.SIGINT)
        assert (process.communicate(), process.returncode) == (("", ""), 0)


def test_a_taken_drop_port_does_not_stop_the_brief(home, taken_port):
    set_values(home, {"phone.drop": True, "phone.drop_port": taken_port})
    with serving() as process:
        assert request(next_port(process), "GET", "/", bearer(home)).status == 200
        assert "drop endpoint is off" in process.stderr.readline()


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_is_served_from_the_configured_files(home):
    certificate, key = home.root / "cert.pem", home.root / "key.pem"
    making = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    set_values(home, {"phone.tls_certificate": str(certificate), "phone.tls_key": str(key)})
    with serving() as process:
        trust = ssl.create_default_context(cafile=certificate)
        connection = http.client.HTTPSConnection("127.0.0.1", next_port(process), context=trust)
        connection.request("GET", "/", headers=bearer(home))
        assert connection.getresponse().status == 200
        connection.close()


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "every network"),
        ([], {"phone.host": "203.0.113.7"}, "not a private address"),
        ([], {"phone.tls_certificate": "missing.pem"}, "No such file"),
        ([], {"phone.tls_certificate": __file__}, "not a PEM certificate"),
    ],
)
def test_an_unsafe_start_is_refused_before_anything_is_bound(home, monkeypatch, arguments, settings, cause):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it tried to bind"))
    set_values(home, settings)
    error = CliRunner().invoke(cos, ["serve", *arguments]).exception
    assert isinstance(error, InputError) and cause in str(error)


def test_the_configured_port_is_used_and_a_taken_one_is_named(home, taken_port):
    set_values(home, {"phone.port": taken_port})
    error = CliRunner().invoke(cos, ["serve"]).exception
    assert isinstance(error, CosError) and f"port {taken_port}: the port is in use" in str(error)

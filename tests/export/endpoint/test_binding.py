"""Nothing here binds or looks up a name: the addresses are only judged."""

import socket

import pytest

from export.endpoint.binding import listening_address
from rules.errors import InputError


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "::1", "[::1]", "10.1.2.3", "192.168.1.9", "100.64.0.1", "100.127.255.254", "fd7a::1"],
)
def test_loopback_lan_and_tailscale_addresses_are_private(host):
    assert str(listening_address(host)) == host.strip("[]")


@pytest.mark.parametrize(
    "host", ["0.0.0.0", "::", "", "*", "::ffff:0.0.0.0", "203.0.113.7", "100.128.0.1", "2001:db8::1"]
)
def test_a_public_or_wildcard_address_is_refused_unless_forced(host):
    with pytest.raises(InputError, match="--force"):
        listening_address(host)
    assert listening_address(host, force=True)


def test_a_name_is_refused_if_any_of_its_addresses_is_public(monkeypatch):
    found = [(socket.AF_INET, 0, 0, "", (address, 0)) for address in ("10.0.0.2", "203.0.113.7")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: found)
    with pytest.raises(InputError, match=r"203\.0\.113\.7"):
        listening_address("home.example")

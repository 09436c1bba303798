"""The resolver is a stub, and a route is only worked out: nothing here opens a socket."""

import socket
import threading

import pytest
from pydantic import ValidationError

from resources.models.route import check_model_name, find_route
from rules.errors import CosError
from rules.records.settings import Model

OUTSIDE, HOME = "203.0.113.7", "192.168.1.20"


@pytest.fixture
def route(monkeypatch):
    def find(*addresses, url="https://llm.example/v1", **settings):
        entries = [(0, 0, 0, "", (address, 443)) for address in addresses]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: entries)
        monkeypatch.setattr(socket, "socket", None)
        return find_route(Model(url=url, **settings), 30)

    return find


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", HOME, "10.1.2.3", "100.101.1.1", "fd7a::1"])
def test_the_operators_own_network_needs_no_consent(route, address):
    assert route(address, url="http://llm.example:11434").addresses == (address,)


@pytest.mark.parametrize("address", [OUTSIDE, f"::ffff:{OUTSIDE}", "2001:db8::1"])
@pytest.mark.parametrize("consent", ["", "other.example", "true"])
def test_anywhere_else_needs_consent_that_names_the_host(route, address, consent):
    with pytest.raises(CosError, match=r"cos config set model\.consent_host llm\.example"):
        route(address, consent_host=consent)
    assert route(address, consent_host=" LLM.example").addresses == (address,)


def test_a_name_that_only_sounds_local_is_judged_by_its_address(route):
    with pytest.raises(CosError, match="not on your own"):
        route(OUTSIDE, url="http://localhost:11434/v1")


def test_of_mixed_addresses_only_the_operators_own_are_used(route):
    assert route(OUTSIDE, HOME).addresses == (HOME,)
    assert route(OUTSIDE, HOME, url="http://llm.example", consent_host="llm.example").addresses == (HOME,)


def test_consent_does_not_allow_plain_http(route):
    with pytest.raises(CosError, match="https://"):
        route(OUTSIDE, url="http://llm.example/v1", consent_host="llm.example")


def test_a_cloud_model_behind_a_local_ollama_needs_consent():
    with pytest.raises(CosError, match=r"consent_host ollama\.com"):
        check_model_name(Model(), "big:120b-cloud")
    check_model_name(Model(consent_host="ollama.com"), "big:120b-cloud")


def test_a_resolver_that_hangs_is_left_behind(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait(60) and [])
    with pytest.raises(CosError, match="could not be looked up"):
        find_route(Model(url="https://llm.example/v1"), 0.05)
    released.set()


@pytest.mark.parametrize(
    "typed", ["http://box:8080", " http://box:8080/v1/ ", "http://box:8080/v1/chat/completions"]
)
def test_an_address_is_taken_as_people_paste_it(typed):
    assert Model(url=typed).url == "http://box:8080/v1"


@pytest.mark.parametrize(
    "typed", ["box:8080", "file:///v1", "https://me:key@box/v1", "http://box:99999", "http://a..b"]
)
def test_an_unusable_address_is_refused(typed):
    with pytest.raises(ValidationError, match="not an address such as"):
        Model(url=typed)

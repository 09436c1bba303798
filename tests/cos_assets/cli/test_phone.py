import io
import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import segno
from click.testing import CliRunner

from cos_assets.cli import cos
from rules.errors import InputError
from tests.support.served_home import request, served

__all__ = ["served"]


@pytest.fixture
def phone(served):
    runner = CliRunner(env={"COS_HOME": str(served.home.root)}, catch_exceptions=False)
    return lambda *arguments: runner.invoke(cos, ["phone", *arguments])


def test_token_prints_the_token_alone_and_keeps_it_until_renewed(served, phone):
    def status(printed):
        return served.get("/", Authorization="Bearer " + printed.removesuffix("\n")).status

    first = phone("token").output
    assert (phone("token").output, status(first)) == (first, 200)
    assert status(phone("token", "--for", "drop").output) == 401
    assert (status(phone("token", "--renew").output), status(first)) == (200, 401)


def test_setup_prints_the_client_the_address_and_a_code_for_a_link_that_works(served, phone):
    printed = phone("setup", "android").stdout
    (link,) = (word for word in printed.split() if "/setup/" in word)
    code = io.StringIO()
    segno.make_qr(link, error="L").terminal(code, compact=True)
    client = phone("setup", "android", "--client-only").stdout
    assert code.getvalue() in printed and client in printed
    assert f"Address:  http://127.0.0.1:{served.port}/" in printed
    served.now = datetime.now(UTC)
    assert request(served.port, "GET", urlsplit(link).path + "/cos-brief").text == client


def test_setup_says_when_a_phone_could_not_reach_the_address(served, phone):
    assert "can't reach" in phone("setup").stderr
    assert phone("setup", "--address", "https://home.example/").stderr == ""
    served.configure(drop=True, drop_port=8788, calendar_feed=True)
    told = json.loads(phone("setup", "--json").stdout)
    assert (told["address"], told["drop_address"]) == ("https://home.example", "https://home.example:8788")
    assert told["feed"].startswith("https://home.example/calendar.ics?token=")
    assert all(told["drop_token"] in client for client in told["clients"].values())


@pytest.mark.parametrize(
    "address", ["home.example", "https://home.example/'; reboot", "https://me:pw@home.example"]
)
def test_an_address_that_is_not_a_plain_url_is_refused(phone, address):
    with pytest.raises(InputError, match="such as https://"):
        phone("setup", "--address", address)

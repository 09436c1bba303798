import json
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

import pytest

from cos_assets.cli.search import every_domain
from export.endpoint.server import web_server
from export.viewer.shown import Shown
from export.viewer.site import Site
from resources.search.index import SearchIndex
from tests.support.modelled import built, furnish, labelled
from tests.support.viewer import opened


class Visitor:
    def __init__(self, link):
        parts = urlsplit(link)
        self.port, self.door, self.folder, self.cookie = parts.port, f"{parts.path}?{parts.query}", "", ""

    def request(self, path, method="GET", **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, headers={"Cookie": self.cookie} | named)
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def enter(self):
        response = self.request(self.door)
        self.folder, self.cookie = response.headers["Location"], response.headers["Set-Cookie"].split(";")[0]
        return response

    def read(self, route):
        return json.loads(self.request(self.folder + route).text)


@pytest.fixture
def visitor(installation):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, home = listener.getsockname()[1], installation.home
        site = Site(Shown(home, SearchIndex(home, every_domain)), port)
        server = web_server({port: site})
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield Visitor(site.link)
        server.should_exit = True
        thread.join()


def test_the_link_works_once_and_nothing_is_served_without_its_cookie(visitor):
    assert visitor.request(visitor.door + "x").status == visitor.request("/enter?key=%C3%A9").status == 403
    cookie = visitor.enter().headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=strict", f"Path={visitor.folder}"))
    assert visitor.request(visitor.door).status == visitor.request("/graph").status == 403
    for route in ("", "main.js", "graph"):
        assert visitor.request(visitor.folder + route).status == 200
        assert visitor.request(visitor.folder + route, Cookie="cos-model=guess").status == 403
    assert visitor.request(visitor.folder + "site.py").status == 404


def test_other_hosts_origins_and_methods_are_refused_and_do_not_use_the_link_up(visitor):
    foreign = [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec_Fetch_Site": "same-site"}]
    assert [visitor.request(visitor.door, **each).status for each in foreign] == [403] * 3
    assert [visitor.request(visitor.door, each).status for each in ("POST", "HEAD")] == [405] * 2
    assert visitor.enter().status == 303
    assert [visitor.request(visitor.folder + "graph", **each).status for each in foreign] == [403] * 3
    policy = visitor.request(visitor.folder).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_evidence_leads_to_the_message_and_what_is_forgotten_leaves_at_once(installation, visitor):
    visitor.enter()
    assert "cos model build" in visitor.read("graph")["warning"]
    priya = labelled(built(furnish(installation)), "Priya Nair")
    assert visitor.read("graph")["warning"] == ""
    oldest = visitor.read(f"evidence?id={priya.id}&all=1")["sources"][-1]
    assert "Do you have the tent?" in visitor.read(f"record?id={oldest['source_id']}")["text"]
    installation.cos("model", "forget", priya.id)
    assert priya.id not in [each["id"] for each in visitor.read("graph")["nodes"]]
    assert visitor.request(f"{visitor.folder}evidence?id={priya.id}").status == 404


def test_the_command_hands_its_link_to_the_browser_and_ends_on_ctrl_c(installation):
    with opened(installation.home, "--port", "0", BROWSER="echo %s") as (process, link):
        assert process.stdout.readline().strip() == link
        assert link.startswith("http://127.0.0.1:") and Visitor(link).enter().status == 303
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.cos("model", "open", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 1 and "the port is in use" in result.stderr

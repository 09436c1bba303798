import gzip
import socket
import ssl
import subprocess
import threading
import time

import pytest

from resources.watches.fetch import Fetcher, FetchFailed
from rules.tasks.addresses import Refused
from tests.support.web_site import WebSite

PUBLIC = "93.184.216.34"
FORBIDDEN = """127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16
:: ::1 fe80::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1
::10.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001::1"""


class Stubs:
    """A resolver and a connect that never touch the network."""

    def __init__(self, names, answers=()):
        self.names, self.answers, self.connected, self.asked, self._ends = names, list(answers), [], [], []
        self.fetcher = Fetcher(self._resolve, self._connect)

    def _resolve(self, host, port):
        self.asked.append(host)
        return self.names[host]

    def _connect(self, address, port, seconds):
        self.connected.append(address)
        ours, theirs = socket.socketpair()
        theirs.sendall(self.answers.pop(0))
        self._ends.append(theirs)
        return ours


def moved(to):
    return f"HTTP/1.1 302 Found\r\nLocation: {to}\r\nContent-Length: 0\r\n\r\n".encode()


OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"


@pytest.fixture
def site():
    with WebSite() as site:
        yield site


@pytest.mark.parametrize("address", FORBIDDEN.split())
def test_a_name_with_any_private_address_is_refused_on_every_hop(address):
    stubs = Stubs({"inner.test": [PUBLIC, address], "outer.test": [PUBLIC]}, [moved("http://inner.test/")])
    for url, connections in (("http://inner.test/", []), ("http://outer.test/", [PUBLIC])):
        with pytest.raises(Refused, match=r"inner\.test"):
            stubs.fetcher.get(url)
        assert stubs.connected == connections


@pytest.mark.parametrize(
    "url",
    [
        *(
            "http://2130706433/",
            "http://0x7f.1/",
            "http://0177.0.0.1/",
            "http://①②⑦.0.0.1/",
            "http://127.0.0.1./",
        ),
        *("http://[::ffff:7f00:1]/", "http://[fe80::1%25eth0]/", "http://localhost./", "http://a.localhost/"),
        *("http://me:hunter2@a.test/", "http://@a.test/", "file:///etc/passwd", "ftp://a.test/", "a.test"),
        *("http://a.test/\r\nX: y", "http://a.test:0/", "http://a.test:99999/", "http:///x", "http://[oops/"),
    ],
)
def test_a_forbidden_url_is_refused_before_any_look_up(url):
    stubs = Stubs({})
    with pytest.raises(Refused) as refusal:
        stubs.fetcher.get(url)
    assert (stubs.asked, stubs.connected) == ([], []) and "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("to", ["file:///etc/passwd", "http://me:pw@a.test/", "//10.0.0.1/"])
def test_a_redirect_is_held_to_the_same_rules(to):
    stubs = Stubs({"a.test": [PUBLIC]}, [moved(to)])
    with pytest.raises(Refused):
        stubs.fetcher.get("http://a.test/")
    assert stubs.connected == [PUBLIC]


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_it_connects_to_the_address_that_it_checked_and_asks_only_once(address):
    stubs = Stubs({"a.test": [address]}, [OK])
    assert stubs.fetcher.get("http://a.test/").body == b"hi"
    assert (stubs.asked, stubs.connected) == (["a.test"], [address])


def test_three_redirects_are_followed_and_a_fourth_is_not(site):
    site.pages |= {f"/{n}": (302, {"Location": f"/{n - 1}", "Set-Cookie": "a=b"}, b"") for n in range(1, 5)}
    site.show("there", "/0")
    assert site.fetcher().get(f"{site.url}/3").body == b"there"
    with pytest.raises(FetchFailed, match="more than 3 times"):
        site.fetcher().get(f"{site.url}/4")
    assert {name for *_, headers in site.requests for name in headers}.isdisjoint({"Cookie", "Authorization"})


def test_proxy_variables_are_ignored(site, monkeypatch):
    site.show("direct", "/caf%C3%A9%20x")
    with WebSite() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        assert site.fetcher().get(f"{site.url}/café x#part").body == b"direct"
    assert proxy.requests == [] and site.requests[0][2]["Host"] == f"site.test:{site.port}"


@pytest.mark.parametrize(("pack", "headers"), [(bytes, {}), (gzip.compress, {"Content-Encoding": "gzip"})])
def test_the_size_limit_holds_after_decompression(site, pack, headers):
    site.pages = {f"/{over}": (200, headers, pack(b"a" * (512 * 1024 + over))) for over in (0, 1)}
    assert len(site.fetcher().get(f"{site.url}/0").body) == 512 * 1024
    with pytest.raises(FetchFailed, match="larger than 512 KB"):
        site.fetcher().get(f"{site.url}/1")


@pytest.mark.parametrize(
    ("page", "why"),
    [((200, {"Content-Length": 99}, b"half"), "broke off"), ((503, {}, b"busy"), "status 503")],
)
def test_half_a_page_or_an_error_page_is_never_taken_for_the_page(site, page, why):
    site.pages["/"] = page
    with pytest.raises(FetchFailed, match=why):
        site.fetcher().get(site.url)


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_is_cut_off_by_the_overall_limit(site, opening):
    def trickle(request):
        request.wfile.write(opening)
        while True:
            request.wfile.write(b"a")
            time.sleep(0.02)

    site.pages["/"] = trickle
    with pytest.raises(FetchFailed, match=r"more than 0\.2 seconds"):
        site.fetcher().get(site.url, 0.2)


def test_a_resolver_that_hangs_is_cut_off_too():
    released, stubs = threading.Event(), Stubs({})
    with pytest.raises(FetchFailed, match=r"more than 0\.1 seconds"):
        Fetcher(lambda *_: released.wait(), stubs.fetcher.connect).get("http://a.test/", 0.1)
    released.set()


def test_a_certificate_is_checked_against_the_name_and_not_the_address(tmp_path):
    pem, key = tmp_path / "site.pem", tmp_path / "site.key"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=site.test"
    options = ["-addext", "subjectAltName=DNS:site.test", "-out", pem, "-keyout", key]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    served.load_cert_chain(pem, key)
    with WebSite(served) as site:
        site.show("safe")
        trusting = site.fetcher(tls=lambda: ssl.create_default_context(cafile=pem))
        assert trusting.get(site.url).body == b"safe"
        for fetcher, url in ((site.fetcher(), site.url), (trusting, site.url.replace("site.", "other."))):
            with pytest.raises(FetchFailed, match="not trusted"):
                fetcher.get(url)

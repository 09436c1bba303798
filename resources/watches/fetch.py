"""A GET that reaches only public addresses, and is bounded in hops, time and size.

It opens its own sockets, so it reads no proxy variable, no .netrc and no cookie.
"""

import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPResponse
from ipaddress import ip_address
from urllib.parse import quote, urljoin

from rules.errors import CosError
from rules.tasks.addresses import Address, Refused, Target, is_public, target_of

SECONDS = 15
_REDIRECTS = 3
_BYTES = 512 * 1024
_MOVED = {301, 302, 303, 307, 308}
_HEADERS = {"User-Agent": "personal-cos", "Accept": "*/*", "Accept-Encoding": "gzip", "Connection": "close"}


class FetchFailed(CosError):
    def __init__(self, why: str) -> None:
        super().__init__(f"It could not be fetched: {why}.", "fetch_failed")


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    media_type: str
    charset: str
    body: bytes


def _resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def _connect(address: str, port: int, seconds: float) -> socket.socket:
    return socket.create_connection((address, port), seconds)


@dataclass(frozen=True)
class Fetcher:
    resolve: Callable[[str, int], Sequence[str]] = _resolve
    connect: Callable[[str, int, float], socket.socket] = _connect
    allows: Callable[[Address], bool] = is_public
    tls: Callable[[], ssl.SSLContext] = ssl.create_default_context

    def get(self, url: str, seconds: float = SECONDS, most_bytes: int = _BYTES) -> Fetched:
        """Raises Refused or FetchFailed. `seconds` covers every look-up, hop and byte together."""
        deadline = time.monotonic() + seconds
        try:
            for _ in range(_REDIRECTS + 1):
                target = target_of(url)
                with self._response(target, deadline) as response:
                    if response.status not in _MOVED or not (location := response.getheader("Location")):
                        return _read(target, response, deadline, most_bytes)
                # http.client reads headers as Latin-1, whatever the server meant.
                url = urljoin(target.url, quote(location.encode("latin-1"), bytes(range(33, 127))))
        except (OSError, HTTPException, zlib.error, ValueError) as error:
            late = time.monotonic() >= deadline
            raise FetchFailed(f"it took more than {seconds:g} seconds" if late else _cause(error)) from None
        raise FetchFailed(f"it redirects more than {_REDIRECTS} times")

    def check(self, url: str) -> None:
        """Refuses what can be refused without asking a name server."""
        target = target_of(url)
        self._allowed(target, _literal(target.host))

    def _allowed(self, target: Target, found: Sequence[str]) -> list[str]:
        addresses = list(dict.fromkeys(map(ip_address, found)))
        if not all(map(self.allows, addresses)):
            raise Refused(f"{target.host} is a private, loopback, link-local or reserved address")
        return list(map(str, addresses))

    def _looked_up(self, target: Target, deadline: float) -> Sequence[str]:
        """In a thread, since getaddrinfo takes no timeout."""
        answer: Future[Sequence[str]] = Future()

        def ask() -> None:
            try:
                answer.set_result(self.resolve(target.host, target.port))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        return answer.result(_left(deadline))

    def _connected(self, target: Target, deadline: float) -> socket.socket:
        addresses = self._allowed(target, _literal(target.host) or self._looked_up(target, deadline))
        failure: OSError = socket.gaierror()
        for place, address in enumerate(addresses):
            try:
                # A share each, so that a dead IPv6 route leaves time for IPv4.
                return self.connect(address, target.port, _left(deadline) / min(3, len(addresses) - place))
            except OSError as error:
                failure = error
        raise failure

    @contextmanager
    def _response(self, target: Target, deadline: float) -> Iterator[HTTPResponse]:
        with self._connected(target, deadline) as link, _cut_at(link, deadline):
            link.settimeout(_left(deadline))
            with closing(HTTPConnection(target.host, target.port)) as connection:
                connection.sock = (
                    self.tls().wrap_socket(link, server_hostname=target.host.rstrip("."))
                    if target.secure
                    else link
                )
                connection.request("GET", target.path, headers={"Host": target.authority, **_HEADERS})
                with connection.getresponse() as response:
                    yield response


def _literal(host: str) -> list[str]:
    """The address that a host spells out, in any form that a resolver would take, such as 0x7f.1."""
    if f".{host.rstrip('.')}".endswith(".localhost"):
        return ["127.0.0.1"]
    with suppress(ValueError):
        return [str(ip_address(host))]
    with suppress(OSError):
        return [socket.inet_ntoa(socket.inet_aton(host.rstrip(".")))]
    return []


def _left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


@contextmanager
def _cut_at(link: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's own timeout starts again at every byte, so a trickle would never meet it."""

    def cut() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with link.dup() as twin:  # TLS takes the original over
        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _read(target: Target, response: HTTPResponse, deadline: float, most_bytes: int) -> Fetched:
    if response.status // 100 != 2:
        raise FetchFailed(f"{target.host} answered with status {response.status}")
    body = response.read(most_bytes + 1)
    _left(deadline)  # a body that was cut off looks like one that ended
    coding = response.getheader("Content-Encoding", "identity").strip().lower()
    whole = not response.length
    if len(body) <= most_bytes and coding in ("gzip", "x-gzip", "deflate"):
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        body = inflater.decompress(body, most_bytes + 1)
        whole = inflater.eof
    elif len(body) <= most_bytes and coding not in ("identity", ""):
        raise FetchFailed("it is compressed in a way that was not asked for")
    if len(body) > most_bytes:
        raise FetchFailed(f"it is larger than {most_bytes // 1024:,} KB")
    if not whole:
        raise FetchFailed("the answer broke off")
    headers = response.headers
    return Fetched(target.url, headers.get_content_type(), headers.get_content_charset(""), body)


def _cause(error: Exception) -> str:
    """In our own words, since an exception can quote the server."""
    if isinstance(error, socket.gaierror):
        return "its host was not found"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "its certificate is not trusted"
    if isinstance(error, ssl.SSLError):
        return "no secure connection could be made"
    return "the connection failed" if isinstance(error, OSError) else "the answer could not be understood"

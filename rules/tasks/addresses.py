"""Which URLs and addresses may be fetched. No refusal quotes more of a URL than its host."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_network
from urllib.parse import quote, urlsplit

from rules.errors import InputError

Address = IPv4Address | IPv6Address

_PORTS = {"http": 80, "https": 443}
_LONGEST = 4000
_KEPT = "%/:=&?~+!$,;'@()*[]"
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# What some versions of Python count as global: protocol assignments, tunnels, and Azure's host agent.
_SPECIAL = tuple(
    map(
        ip_network,
        ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"),
    )
)


class Refused(InputError):
    """The guard forbids it, and no connection was made."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The address is refused: {why}.", "fetch_refused")


@dataclass(frozen=True)
class Target:
    secure: bool
    host: str  # ASCII, and without brackets
    port: int
    path: str  # with the query

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == (443 if self.secure else 80) else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.authority}{self.path}"


def target_of(url: str) -> Target:
    url = url.strip()
    if len(url) > _LONGEST or re.search(r"[\x00-\x1f\x7f]", url):
        raise Refused(f"it has control characters, or more than {_LONGEST:,} characters")
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode().lower(), parts.port
        path = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _KEPT)
    except ValueError:
        raise Refused("its host or port is not valid") from None
    if parts.scheme not in _PORTS:
        raise Refused("it must start with https:// or http://")
    if "@" in parts.netloc:
        raise Refused("it holds a user name or password, and cos sends no credentials")
    if port == 0 or not re.fullmatch(r"[\w.-]+|[\da-f:.]+", host):
        raise Refused("its host or port is not valid")
    return Target(parts.scheme == "https", host, port or _PORTS[parts.scheme], path)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)

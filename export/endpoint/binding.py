"""Where the endpoints may listen."""

import errno
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from rules.errors import CosError, InputError
from rules.plain_text import one_line

# `is_private` won't do: it takes in the wildcard and the documentation ranges, and leaves out Tailscale's.
_PRIVATE = [
    ip_network(network)
    for network in (
        *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),
        *("::1/128", "fc00::/7"),
    )
]


def listening_address(host: str, *, force: bool = False) -> IPv4Address | IPv6Address:
    """The address to bind. A name is looked up once, so what was checked is what gets bound."""
    addresses = _resolved(host.strip().strip("[]"))
    for address in addresses:
        if not force and not any(address in network for network in _PRIVATE):
            kind = "stands for every network" if address.is_unspecified else "is not a private address"
            raise InputError(
                f"{address} {kind}, so strangers could reach your brief. Nothing was started.\n"
                "Give --host a loopback, LAN or Tailscale address. Behind a firewall, add --force.",
                "public_address",
            )
    return min(addresses, key=lambda address: address.version)


def listen(address: IPv4Address | IPv6Address, port: int) -> socket.socket:
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        cause = {
            errno.EADDRINUSE: "the port is in use. Stop what holds it (perhaps cos up), or choose another",
            errno.EADDRNOTAVAIL: "this machine doesn't have that address. Check that its network is up",
            errno.EACCES: "that port needs privileges. Choose one above 1023",
        }.get(error.errno or 0, error.strerror)
        raise CosError(f"Can't listen on {address} port {port}: {cause}.", "cannot_listen") from None


def _resolved(host: str) -> list[IPv4Address | IPv6Address]:
    try:
        addresses = [ip_address("0.0.0.0" if host in ("", "*") else host)]
    except ValueError:
        try:
            addresses = [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
        except (OSError, ValueError):
            text = f'No address is known for "{one_line(host, 80)}". Give an IP address, such as 127.0.0.1.'
            raise InputError(text, "unknown_host") from None
    return [getattr(address, "ipv4_mapped", None) or address for address in addresses]

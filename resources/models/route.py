"""Where a model server is, decided before any connection is made."""

import socket
from concurrent.futures import Future
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from threading import Thread
from urllib.parse import urlsplit

from rules.errors import CosError
from rules.records.settings import Model

# Listed, since `is_private` also holds for reserved and link-local ranges. 100.64/10 is Tailscale's.
_OWN_NETWORKS = tuple(
    map(
        ip_network,
        ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "::1", "fc00::/7"),
    )
)
_OLLAMA_CLOUD = "ollama.com"


@dataclass(frozen=True)
class Route:
    """Connections go to `addresses` and the name is not looked up again, so it can't move meanwhile."""

    host: str
    port: int
    path: str
    tls: bool
    addresses: tuple[str, ...]


def find_route(model: Model, seconds: float) -> Route:
    parts = urlsplit(model.url)
    host, tls = parts.hostname or "", parts.scheme == "https"
    port = parts.port or (443 if tls else 80)
    addresses = _resolve(host, port, seconds)
    own = tuple(filter(_is_own, addresses))
    if own and not _has_consent(model, host):
        # A machine at home may have a public IPv6 address as well. That one is never used.
        return Route(host, port, parts.path, tls, own)
    _require_consent(model, host, f"{host} is not on your own machine or network")
    if not (tls or own):
        raise CosError(
            f"{host} is outside your own network, so model.url must start with https://. Nothing was sent.",
            "model_needs_tls",
        )
    return Route(host, port, parts.path, tls, addresses if tls else own)


def check_model_name(model: Model, name: str) -> None:
    if not name:
        raise CosError("No model is named. Run: cos config set model.name NAME", "model_unnamed")
    if name.lower().endswith((":cloud", "-cloud")):
        _require_consent(model, _OLLAMA_CLOUD, f"Ollama passes what {name} is sent on to {_OLLAMA_CLOUD}")


def _require_consent(model: Model, host: str, why: str) -> None:
    if not _has_consent(model, host):
        raise CosError(
            f"{why}, so nothing was sent. To allow redacted mail to go there, run: "
            f"cos config set model.consent_host {host}",
            "model_needs_consent",
        )


def _has_consent(model: Model, host: str) -> bool:
    return model.consent_host.strip().lower().rstrip(".") == host.rstrip(".")


def _is_own(address: str) -> bool:
    parsed = ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in _OWN_NETWORKS)


def _resolve(host: str, port: int, seconds: float) -> tuple[str, ...]:
    """The resolver takes no time limit, so it runs in a thread that can be left behind."""
    found: Future[tuple[str, ...]] = Future()

    def look_up() -> None:
        try:
            entries = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            found.set_result(tuple(dict.fromkeys(str(entry[4][0]) for entry in entries)))
        except (OSError, ValueError) as error:
            found.set_exception(error)

    Thread(target=look_up, daemon=True).start()
    try:
        return found.result(seconds)
    except (OSError, ValueError):
        raise CosError(
            f"The name {host} could not be looked up. Check model.url.", "model_unavailable"
        ) from None

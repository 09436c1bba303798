"""All that a phone is told: addresses, tokens, and when to make a sound."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from export.phone.tokens import Token, token_of
from resources.home import Home
from rules.records.settings import Phone

FEED_PATH = "/calendar.ics"
SETUP_PATH = "/setup/"


@dataclass(frozen=True)
class Pairing:
    """What is switched off is empty."""

    address: str
    token: str
    feed: str
    drop_address: str
    drop_token: str
    sound: str
    quiet_hours: str

    def setup_link(self, setup_pass: str) -> str:
        return f"{self.address}{SETUP_PATH}{setup_pass}"

    @property
    def leaves_this_machine(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        try:
            address = ip_address(host)
        except ValueError:
            return host != "localhost"
        return not (address.is_loopback or address.is_unspecified)


def web_address(host: str, port: int, *, tls: bool) -> str:
    name = f"[{host.strip('[]')}]" if ":" in host else host
    return f"{'https' if tls else 'http'}://{name}:{port}"


def pairing_of(home: Home, phone: Phone) -> Pairing:
    tls = bool(phone.tls_certificate or phone.tls_key)
    address = phone.address or web_address(phone.host, phone.port, tls=tls)
    parts = urlsplit(address)
    beside = web_address(parts.hostname or "", phone.drop_port, tls=parts.scheme == "https")
    return Pairing(
        address=address,
        token=token_of(home, Token.READ),
        feed=f"{address}{FEED_PATH}?token={token_of(home, Token.FEED)}" if phone.calendar_feed else "",
        drop_address=(phone.drop_address or beside) if phone.drop else "",
        drop_token=token_of(home, Token.DROP) if phone.drop else "",
        sound=phone.sound,
        quiet_hours=phone.quiet_hours,
    )

"""Signatures in the Standard Webhooks form, with a key for each sender."""

import base64
import hmac
import re
from collections.abc import Mapping
from datetime import datetime

from resources.home import Home
from resources.own_secrets import own_secret

TOLERANCE_SECONDS = 300


def has_key(home: Home, sender: str) -> bool:
    """Backups hold none. One made unasked would leave the sender locked out, and nobody told."""
    return (home.secrets / _secret_name(sender)).exists()


def signing_key(home: Home, sender: str, *, renew: bool = False) -> str:
    return "whsec_" + base64.b64encode(own_secret(home, _secret_name(sender), renew=renew).encode()).decode()


def is_signed(key: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Any one of several signatures will do, so that a sender can change keys without a gap."""
    start = f"{headers.get('webhook-id', '')}.{headers.get('webhook-timestamp', '')}.".encode()
    digest = hmac.digest(base64.b64decode(key.removeprefix("whsec_")), start + body, "sha256")
    expected = b"v1," + base64.b64encode(digest)
    return any(
        hmac.compare_digest(each, expected) for each in headers.get("webhook-signature", "").encode().split()
    )


def is_timely(headers: Mapping[str, str], at: datetime) -> bool:
    stamp = headers.get("webhook-timestamp", "")
    return bool(re.fullmatch("[0-9]{1,12}", stamp)) and abs(at.timestamp() - int(stamp)) <= TOLERANCE_SECONDS


def _secret_name(sender: str) -> str:
    return f"webhook-{sender}"

"""Who may come in. Every comparison takes the same time, however close the guess."""

import base64
import hmac
from datetime import datetime, timedelta

from export.phone.tokens import Token, token_of
from resources.home import Home

SETUP_LINK_LIFE = timedelta(minutes=30)


def admits(home: Home, token: Token, offered: str) -> bool:
    return _same(offered, token_of(home, token))


def offered_token(authorization: str) -> str:
    """A Bearer token, or the password of Basic authentication under any user name."""
    scheme, _, value = authorization.strip().partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    if scheme.lower() != "basic":
        return ""
    try:
        return base64.b64decode(value.strip(), validate=True).decode().partition(":")[2]
    except ValueError:
        return ""


def setup_pass(home: Home, at: datetime) -> str:
    """Opens the set-up page for a short while. It is signed, so the endpoint has nothing to store."""
    return _signed(home, f"{int((at + SETUP_LINK_LIFE).timestamp()):x}")


def admits_to_setup(home: Home, offered: str, at: datetime) -> bool:
    expiry = offered.partition("-")[0]
    return _same(offered, _signed(home, expiry)) and at.timestamp() < int(expiry, 16)


def _signed(home: Home, expiry: str) -> str:
    # The page shows every token, so no one token can sign for it, and renewing any of them ends the pass.
    key = "".join(token_of(home, token) for token in Token)
    return f"{expiry}-{hmac.digest(key.encode(), _bytes(expiry), 'sha256').hex()[:32]}"


def _same(offered: str, expected: str) -> bool:
    return hmac.compare_digest(_bytes(offered), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")

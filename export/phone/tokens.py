"""The phone's tokens. Each is read when it is needed, so a renewal needs no restart."""

from enum import StrEnum

from resources.home import Home
from resources.own_secrets import own_secret


class Token(StrEnum):
    READ = "read"
    FEED = "feed"
    DROP = "drop"


def token_of(home: Home, token: Token, *, renew: bool = False) -> str:
    name = f"phone-{token}-token"
    # An emptied file must not turn into an empty password.
    return own_secret(home, name, renew=renew) or own_secret(home, name, renew=True)

"""Keys and tokens that cos makes for itself, each on first use."""

import secrets

from filelock import FileLock

from resources.files import write_atomically
from resources.home import Home


def own_secret(home: Home, name: str, *, renew: bool = False) -> str:
    path = home.secrets / name
    if renew or not path.exists():
        with FileLock(home.lock("secrets"), mode=0o600):
            if renew or not path.exists():
                write_atomically(path, secrets.token_urlsafe(32))
    return path.read_text().strip()

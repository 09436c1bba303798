"""Filling in the packaged clients. Each is one file, with its settings as one JSON object at the top."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from importlib.resources import files

from export.phone.pairing import Pairing

# A day and two hours: one missed brief is no alarm, and a whole day of them is.
UNREAD_LIMIT = timedelta(hours=26)


@dataclass(frozen=True)
class Client:
    file_name: str
    parts: tuple[str, ...]
    literal: Callable[[str], str]  # JSON text, as the client's language writes it


IOS = Client("Brief.js", ("scriptable.js", "scriptable_alarm.js", "sha256.js", "scriptable_main.js"), str)
ANDROID = Client("cos-brief", ("termux.sh",), shlex.quote)
CLIENTS = {"ios": IOS, "android": ANDROID}


def filled_in(client: Client, pairing: Pairing) -> str:
    quiet_from, _, quiet_until = (pairing.quiet_hours or "00:00-00:00").partition("-")
    settings = {
        "address": pairing.address,
        "token": pairing.token,
        "dropAddress": pairing.drop_address,
        "dropToken": pairing.drop_token,
        "sound": pairing.sound,
        "quietFrom": quiet_from,
        "quietUntil": quiet_until,
        "unreadHours": UNREAD_LIMIT // timedelta(hours=1),
    }
    source = "\n".join(files(__package__).joinpath(part).read_text(encoding="utf-8") for part in client.parts)
    return source.replace("__SETTINGS__", client.literal(json.dumps(settings, indent=2)), 1)

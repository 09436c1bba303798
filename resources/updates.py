"""Asking, at most weekly and only where the operator said, whether there is a newer version.

Nothing is ever installed, and nothing of the answer is kept but a version's digits.
"""

import json
import re
import urllib.error
import urllib.request
from contextlib import suppress
from datetime import datetime, timedelta
from http.client import HTTPException
from importlib import metadata
from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import urlsplit

from resources.alerts import raise_alert
from resources.files import write_atomically
from resources.home import Home
from rules.records.base import Instant, Notice, Record
from rules.records.settings import Settings

_INTERVAL = timedelta(days=7)
_MAX_BYTES = 1_000_000
_RELEASE = re.compile(r"v?([0-9]{1,6}(?:\.[0-9]{1,6}){1,3})")
_GIT_TAG = re.compile(r"refs/tags/([^\s^\0]+)")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class UpdateCheck(Record):
    url: str
    at: Instant
    newest: str = ""
    fault: str = ""  # completes "The update check failed: ..."

    @property
    def found_newer(self) -> bool:
        installed = _RELEASE.match(installed_version())
        return bool(self.newest and installed and _rank(self.newest) > _rank(installed[1]))


def installed_version() -> str:
    return metadata.version("personal-cos")


def last_check(home: Home, settings: Settings) -> UpdateCheck | None:
    """None if the address now configured has never been asked."""
    with suppress(OSError, ValueError):
        check = UpdateCheck.model_validate_json(home.last_update_check.read_bytes())
        return check if check.url == settings.updates.url else None
    return None


def check_for_update(home: Home, settings: Settings, at: datetime, seconds: float = 10) -> UpdateCheck | None:
    """None if the check is off, not due, or can't be recorded. Call it outside any run."""
    url, last = settings.updates.url, last_check(home, settings)
    if not url or (last and abs(at - last.at) < _INTERVAL):
        return None
    with suppress(OSError):
        # Recorded first, so that neither a crash nor a full disk turns weekly into hourly.
        check = UpdateCheck(url=url, at=at, fault="it was interrupted")
        write_atomically(home.last_update_check, check.model_dump_json())
        check = _ask_within(seconds, check)
        if check.found_newer:
            text = (
                f"cos {check.newest} is out, and you have {installed_version()}. Nothing was installed. "
                "Upgrade when it suits you, then run: cos doctor"
            )
            raise_alert(home, at, Notice(code="update_available", text=text), key=f"update/{check.newest}")
        write_atomically(home.last_update_check, check.model_dump_json())
        return check
    return None


def newest_release(answer: bytes) -> str:
    """The highest plain version in a JSON answer or a git tag list, or "". Pre-releases don't count."""
    text = answer.decode("utf-8-sig", errors="replace")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        names = _GIT_TAG.findall(text)
    else:
        names = [_version_in(entry) for entry in (parsed if isinstance(parsed, list) else [parsed])]
    return max((found[1] for name in names if (found := _RELEASE.fullmatch(name))), key=_rank, default="")


def _version_in(entry: object) -> str:
    if isinstance(entry, dict):
        if entry.get("prerelease") or entry.get("draft"):
            return ""
        entry = entry.get("version") or entry.get("tag_name") or entry.get("name")
    return entry.strip() if isinstance(entry, str) else ""


def _rank(version: str) -> list[int]:
    return [*map(int, version.split(".")), 0, 0][:4]


def _ask_within(seconds: float, check: UpdateCheck) -> UpdateCheck:
    """A socket's time-out starts again with every byte, so the whole exchange is timed from outside."""
    answers: SimpleQueue[dict[str, str]] = SimpleQueue()
    Thread(target=lambda: answers.put(_ask(check.url, 2 * seconds)), daemon=True).start()
    try:
        return check.model_copy(update=answers.get(timeout=seconds))
    except Empty:
        return check.model_copy(update={"fault": "the server did not answer in time"})


def _ask(url: str, seconds: float) -> dict[str, str]:
    if url.endswith(".git"):
        url += "/info/refs?service=git-upload-pack"
    request = urllib.request.Request(url, headers={"User-Agent": "personal-cos"})
    try:
        proxies = urllib.request.ProxyHandler({} if urlsplit(url).hostname in _LOOPBACK else None)
        with urllib.request.build_opener(proxies, _NoRedirects).open(request, timeout=seconds) as response:
            answer = response.read(_MAX_BYTES + 1)
    except urllib.error.HTTPError as error:
        error.close()
        return {"fault": f"the server answered with status {error.code}"}
    except (OSError, ValueError, HTTPException):
        return {"fault": "the server could not be reached"}
    if len(answer) > _MAX_BYTES:
        return {"fault": "the answer was over 1 MB"}
    newest = newest_release(answer)
    return {"newest": newest, "fault": "" if newest else "the answer named no version"}


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Only the address that the operator chose is ever asked."""

    def redirect_request(self, *_arguments: object, **_keywords: object) -> None:
        return None

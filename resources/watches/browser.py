"""Running a page's scripts in a headless browser that has no network of its own."""

import os
import shutil
import time
from contextlib import closing, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from resources.watches.fetch import SECONDS, Fetched, Fetcher, FetchFailed
from rules.errors import CosError, InputError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright, Route

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Whatever escapes interception is sent to a proxy whose name, like every other, does not resolve.
_CUT_OFF = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]
_NEEDED = {"document", "script", "xhr", "fetch"}
_REQUESTS = 60
_LONGEST = 2_000_000  # characters of the page that the scripts built


def browser_program() -> str:
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None or find_spec("playwright") is None:
        raise InputError(
            "A page that needs scripts takes Chromium and Playwright. Install your system's chromium, "
            "then run: pipx inject personal-cos playwright",
            "no_browser",
        )
    return program


def rendered(url: str, fetcher: Fetcher) -> str:
    """The page's HTML once its requests have ceased. They share one allowance of time."""
    program, began = browser_program(), time.monotonic()
    from playwright import sync_api

    document = fetcher.get(url)
    left = SECONDS - (time.monotonic() - began)
    try:
        with sync_api.sync_playwright() as playwright, closing(_launch(playwright, program)) as browser:
            context = browser.new_context(service_workers="block", accept_downloads=False)
            page, gate = context.new_page(), _Gate(fetcher, document, time.monotonic() + left)
            context.route("**/*", lambda route: gate.answer(route))
            _, mark, fragment = url.partition("#")
            page.goto(document.url + mark + fragment, wait_until="networkidle", timeout=max(left, 0.1) * 1000)
            html = page.content()
    except sync_api.TimeoutError:
        raise FetchFailed(f"its scripts took more than {SECONDS} seconds") from None
    except sync_api.Error:
        raise CosError("The browser could not show the page.", "browser_failed") from None
    if len(html) > _LONGEST:
        raise FetchFailed(f"its scripts built more than {_LONGEST:,} characters")
    return html


def _launch(playwright: "Playwright", program: str) -> "Browser":
    from playwright.sync_api import Error

    if os.geteuid() != 0:
        with suppress(Error):  # Chromium's own sandbox needs user namespaces, which some hosts forbid
            return playwright.chromium.launch(executable_path=program, args=_CUT_OFF, chromium_sandbox=True)
    return playwright.chromium.launch(executable_path=program, args=_CUT_OFF)


class _Gate:
    """Answers each of the browser's requests from the guard. No header or cookie is passed on."""

    def __init__(self, fetcher: Fetcher, document: Fetched, deadline: float) -> None:
        self._fetcher, self._deadline, self._left = fetcher, deadline, _REQUESTS
        self._document: Fetched | None = document

    def answer(self, route: "Route") -> None:
        from playwright.sync_api import Error

        request, fetched = route.request, None
        if self._document:
            fetched, self._document = self._document, None
        elif request.method == "GET" and request.resource_type in _NEEDED and self._left:
            self._left -= 1
            with suppress(CosError):
                fetched = self._fetcher.get(request.url, self._deadline - time.monotonic())
        with suppress(Error):  # the page may have gone meanwhile
            if fetched is None:
                route.abort()
            else:
                charset = f"; charset={fetched.charset}" if fetched.charset else ""
                route.fulfill(body=fetched.body, content_type=fetched.media_type + charset)

"""What may be stored of a view: nothing of work, a password manager or a private window, and no secret."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import starmap, takewhile
from urllib.parse import unquote, urlsplit

from rules.activity.frames import View
from rules.activity.typed_secrets import without_typed_secrets
from rules.email.boundary import mentions_work
from rules.email.redaction import first_secret, redact
from rules.plain_text import one_line, printable
from rules.records.base import Record
from rules.records.settings import Settings

_LONGEST_LINE = 300
_LONGEST_TEXT = 4000
_REMEMBERED = 4096
_APART = "\n|\n"  # no finder reads across it, so many texts can be searched at once
_SCHEME = re.compile(r"^[a-z][a-z0-9+.-]*:(?![0-9]+(?:/|$))", re.I)
_TOKEN = re.compile(
    r"(?=[a-z]*[0-9])(?=[0-9]*[a-z])[a-z0-9]{12}|[a-z0-9]{24}|[0-9]{12}|=|[0-9a-f]{8}-[0-9a-f]{4}-", re.I
)

_Fields = tuple[str, str, str, str]


class PrivacyLists(Record):
    password_managers: tuple[str, ...]
    secret_apps: frozenset[str]
    secret_sites: tuple[str, ...]
    secret_pages: tuple[str, ...]
    private_windows: tuple[str, ...]
    sign_in_steps: frozenset[str]


class Privacy:
    def __init__(self, settings: Settings, lists: PrivacyLists) -> None:
        self._work, self._lists = settings.work, lists
        self._work_apps = _any_of(settings.activity.work_apps)
        self._names = (*settings.work.domains, *settings.work.addresses)
        self._work_names = _any_of(self._names)
        self._sites = _any_of((*settings.activity.excluded_sites, *lists.secret_sites))
        self._marks = _any_of((*lists.password_managers, *lists.private_windows))
        # Frames repeat themselves, and each of these is costly.
        self._is_barred_window = lru_cache(_REMEMBERED)(self._bars_window)
        self._is_work_text = lru_cache(_REMEMBERED)(self._names_work)
        self._cleaned = lru_cache(_REMEMBERED)(self._clean_view)
        self._address = lru_cache(_REMEMBERED)(self._bare_address)
        self._line = lru_cache(_REMEMBERED)(_clean_line)
        self._text = lru_cache(_REMEMBERED)(_clean_text)

    def bars(self, view: View) -> bool:
        app, title, url, text = view
        return self._is_barred_window(app, title, url) or (bool(text) and self._is_work_text(text))

    def barred(self, views: Sequence[_Fields]) -> set[_Fields]:
        """The same test for a whole batch, in which there is seldom one to find."""
        windows = {view[:3] for view in views}
        if any(starmap(self._is_barred_window, windows)) or self._names_work(
            _APART.join({view[3] for view in views})
        ):
            return {view for view in views if self.bars(View(*view))}
        return set()

    def kept(self, view: View) -> View | None:
        """The view as it may be stored, or None if none of it may."""
        return self._cleaned(view)

    def _clean_view(self, view: View) -> View | None:
        if self.bars(view):
            return None
        clean = View(
            self._line(view.app), self._line(view.title), self._address(view.url), self._text(view.text)
        )
        return None if clean != view and self.bars(clean) else clean

    def _bars_window(self, app: str, title: str, url: str) -> bool:
        name = app.casefold().strip().removesuffix(".exe").removesuffix(".app")
        address = unquote(url).casefold().strip()
        page = _SCHEME.sub("", address, count=1).lstrip("/")
        return bool(
            name.rpartition(".")[2] in self._lists.secret_apps
            or self._work_apps.search(name)
            or self._marks.search(f"{name}\n{title.casefold()}")
            or self._sites.search(f"{page.partition('/')[0]}\n{title.casefold()}")
            or page.startswith(self._lists.secret_pages)
            or self._names_work(f"{app}\n{title}\n{address.replace('+', ' ')}")
        )

    def _names_work(self, text: str) -> bool:
        """Unlike mail, a screen that merely shows a work address is taken for work."""
        folded = text.casefold()
        if any(name in folded for name in self._names) and self._work_names.search(folded):
            return True
        return bool(self._work.terms or "@" in text) and mentions_work(text, self._work)

    def _bare_address(self, url: str) -> str:
        """With no sign-in, query or fragment, and cut short where its path starts to look like a key."""
        url = printable(url.strip())
        try:
            parts = urlsplit(url if _SCHEME.match(url) else f"//{url}")
        except ValueError:
            return ""
        host = parts.netloc.rpartition("@")[2]
        if not (host or parts.scheme == "file") or first_secret(host.removeprefix("www.")):
            return ""
        steps = parts.path.split("/")
        pairs = takewhile(lambda pair: not self._is_key(*pair), zip(["", *steps], steps, strict=False))
        start = f"{parts.scheme}://" if parts.scheme else ""
        return f"{start}{host}{'/'.join(step for _, step in pairs)}"[:_LONGEST_LINE]

    def _is_key(self, before: str, step: str) -> bool:
        is_announced = not self._lists.sign_in_steps.isdisjoint(re.split(r"[\W_]", before.casefold()))
        words = unquote(step)
        return is_announced or bool(_TOKEN.search(words) or first_secret(f"{before} {words}"))


def secret_among(views: Iterable[_Fields]) -> str | None:
    """What kind of secret is left in any of these views, in words such as "a one-time code"."""
    views = list(views)
    if any(re.search(r"[?#]|//[^/]*@", url) for url in {url for _, _, url, _ in views}):
        return "an address with a query or a sign-in"
    texts = list(dict.fromkeys(field for app, title, _, text in views for field in (app, title, text)))
    # Together is many times quicker, but a word in one text can make a code of a number in the next.
    return first_secret(_APART.join(texts)) and next(filter(None, map(first_secret, texts)), None)


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    listed = [re.escape(phrase.casefold().strip()) for phrase in phrases if phrase.strip()]
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(listed)})(?![^\W_])" if listed else r"\A(?!)")


def _clean_line(text: str) -> str:
    return _redacted(one_line(text, _LONGEST_TEXT), _LONGEST_LINE) if text else ""


def _clean_text(text: str) -> str:
    if not text:
        return ""
    lines = [" ".join(printable(line).split()) for line in text.splitlines()]
    return _redacted("\n".join(filter(None, lines)), _LONGEST_TEXT)


def _redacted(text: str, limit: int) -> str:
    return redact(without_typed_secrets(text), limit=limit).text

"""What a session's titles and addresses say. Text on a screen may be anyone's, so no rule reads it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from urllib.parse import urlsplit

from rules.activity.records import Seen, Session
from rules.email.sender import registered_domain
from rules.personal_model.delta import LONGEST_QUOTE, YOU, Claim, Entity, Window, words_of
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import Feed, Kind, Predicate
from rules.plain_text import one_line

_MOST_TITLES = 30
_MOST_SHOWN = 2400  # characters, which fits a small model's context
_APART = re.compile(r"\s+[-–—|·•:]{1,2}\s+")
_CLUTTER = re.compile(r"^[\s*●•]+|^\(\d+\)\s*|\s*\(\d[\d,]*(?: unread)?\)$|[\s*●•]+$")
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|od[tsp]|xlsx?|pptx?|txt|md|csv|pages|numbers|key|jpe?g|png)$")
_SOURCE_FILE = re.compile(r"[\w.-]+\.[a-z]{1,4}")


def read_session(session: Session, lexicon: Lexicon) -> tuple[Window, list[Claim]]:
    sites = [(seen, site) for seen in session.urls if (site := _site(seen.text))]
    titles = sorted(session.titles, key=lambda seen: seen.last_at)[-_MOST_TITLES:]
    claims = list(_steps(session, sites, lexicon))
    for seen in titles:
        site = next(
            (site for url, site in reversed(sites) if url.app == seen.app and url.at <= seen.at), None
        )
        for claim in _title_claims(seen.text, seen.app, site, lexicon):
            claims.append(replace(claim, source_id=seen.frame_id, at=seen.last_at))
    seen_texts = (one_line(each.text, LONGEST_QUOTE) for each in (*session.titles, *session.urls))
    apps = (Entity.named(Kind.APP, app) for app in session.apps)
    return Window(
        session.id,
        Feed.ACTIVITY,
        session.id,
        session.start,
        lines=(*session.apps, *seen_texts),
        parties=frozenset(each.key for each in (*apps, *(site for _, site in sites))),
        askable=_askable(session, titles),
    ), claims


def _askable(session: Session, titles: list[Seen]) -> tuple[str, ...]:
    """Nothing while it may still grow, and nothing once its frames have expired."""
    if session.expired or not session.closed:
        return ()
    lines = [one_line(seen.text, LONGEST_QUOTE) for seen in (*titles[-10:], *session.excerpts[:40])]
    lines = [line for line in dict.fromkeys(lines) if " " in line]
    return tuple(
        line for line, size in zip(lines, accumulate(map(len, lines)), strict=True) if size <= _MOST_SHOWN
    )


def _steps(session: Session, sites: list[tuple[Seen, Entity]], lexicon: Lexicon) -> Iterator[Claim]:
    """Each app and site once, in the order in which they were opened."""
    title_of = {seen.frame_id: seen.text for seen in session.titles}
    for app in filter(lexicon.is_name, session.apps):
        visits = {site: seen for seen, site in reversed(sites) if seen.app == app}
        for site, seen in sorted(visits.items(), key=lambda pair: pair[1].at):
            domain = lexicon.domain(f"{' '.join(words_of(seen.text))} {title_of.get(seen.frame_id, '')}")
            quote = one_line(seen.text, LONGEST_QUOTE)
            yield Claim(YOU, Predicate.VISITS, site, quote, domain, source_id=seen.frame_id, at=seen.at)
        if not visits and _app_name(app) not in lexicon.browsers:
            yield Claim(YOU, Predicate.USES, Entity.named(Kind.APP, app), app, lexicon.domain(app))


@lru_cache(maxsize=20_000)
def _site(url: str) -> Entity | None:
    """It has the key of the organisation that sends mail from there, so the two become one."""
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname or ""
    except ValueError:
        return None
    if "." not in host or not host[-1].isalpha():
        return None
    return Entity(Kind.SITE, f"domain:{registered_domain(host)}", registered_domain(host))


def _app_name(app: str) -> str:
    return app.casefold().removesuffix(".exe").removesuffix(".app")


@lru_cache(maxsize=20_000)
def _title_claims(title: str, app: str, site: Entity | None, lexicon: Lexicon) -> tuple[Claim, ...]:
    name, quote = _app_name(app), one_line(title, LONGEST_QUOTE)
    parts = _own_parts(quote, name, site, lexicon)
    if not parts or name in lexicon.plain_apps:
        return ()
    domain = lexicon.domain(f"{quote} {site.name if site else ''}")
    if name in lexicon.messengers:
        person = Entity.named(Kind.PERSON, parts[0])
        is_person = len(words := parts[0].split()) <= 3 and all(word[0].isupper() for word in words)
        chat = Claim(YOU, Predicate.CHATS_WITH, person, quote, domain, confidence=0.7, inferred=True)
        return (chat,) if is_person else ()
    is_read = bool(site) or name in lexicon.browsers
    if not is_read and len(parts) > 1 and _SOURCE_FILE.fullmatch(parts[0]) and " " not in parts[-1]:
        matter = Entity.named(Kind.PROJECT, parts[-1])  # as an editor titles its window: file, then folder
    else:
        matter = Entity.named(Kind.TOPIC, _DOCUMENT.sub("", parts[0])[:80].rstrip())
    return (
        Claim(YOU, Predicate.READS if is_read else Predicate.WORKS_ON, matter, quote, domain),
        Claim(matter, Predicate.OPENED_IN, site or Entity.named(Kind.APP, app), quote, domain),
    )


def _own_parts(title: str, app: str, site: Entity | None, lexicon: Lexicon) -> list[str]:
    """Without the name of the app or the site, unread counts, paths and addresses."""
    parts = []
    for part in (_CLUTTER.sub("", each) for each in _APART.split(title)):
        words = words_of(part)
        is_house = part.casefold() in lexicon.browsers or (
            len(words) <= 3 and (set(words_of(app)) <= set(words) or set(words) <= set(words_of(app)))
        )
        is_site = site is not None and "".join(words) in (
            site.name.partition(".")[0],
            site.name.replace(".", ""),
        )
        if lexicon.is_name(part) and not (is_house or is_site or re.search(r"@|\\|(?:^|\s)[~.]?/|://", part)):
            parts.append(part)
    return parts

"""Which slow domains can sit a run out, because neither the calendar nor their files give them work."""

import os
from concurrent.futures import Future
from datetime import date, datetime
from importlib.metadata import version
from threading import Thread

from cos_assets.domains.declaration import Domain
from resources.file_source import listed
from resources.files import typed_path
from resources.home import Home
from resources.publications import last_standing
from rules.cadence import Every
from rules.records.base import sha256
from rules.records.settings import Settings
from rules.records.survey import Survey

_PATIENCE = 5  # seconds; a folder on a dead network share must hold up only its own collector


def stamps(home: Home, settings: Settings, domains: list[Domain], at: datetime) -> dict[str, str]:
    """For each slow domain, a hash of all that could change what it finds."""
    today, found = at.astimezone(settings.zone).date(), {}
    for domain in (each for each in domains if each.cadence is not Every.BRIEF):
        stamp: Future[str] = Future()
        Thread(target=_stamp, args=(stamp, home, settings, domain, today), daemon=True).start()
        try:
            found[domain.name] = stamp.result(_PATIENCE)
        except Exception:  # with no stamp it runs, and its collector names the fault
            continue
    return found


def resting(home: Home, domains: list[Domain], now: dict[str, str]) -> tuple[str, ...]:
    """Those unchanged since a brief confirmed them. Never all: a brief has to rest on something it read."""
    if not now:
        return ()
    standing = last_standing(home)
    names = tuple(name for name, stamp in now.items() if stamp and stamp == standing.of(name).stamp)
    return names if len(names) < len(domains) else ()


def _stamp(result: Future[str], home: Home, settings: Settings, domain: Domain, today: date) -> None:
    try:
        sources = [each for name, each in domain.sources(settings).items() if name != domain.own_source]
        if not all(source.path for source in sources):
            result.set_result("")  # only a fetch can tell whether it has changed
            return
        places = [typed_path(source.path) for source in sources]
        places += domain.own_files(home) if domain.own_files else ()
        marks: list[object] = [domain.cadence.period_start(today), version("personal-cos")]
        marks += [settings.model_dump_json(), [place.exists() for place in places]]
        marks += Survey.model_fields  # a survey in an older form lacks something that the brief reads
        for path in (path for place in places for path in listed(place)):
            status = path.stat()
            marks += [os.fsencode(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        result.set_result(sha256(repr(marks))[:24])
    except Exception as error:
        result.set_exception(error)

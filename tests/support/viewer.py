"""`cos model open` as a process, a browser to look at it with, and a model of any size."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from resources.files import write_atomically
from resources.personal_model.store import Store
from rules.personal_model.build import Build
from rules.personal_model.snapshot import Face, Line, Point, Root, Snapshot, Source, Volume

AT = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)
MARKUP = '<img src="/planted" onerror="window.ran = true"> & Zoë'
DOMAINS = ("admin", "health", "home", "learning", "people", "travel")
_KINDS = ("person", "organisation", "project", "topic", "fact")


@contextmanager
def opened(home, *flags, **environment):
    """The process and its link."""
    command = [Path(sys.executable).with_name("cos"), "model", "open", *(flags or ["--no-browser"])]
    environment = os.environ | {"COS_HOME": str(home.root)} | environment
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser
        browser.close()


def generated_model(size):
    """`size` points: the operator, one whose label is markup, and the numbered rest."""
    random = Random(1)

    def backed(key, label, **fields):
        source = Source(feed="email", source_id=f"email:{key}", at=AT, quote=f"A word on {label}")
        return dict(id=key, label=label, sources=(source,), support=1, first_seen=AT, last_seen=AT, **fields)

    points = [
        Point(
            **backed(f"p{number}", f"{_KINDS[number % 5].title()} {number}", kind=_KINDS[number % 5]),
            domain=DOMAINS[number % 6],
            inferred=number % 7 == 0,
            state="past" if number % 11 == 0 else "current",
        )
        for number in range(size - 2)
    ]
    pairs = [("you", point.id) for point in points]
    pairs += [(point.id, f"p{n - 6 * random.randint(1, 3)}") for n, point in enumerate(points) if n >= 18]
    faces = [
        Face(**backed(f"f{n}", name.title()), kind="area", domain=name, inferred=True, members=(f"p{n}",))
        for n, name in enumerate(DOMAINS)
    ]
    return Snapshot(
        as_of=AT,
        points=(
            Point(**backed("you", "You"), kind="self"),
            Point(**backed("pmarkup", MARKUP), kind="topic", domain="home"),
            *points,
        ),
        lines=[
            Line(**backed(f"l{n}", f"{one} knows {other}"), subject=one, predicate="knows", object=other)
            for n, (one, other) in enumerate(pairs)
        ],
        faces=faces,
        volumes=[Volume(**backed("v1", "A thread"), kind="thread", inferred=True, members=("f0", "f1"))],
        root=Root(**backed("r1", "In outline"), kind="root", inferred=True, members=("v1",)),
    )


def store_model(home, snapshot, **build):
    store = Store(home)
    store.file.write(store.terms, "", [snapshot], snapshot.counts)
    write_atomically(home.model_build, Build(at=AT, **{"status": "complete"} | build).model_dump_json())

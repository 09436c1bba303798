"""A home with some of everything for the personal model to read, and ways to look at the result."""

import json
import tempfile
from datetime import timedelta
from functools import cache
from pathlib import Path

from cos_assets.activity import take_in
from cos_assets.personal_model.building import build_model
from resources.personal_model import snapshot
from tests.support.generated_frames import write_frames
from tests.support.installation import NOW, Installation, in_this_process
from tests.support.messages import OPERATOR, message
from tests.support.remembering import remember

PRIYA = "Priya Nair <priya@postbox.example>"
SISTER = "My sister Ana Rivera has the spare key"
SCAN = "Dr Osei wants the oncology scan repeated"


def furnish(installation):
    """From a copy, as the first takes a run to make."""
    for place, content in _furniture().items():
        path = installation.home.root / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return installation


@cache
def _furniture():
    with tempfile.TemporaryDirectory() as scratch:
        home = _furnished(Installation(Path(scratch))).home
        files = (path for path in home.root.rglob("*") if path.is_file() and path.parent != home.config)
        return {home.relative(path): path.read_bytes() for path in files}


def _furnished(installation):
    day = timedelta(days=1)
    installation.deliver(
        message("Camping by the river", "Do you have the tent?", sender=PRIYA, date=NOW - 3 * day)
    )
    installation.deliver(
        message("Re: Camping by the river", "I do.", sender=OPERATOR, to=PRIYA, date=NOW - 2 * day), "Sent"
    )
    installation.deliver(
        message("Your bill", "Amount due: AUD 84.20. Due date: 9 August 2026.", date=NOW - day)
    )
    installation.run()
    remember(installation, SISTER)
    remember(installation, SCAN)
    return installation


def built(installation, at=NOW):
    build = build_model(installation.home, at)
    assert not build.failures
    return snapshot(installation.home)


def stages(build):
    return {stage.name: stage.status for stage in build.stages}


def labelled(model, label):
    [element] = [each for each in model.elements() if each.label == label]
    return element


def all_text(model):
    return json.dumps(model.model_dump(mode="json"), ensure_ascii=False)


def sitting(start, *windows):
    """A frame a minute, each window as (app, title) or (app, title, url, text)."""
    return [
        {
            "at": (start + timedelta(minutes=number)).isoformat(),
            **dict(zip(("app", "title", "url", "text"), each, strict=False)),
        }
        for number, each in enumerate(windows)
    ]


def watch(installation, monkeypatch, frames):
    """Adds frames, which builds then take in without the cost of processes."""
    folder = write_frames(installation.mailbox.parent / "frames", frames)
    installation.configure(sources__laptop={"kind": "activity", "path": str(folder)})
    monkeypatch.setattr("cos_assets.activity.take_in", lambda home, at: take_in(home, at, in_this_process))

"""Frames to order, and an installation that reads them."""

import json
from datetime import UTC, datetime, timedelta

from cos_assets.activity import take_in
from resources.activity import stored
from tests.support.installation import Installation, in_this_process

MORNING = datetime(2026, 7, 28, 0, 0, tzinfo=UTC)
LATER = MORNING + timedelta(days=1)


def minute(count):
    return MORNING + timedelta(minutes=count)


def frame(at, app="Editor", title="Notes", **fields):
    return {"at": minute(at).isoformat(), "app": app, "title": title, **fields}


def stretch(start, end, app="Editor", title="Notes", **fields):
    """A frame every half minute, at both ends too."""
    return [frame(half / 2, app, title, **fields) for half in range(int(start * 2), int(end * 2) + 1)]


def event(at, minutes, **data):
    return {"timestamp": minute(at).isoformat(), "duration": minutes * 60, "data": data}


def buckets(windows=(), tabs=(), presence=()):
    kinds = {
        "aw-watcher-window_laptop": ("currentwindow", windows),
        "aw-watcher-web-firefox": ("web.tab.current", tabs),
        "aw-watcher-afk_laptop": ("afkstatus", presence),
    }
    return {
        name: {"id": name, "type": kind, "hostname": "laptop", "client": "test", "events": list(events)[::-1]}
        for name, (kind, events) in kinds.items()
        if events
    }


def outline(sessions):
    """Each one's first and last minute, and its apps."""
    return [
        (
            (each.start - MORNING) / timedelta(minutes=1),
            (each.end - MORNING) / timedelta(minutes=1),
            *each.apps,
        )
        for each in sessions
    ]


class Screen(Installation):
    def __init__(self, root):
        super().__init__(root)
        self.folder = root / "frames"
        self.folder.mkdir()
        self.configure(sources__laptop={"kind": "activity", "path": str(self.folder)})

    def write(self, frames, name="frames.jsonl"):
        with (self.folder / name).open("a") as file:
            file.writelines(json.dumps(each) + "\n" for each in frames)

    def export(self, name="export.json", **events):
        (self.folder / name).write_text(json.dumps({"buckets": buckets(**events)}))

    def take_in(self, at=LATER, launch=in_this_process):
        return take_in(self.home, at, launch)

    def sessions(self, at=LATER):
        assert self.take_in(at) == []
        return stored.sessions(self.home, at)

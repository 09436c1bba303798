"""A seeded month of one person's frames: evenings and weekends of recurring pursuits, with noise."""

import json
import random
from datetime import UTC, datetime, timedelta
from itertools import groupby

START = datetime(2026, 6, 29, tzinfo=UTC)
PEOPLE = [
    "Priya Nair",
    "Tom Okafor",
    "Mei Lin",
    "Sofia Marchetti",
    "Daniel Reyes",
    "Hannah Brandt",
    "Ari Cohen",
]
PURSUITS = {
    "Kyoto trip": [("Firefox", "travel.example"), ("Obsidian", ""), ("Signal", "")],
    "Partner visa": [("Firefox", "visas.example"), ("Preview", ""), ("LibreOffice Writer", "")],
    "Tax return": [("LibreOffice Calc", ""), ("Firefox", "tax.example")],
    "Garden planner": [("Code", ""), ("Terminal", ""), ("Firefox", "docs.example")],
    "Half marathon": [("Firefox", "running.example"), ("Obsidian", "")],
    "Kitchen repair": [("Thunderbird", ""), ("Firefox", "hardware.example")],
    "Spanish lessons": [("Anki", "")],
    "Book club": [("Calibre", ""), ("Signal", "")],
}
_PARTS = ["notes", "budget", "checklist", "questions", "plan", "draft", "timeline", "ideas", "receipts"]
_THINGS = [
    "the booking",
    "the second quote",
    "the form",
    "the photos",
    "the dates",
    "the deposit",
    "the list",
]
_SAYINGS = [
    "Ask {person} about {thing} for {pursuit}.",
    "{person} said that {thing} can wait until the weekend.",
    "I prefer to finish {thing} before starting anything else.",
    "Step {number}: go over {thing} again.",
    "Sent {thing} to {person}, version {number}.",
    "{pursuit} needs {thing} by day {number}.",
]


def generated_frames(count=200_000, days=30, seed=8, start=START):
    """Frames as a source writes them, oldest first. About a third bring text that is new."""
    chance = random.Random(seed)
    for day in range(days):
        left = count // days + (day < count % days)
        at = start + timedelta(days=day, minutes=chance.randrange(30))
        step = min(20, 50_000 / max(left, 1))
        while left:
            length = min(left, max(1, round(chance.uniform(10, 150) * 60 / step)))
            pursuit = chance.choices(list(PURSUITS), weights=range(len(PURSUITS), 0, -1))[0]
            for view in _sitting(chance, pursuit, length):
                at += timedelta(seconds=step * chance.uniform(0.1, 1.9))
                yield {"at": at.isoformat(timespec="milliseconds"), **view}
            left -= length
            at += timedelta(minutes=chance.choice([0, 2, 8, 15, 40]))


def _sitting(chance, pursuit, length):
    view = None
    for _ in range(length):
        if view is None or chance.random() < 0.08:
            app, site = chance.choice(PURSUITS[pursuit])
            part = chance.choice(_PARTS)
            title = _person(chance, pursuit) if app == "Signal" else f"{pursuit} {part} - {app}"
            view = {"app": app, "title": title}
            if site:
                view["url"] = f"https://{site}/{pursuit.lower().replace(' ', '-')}/{part}"
        if chance.random() < 0.33:
            words = {"pursuit": pursuit, "thing": chance.choice(_THINGS), "number": chance.randrange(1, 400)}
            lines = (
                each.format(person=_person(chance, pursuit), **words) for each in chance.sample(_SAYINGS, 2)
            )
            view = view | {"text": "\n".join(["File Edit View Help", *lines])}
        yield view


def _person(chance, pursuit):
    return PEOPLE[(list(PURSUITS).index(pursuit) + chance.choice([0, 0, 0, 1])) % len(PEOPLE)]


def write_frames(folder, frames):
    """A JSON Lines file for each day, added to if it is there. Returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for day, of_day in groupby(frames, key=lambda frame: frame["at"][:10]):
        with (folder / f"{day}.jsonl").open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(frame) + "\n" for frame in of_day)
    return folder

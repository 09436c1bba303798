"""The commands that should answer at once, on the demo's home, against `python -c "import dagster"`."""

import json
import sys

from resources.home import Home
from tests.support.side_by_side import COS, command, in_turns, time_rows


def rows(folder):
    home = Home(folder / "home")
    command(COS, "demo", "--keep", home.root)()
    item = json.loads(home.latest().read_text())["items"][0]["id"]
    asked = {
        "--help": (),
        "why": (item,),
        "done": (item,),
        "undo": (item,),  # so that `done` has work to do in every round
        "search": ("visa",),
        "inbox": (),
    }
    works = [command(COS, name, *words, COS_HOME=home.root) for name, words in asked.items()]
    peer, *costs = in_turns(command(sys.executable, "-c", "import dagster"), *works, rounds=7)
    for name, cost in zip(asked, costs, strict=True):
        if name != "undo":
            yield from time_rows(f"`cos {name}`", peer, cost, target=0.25)

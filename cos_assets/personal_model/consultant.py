"""The child that talks to the model server for a build. It can reach that port and no other."""

from pathlib import Path

from resources.home import Home
from resources.personal_model.consulting import Consulted, consult
from resources.processes import serve
from rules.personal_model.delta import Delta
from rules.records.base import Instant, Record
from rules.records.settings import Settings


class Request(Record):
    root: Path
    settings: Settings
    at: Instant
    windows: tuple[Delta, ...]


def answer(request: Request) -> Consulted:
    return consult(Home(request.root), request.settings, request.windows, request.at)


if __name__ == "__main__":
    serve(Request, answer)

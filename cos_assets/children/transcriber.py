"""Transcribes one memo. A decoder reads its bytes, so this process has no network and can open no secret."""

import os
from pathlib import Path

from resources.processes import serve
from rules.records.base import Record
from rules.records.settings import Voice, Work
from rules.voice.memo import Transcript


class Hearing(Record):
    path: str  # in hex, since a name need not be valid text
    model: Path
    voice: Voice
    work: Work
    longest: float | None = None  # seconds of audio


def transcribe(hearing: Hearing) -> Transcript:
    os.nice(10)
    os.environ.update(HF_HUB_OFFLINE="1", ORT_DISABLE_TELEMETRY="1")
    from resources.voice.hearing import hear

    path = Path(os.fsdecode(bytes.fromhex(hearing.path)))
    return hear(path, hearing.model, hearing.voice, hearing.work, hearing.longest)


if __name__ == "__main__":
    serve(Hearing, transcribe)

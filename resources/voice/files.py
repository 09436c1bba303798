"""The memos on the disk, and the transcripts of those that are audio."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from resources.file_source import listed
from resources.files import file_sha256, typed_path, write_atomically
from resources.home import Home
from rules.records.settings import Settings
from rules.voice.memo import VOICE, Transcript

TEXT = (".txt", ".md")
AUDIO = (".m4a", ".mp3", ".ogg", ".wav", ".opus", ".oga", ".flac", ".aac", ".webm", ".amr", ".caf", ".3gp")
MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class Audio:
    path: Path
    digest: str
    size: int


def has_posted_memos(home: Home) -> bool:
    return home.drop(VOICE).is_dir()


def stored_transcript(home: Home, digest: str) -> Transcript | None:
    """One that is damaged counts as none, and is made again."""
    try:
        return Transcript.model_validate_json(home.transcript(digest).read_bytes())
    except (OSError, ValidationError):
        return None


def is_waiting(transcript: Transcript | None) -> bool:
    return transcript is None or 0 < transcript.attempts < MOST_ATTEMPTS


def waiting_audio(home: Home, settings: Settings, *, failed_too: bool = False) -> list[Audio]:
    """Smallest first, so that an hour's walk can't hold up a ten-second reminder."""
    waiting = {
        audio.digest: audio
        for audio in _audio(home, settings)
        if is_waiting(known := stored_transcript(home, audio.digest))
        or (failed_too and known and known.fault)
    }
    return sorted(waiting.values(), key=lambda audio: audio.size)


def _audio(home: Home, settings: Settings) -> Iterator[Audio]:
    """A sensor asks twice a minute, so a file is hashed again only when it has changed."""
    before: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        before = dict(json.loads(home.audio_digests.read_bytes()))
    digests = {}
    folders = [typed_path(source.path) for source in settings.sources.values() if source.kind == VOICE]
    for path in (path for folder in (*folders, home.drop(VOICE)) for path in _readable(folder)):
        with suppress(OSError):  # the brief names a file that can't be opened
            if path.suffix.lower() in AUDIO:
                status = path.stat()
                mark = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                digests[mark] = before.get(mark) or file_sha256(path)
                yield Audio(path, digests[mark], status.st_size)
    if digests != before:
        with suppress(OSError):
            write_atomically(home.audio_digests, json.dumps(digests))


def _readable(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from listed(folder)

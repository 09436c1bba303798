"""Transcribing the audio that waits. It has a lock of its own, and never takes the run lock."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from filelock import FileLock, Timeout

from cos_assets.children.transcriber import Hearing
from cos_assets.privileges import confinement_of
from resources.files import file_sha256, write_atomically
from resources.home import Home
from resources.processes import Failure, ask_child
from resources.voice.files import Audio, stored_transcript, waiting_audio
from resources.voice.model import hindrance, model_folder
from rules.errors import CosError
from rules.records.run import Stage
from rules.records.settings import Settings
from rules.voice.memo import TRANSCRIPTION_JOB, Transcript

_CHILD = "cos_assets.children.transcriber"
_MOST_SECONDS = 6 * 3600  # for one memo
_AUDIO_A_SECOND = 3  # the longest audio that is worth starting, for each second of a budget


def transcribe_waiting(
    home: Home, settings: Settings, seconds: float | None = None, *, failed_too: bool = False
) -> Iterator[tuple[Audio, Transcript]]:
    """What does not fit into `seconds` goes on waiting. Raises CosError if none can be transcribed."""
    if seconds == 0 or not waiting_audio(home, settings, failed_too=failed_too):
        return
    if cause := hindrance(home, settings.voice):
        raise CosError(f"No audio can be transcribed: {cause}", "cannot_transcribe")
    ends_by = None if seconds is None else time.monotonic() + seconds
    try:
        with FileLock(home.lock(TRANSCRIPTION_JOB), timeout=0, mode=0o600):
            for audio in waiting_audio(home, settings, failed_too=failed_too):
                left = None if ends_by is None else ends_by - time.monotonic()
                if left is not None and left <= 0:
                    return
                if transcript := _transcribed(home, settings, audio, left):
                    yield audio, transcript
    except Timeout:
        raise CosError("Another transcription is under way. Let it finish.", "transcribing") from None


def transcribe_quietly(home: Home, settings: Settings, seconds: float | None = None) -> int:
    """Returns how many were done. Nothing here may stop a brief, which itself tells of what still waits."""
    done = 0
    with suppress(CosError, OSError):
        for _, transcript in transcribe_waiting(home, settings, seconds):
            done += not transcript.fault
    return done


def _transcribed(home: Home, settings: Settings, audio: Audio, budget: float | None) -> Transcript | None:
    hearing = Hearing(
        path=os.fsencode(audio.path).hex(),
        model=model_folder(home, settings.voice),
        voice=settings.voice,
        work=settings.work,
        longest=None if budget is None else budget * _AUDIO_A_SECOND,
    )
    confinement = confinement_of(Stage.RULES, home, settings, {})
    heard = ask_child(_CHILD, hearing, Transcript, budget or _MOST_SECONDS, confinement=confinement)
    if not audio.path.is_file() or file_sha256(audio.path) != audio.digest:
        return None  # it was still being written
    if isinstance(heard, Failure):
        if heard.code == "timed_out" and budget is not None:
            return None
        before = stored_transcript(home, audio.digest)
        fault = f"transcribing it failed ({heard.cause}). To try again, run: cos voice transcribe"
        heard = Transcript(fault=fault, attempts=(before.attempts if before else 0) + 1)
    write_atomically(home.transcript(audio.digest), heard.model_dump_json())
    return heard

"""Noticing audio that has finished arriving."""

import dagster as dg

from resources.config import load_config
from resources.home import Home
from resources.recent_runs import is_locked
from resources.voice.files import stored_transcript, waiting_audio
from resources.voice.model import hindrance
from rules.records.base import sha256
from rules.voice.memo import TRANSCRIPTION_JOB


def new_memos_sensor(home: Home, seconds: int = 30) -> dg.SensorDefinition:
    @dg.sensor(
        description="Starts a transcription once a memo has stayed the same between two looks.",
        job_name=TRANSCRIPTION_JOB,
        minimum_interval_seconds=seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def new_memos(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        settings = load_config(home).settings
        waiting = {audio.digest for audio in waiting_audio(home, settings)}
        complete = sorted(waiting.intersection((context.cursor or "").split()))
        context.update_cursor(" ".join(sorted(waiting)) or "none")
        if not complete:
            return dg.SkipReason("No complete memo is waiting.")
        if cause := hindrance(home, settings.voice):
            return dg.SkipReason(f"Memos are waiting: {cause}")
        if is_locked(home, TRANSCRIPTION_JOB):
            return dg.SkipReason("A transcription is under way.")
        tries = [
            (each, known.attempts if (known := stored_transcript(home, each)) else 0) for each in complete
        ]
        return dg.RunRequest(f"{TRANSCRIPTION_JOB} {sha256(repr(tries))[:16]}")

    return new_memos

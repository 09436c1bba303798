"""The job that transcribes waiting memos."""

import dagster as dg

from cos_assets.transcription import transcribe_quietly
from resources.config import load_config
from resources.home import Home
from rules.voice.memo import TRANSCRIPTION_JOB


def transcription_job(home: Home) -> dg.JobDefinition:
    @dg.op(description="Transcribe every memo that waits. The next brief reads the transcripts.")
    def transcribe_memos(context: dg.OpExecutionContext) -> None:
        # Only a count: Dagster is shown neither a memo's words nor its name.
        context.log.info("Transcribed: %d", transcribe_quietly(home, load_config(home).settings))

    @dg.job(name=TRANSCRIPTION_JOB, executor_def=dg.in_process_executor)
    def job() -> None:
        transcribe_memos()

    return job

"""Reads text memos, and the transcripts of audio. It transcribes nothing, since it holds the run lock."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from resources.file_source import FileSource, NotYet
from resources.language_packs import date_reader
from resources.memory.keeper import fact_words
from resources.sources import Assignment, Cursor, Intake
from resources.voice.files import AUDIO, TEXT, has_posted_memos, is_waiting, stored_transcript
from resources.voice.model import hindrance
from resources.voice.text import MOST_BYTES, read_text
from rules.errors import CosError
from rules.plain_text import counted, one_line
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome, SourceReport
from rules.retries import FILE_WAITING
from rules.voice.judge import MemoJudge
from rules.voice.memo import VOICE, Memo, MemoEnvelope, Transcript
from rules.voice.recording import recorded
from rules.voice.screening import is_work_talk, without_spoken_secrets

_SAID = "said"  # in the cursor: for each file, a hash of each passage that it last held


class MemoReader(FileSource):
    suffixes = (*AUDIO, *TEXT)
    what = "a memo"

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._judge = MemoJudge(assignment.settings, date_reader(), fact_words())
        self._said: dict[str, list[str]] = {}
        self._waiting = 0

    def name_of(self, path: Path) -> str:
        name = one_line(path.name, 80)
        return f"(withheld){path.suffix}" if self._is_work(path) else without_spoken_secrets(name)

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        self._said = dict((cursor or {}).get(_SAID, {}))
        report, position = super().collect(cursor, intake)
        if position is not None:
            position[_SAID] = {key: said for key, said in self._said.items() if key in position}
        problems = tuple(self._counted(each) for each in report.problems)
        return report.model_copy(update={"problems": problems}), position

    def envelopes(self, path: Path, digest: str) -> Iterator[MemoEnvelope | Outcome]:
        if self._is_work(path):
            yield Outcome.WORK
            return
        transcript = self._heard(digest) if path.suffix.lower() in AUDIO else self._typed(path)
        job, saved = self.job, datetime.fromtimestamp(path.stat().st_mtime, UTC)
        moment, dated_by = recorded(
            path.stem, transcript.recorded_at, saved, job.at, job.settings, date_reader()
        )
        key = sha256(os.fsencode(path))[:16]
        transcript = self._with_repeats(transcript, key)
        memo_id = sha256(digest + self.reading()) if self.reading() else digest
        envelope = MemoEnvelope(
            source_id=f"{VOICE}:{memo_id[:24]}",
            provider=VOICE,
            source_time=moment,
            content=Memo(
                name=self.name_of(path), recorded_at=moment, dated_by=dated_by, transcript=transcript
            ),
            **job.provenance(digest),
        )
        if transcript.passages:
            self.questions += self._judge.questions(envelope)
            yield envelope
        elif transcript.work_passages:
            yield Outcome.WORK
        self.warnings += self._unread(envelope)
        self._said[key] = [_mark(each.text) for each in transcript.passages]

    def _typed(self, path: Path) -> Transcript:
        with path.open("rb") as file:
            return read_text(file.read(MOST_BYTES + 1), self.job.settings.work)

    def _heard(self, digest: str) -> Transcript:
        home, settings = self.job.home, self.job.settings
        transcript = stored_transcript(home, digest)
        if transcript is None or is_waiting(transcript):
            self._waiting += 1
            raise NotYet(hindrance(home, settings.voice) or "to do it now, run: cos voice transcribe")
        if transcript.fault:
            raise CosError(transcript.fault, "memo_not_transcribed")
        # A work term may be newer than the transcript.
        kept = tuple(each for each in transcript.passages if not is_work_talk(each.text, settings.work))
        left_out = transcript.work_passages + len(transcript.passages) - len(kept)
        return transcript.model_copy(update={"passages": kept, "work_passages": left_out})

    def _with_repeats(self, transcript: Transcript, key: str) -> Transcript:
        """A note that grows must not raise its old lines again, with "tomorrow" moved to another day."""
        said = set(self._said.get(key, ()))
        marked = (
            each.model_copy(update={"repeated": _mark(each.text) in said}) for each in transcript.passages
        )
        return transcript.model_copy(update={"passages": tuple(marked)})

    def _unread(self, envelope: MemoEnvelope) -> Iterator[Notice]:
        memo = envelope.content
        if memo.transcript.seconds is not None and not (
            memo.transcript.passages or memo.transcript.work_passages
        ):
            yield Notice(
                code="memo_silent", text=f'No speech was heard in "{memo.name}". Listen to it yourself.'
            )
        elif self._judge.seems_foreign(envelope):
            text = (
                f'"{memo.name}" does not seem to be in English, so no task was looked for in it. '
                f"To read it, run: cos voice show {envelope.memo_id}"
            )
            yield Notice(code="memo_language", text=text)

    def _counted(self, problem: Notice) -> Notice:
        if problem.code != FILE_WAITING:
            return problem
        text = f"Not transcribed yet: {counted(self._waiting, 'voice memo')}. Nothing is lost; {problem.text}"
        return Notice(code=problem.code, text=text)

    def _is_work(self, path: Path) -> bool:
        return is_work_talk(path.stem.replace("_", " "), self.job.settings.work)


class PostedMemoReader(MemoReader):
    """The drop endpoint's folder. It is not there until the first memo is posted."""

    _day = ""

    def take(self, path: Path, known: list[object] | None, intake: Intake) -> list[object]:
        self._day = path.name[:8] if path.suffix in TEXT else ""
        return super().take(path, known, intake)

    def reading(self) -> str:
        """The same words, posted on another day, are another memo."""
        return self._day

    def places(self) -> list[Path]:
        return [self.job.home.drop(VOICE)]

    def probe(self) -> SourceReport:
        if has_posted_memos(self.job.home):
            return super().probe()
        return SourceReport(source=self.job.name, probe="no memo has been posted")

    def name_of(self, path: Path) -> str:
        return f"posted-{path.stem.rpartition('-')[2][:6]}{path.suffix}"


def _mark(text: str) -> str:
    return sha256(text.casefold().rstrip(" .,"))[:8]

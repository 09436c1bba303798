"""Memos, spoken or typed. Their tasks become items, and their facts go to memory."""

from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from cos_assets.domains.declaration import Domain
from resources.home import Home
from rules.email.boundary import mentions_work
from rules.email.redaction import first_secret_among
from rules.records.settings import Settings
from rules.voice import memo
from rules.voice.memo import MemoEnvelope

if TYPE_CHECKING:
    from rules.voice.judge import MemoJudge


def memo_judge(settings: Settings) -> "MemoJudge":
    """Imported late, since its patterns take a moment to compile."""
    from resources.language_packs import date_reader
    from resources.memory.keeper import fact_words
    from rules.voice.judge import MemoJudge

    return MemoJudge(settings, date_reader(), fact_words())


def _texts(envelope: MemoEnvelope) -> Iterable[str]:
    """One at a time, as they were screened: two innocent neighbours may look like a label and its code."""
    return (passage.text for passage in envelope.content.transcript.passages)


def _work_breach(envelope: MemoEnvelope, settings: Settings) -> str | None:
    return (
        "it uses a work term"
        if any(mentions_work(text, settings.work) for text in _texts(envelope))
        else None
    )


def _secret_breach(envelope: MemoEnvelope) -> str | None:
    kind = first_secret_among(_texts(envelope))
    return f"its transcript holds {kind}" if kind else None


def _posted(home: Home) -> Path:
    return home.drop(memo.VOICE)


VOICE = Domain(
    name=memo.VOICE,
    label="Voice",
    envelope=MemoEnvelope,
    readers={
        memo.VOICE: "resources.voice.reader:MemoReader",
        f"{memo.VOICE}.facts": "resources.voice.reader:PostedMemoReader",
    },
    load_judge=lambda settings, _pack: (memo_judge(settings), ()),
    further_findings=lambda envelope, settings, today: memo_judge(settings).findings(envelope, today),
    testimony=lambda envelope, settings: memo_judge(settings).testimony(envelope),
    work_breach=_work_breach,
    secret_breach=_secret_breach,
    max_source_age=timedelta(hours=26),
    unchanged="Voice memos: nothing requiring action changed.",
    blast_radius="Reads the memo folders and never changes them. Writes only inside the data home.",
    searchable=lambda _envelope: True,
    has_own_records=lambda home: _posted(home).is_dir(),
    is_expected=lambda settings: settings.phone.drop,
    jobs=("cos_assets.transcription_job:transcription_job",),
    sensors=("sensors.memos:new_memos_sensor",),
)

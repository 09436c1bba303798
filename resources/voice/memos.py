"""The memos that runs have read."""

from collections.abc import Iterator
from contextlib import suppress

from resources import layout
from resources.artefacts import Chain, DamagedArtefact
from resources.home import Home
from rules.email.boundary import mentions_work
from rules.errors import InputError
from rules.memory.fact import typed_id
from rules.plain_text import one_line
from rules.records.run import Stage, chain_name
from rules.records.settings import Work
from rules.voice.memo import VOICE, MemoEnvelope


def read_memos(home: Home, work: Work) -> list[MemoEnvelope]:
    """Newest first. One that holds a work term which was added later is left out."""
    memos = {each.source_id: each for each in _stored(home) if not mentions_work(each.quotable(), work)}
    return sorted(memos.values(), key=lambda each: each.content.recorded_at, reverse=True)


def find_memo(home: Home, work: Work, typed: str) -> MemoEnvelope:
    """By its id or its file's name."""
    wanted = typed_id(typed).removeprefix(f"{VOICE}:")[:8]
    for memo in read_memos(home, work):
        if wanted == memo.memo_id or typed in (memo.content.name, memo.content.name.rpartition(".")[0]):
            return memo
    raise InputError(f'No memo that a run has read is called "{one_line(typed, 60)}". See: cos voice list')


def _stored(home: Home) -> Iterator[MemoEnvelope]:
    for artefact in Chain(home, chain_name(Stage.SOURCE, VOICE)).newest_first():
        with suppress(DamagedArtefact):
            yield from artefact.records(layout.ENVELOPES, MemoEnvelope)

"""Search by meaning: filling the vectors in, and fusing their ranking with that of the words."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from resources.models.embeddings import Embedder, Spent
from resources.search.store import MEANING, POINT, Document, Hit, Store
from resources.search.vectors import VectorStore
from rules.email.boundary import mentions_work
from rules.enrichment.model_input import ADDRESS
from rules.errors import CosError
from rules.memory.understanding import without_secrets
from rules.plain_text import one_line
from rules.records.settings import Settings

_QUERY_SECONDS = 2
_WORDS, _STRIDE, _MOST_PASSAGES = 50, 40, 5  # the embedded model reads 96 tokens
_LONGEST_PASSAGE = 400  # characters
_BATCH = 8  # documents
_RANK_OFFSET = 60  # the usual constant of reciprocal rank fusion
_POINT_WEIGHT = 0.45  # a source comes before what was made of it
_UNRELATED = (
    "The glacier retreated by a mile over the century.",
    "Whisk the eggs before adding the flour.",
    "Our invoice for March is attached.",
    "He scored twice in the second half.",
    "The compiler rejects an unused variable.",
    "Can you feed the cat on Sunday?",
)


class Filled(NamedTuple):
    done: int
    waiting: int


def fill_in(database: sqlite3.Connection, embedder: Embedder, settings: Settings) -> Filled:
    """For `model.seconds` at most. The index is locked only to store a batch, so no search waits for this."""
    vectors, seconds = VectorStore(database), settings.model.seconds
    store, deadline = vectors.store, time.monotonic() + seconds
    database.execute("PRAGMA secure_delete = ON")
    if store.mark(MEANING) != embedder.name:
        try:
            unrelated = embedder.vectors(_UNRELATED, seconds)
        except Spent:
            return Filled(0, len(vectors.waiting()))
        with _writing(database):
            vectors.start_afresh(embedder.name, unrelated)
    waiting, done, seen = vectors.waiting(), 0, 0
    while seen < len(waiting) and time.monotonic() < deadline:
        documents = filter(None, map(store.document, waiting[seen : seen + _BATCH]))
        batch = [(each, _passages(_readable_by(embedder, store, each, settings))) for each in documents]
        if texts := [text for _, passages in batch for text in passages]:
            try:
                made = iter(embedder.vectors(texts, seconds))
            except Spent:
                break
            with _writing(database):
                for document, passages in batch:
                    vectors.put(document, list(zip(passages, islice(made, len(passages)), strict=True)))
        seen, done = seen + _BATCH, done + sum(bool(passages) for _, passages in batch)
    return Filled(done, len(waiting[seen:]))


def near_in_meaning(
    database: sqlite3.Connection,
    embedder: Embedder,
    settings: Settings,
    query: str,
    limit: int,
    hidden: Collection[str],
) -> list[Hit]:
    vectors = VectorStore(database)
    if vectors.store.mark(MEANING) != embedder.name:
        raise CosError("The embedding model has changed. Run: cos model build")
    if mentions_work(query, settings.work):
        return []
    asked = one_line(ADDRESS.sub("[address]", without_secrets(query)), _LONGEST_PASSAGE)
    [vector] = embedder.vectors([asked], _QUERY_SECONDS)
    database.execute("BEGIN")  # only now, so that a slow server holds up no writer
    found = [(vectors.store.document(key), text) for key, text in vectors.nearest(vector, limit, hidden)]
    return [each.hit(passage, 0) for each, passage in found if each]


def fused(by_words: Sequence[Hit], by_meaning: Sequence[Hit], *, has_every_word: bool) -> list[Hit]:
    """What has every word is never put below what has none, and what has only some counts for half."""
    scores = defaultdict[str, float](float)
    for hits, weight in ((by_words, 1 if has_every_word else 0.5), (by_meaning, 1)):
        for rank, hit in enumerate(hits):
            scores[hit.id] += weight / (_RANK_OFFSET + rank) * (_POINT_WEIGHT if hit.kind == POINT else 1)
    for hit in by_words if has_every_word else ():
        scores[hit.id] += 1
    every = {hit.id: hit for hit in (*by_meaning, *by_words)}
    return [every[key]._replace(score=scores[key]) for key in sorted(scores, key=lambda key: -scores[key])]


def _readable_by(embedder: Embedder, store: Store, document: Document, settings: Settings) -> str:
    """A server is shown no more than it is for its other tasks."""
    if not embedder.is_server:
        return document.text
    if (mail := store.for_a_server(document.id)) is not None:
        return mail
    from resources.personal_model.feeds import lexicon

    hidden = settings.assistant.hidden_domains
    is_open = store.document(document.id, hidden) and lexicon().domain(document.text) not in hidden
    return ADDRESS.sub("[address]", document.text) if is_open and settings.model.sees_more_than_mail else ""


def _passages(text: str) -> list[str]:
    words = text.split(maxsplit=_STRIDE * _MOST_PASSAGES + _WORDS)
    starts = range(0, max(len(words) - (_WORDS - _STRIDE), bool(words)), _STRIDE)[:_MOST_PASSAGES]
    return [" ".join(words[start : start + _WORDS])[:_LONGEST_PASSAGE] for start in starts]


@contextmanager
def _writing(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield

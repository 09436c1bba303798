"""Writing what the readers meet into a source artefact, each record once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from resources import layout
from resources.files import BUFFER_BYTES
from resources.seen_index import SeenIndex, keys_of
from resources.sources import EnvelopeLine
from rules.records.base import line_of, sha256
from rules.records.coverage import Outcome, Sighting
from rules.records.envelope import Envelope


class Collection:
    """One run's envelopes and sightings, streamed to disk."""

    def __init__(self, index: SeenIndex, envelopes: TextIO, sightings: TextIO) -> None:
        self._index, self._envelopes, self._sightings = index, envelopes, sightings
        self._this_run: dict[str, int] = {}

    def has_seen(self, key: str, rank: int = 0) -> bool:
        if self._this_run.get(key, -1) >= rank:
            return True
        earlier = self._index.rank(key)
        return earlier is not None and earlier >= rank

    def add(self, sighting: Sighting, envelope: Envelope | EnvelopeLine | None = None) -> None:
        if envelope:
            line = envelope.line if isinstance(envelope, EnvelopeLine) else line_of(envelope)
            self._envelopes.write(line.decode())
        self._sightings.write(line_of(sighting).decode())
        for key in keys_of(sighting):
            self._this_run[key] = max(sighting.rank, self._this_run.get(key, 0))


@contextmanager
def collection(index: SeenIndex, folder: Path) -> Iterator[Collection]:
    with (
        (folder / layout.ENVELOPES).open("w", BUFFER_BYTES, "utf-8") as envelopes,
        (folder / layout.SIGHTINGS).open("w", BUFFER_BYTES, "utf-8") as sightings,
    ):
        yield Collection(index, envelopes, sightings)


class SourceIntake:
    """The `Intake` of one source. Locators are its own; records are recognised across sources."""

    def __init__(self, collected: Collection, scope: str) -> None:
        self._collected, self._scope = collected, scope
        self.counts: Counter[str] = Counter()

    def located(self, locators: Iterable[str]) -> set[str]:
        return {locator for locator in locators if self._collected.has_seen(f"at {self._place(locator)}")}

    def recognises(self, fingerprint: str, rank: int) -> bool:
        return self._collected.has_seen(f"like {fingerprint}", rank)

    def knows(self, party: str) -> bool:
        return self._collected.has_seen(f"party {_short_hash(party)}")

    def store(
        self,
        envelope: Envelope | EnvelopeLine,
        locator: str,
        fingerprint: str,
        rank: int,
        parties: Iterable[str] = (),
    ) -> None:
        known = self._collected.has_seen(f"id {envelope.source_id}", rank)
        sighting = Sighting(
            locator=self._place(locator),
            fingerprint=fingerprint,
            outcome=Outcome.DUPLICATE if known else Outcome.STORED,
            rank=rank,
            source_id=envelope.source_id,
            parties=tuple(_short_hash(party) for party in parties if not self.knows(party)),
        )
        self._collected.add(sighting, None if known else envelope)
        self.counts[sighting.outcome] += 1

    def pass_over(self, outcome: Outcome, locator: str, fingerprint: str, rank: int) -> None:
        self._collected.add(
            Sighting(locator=self._place(locator), fingerprint=fingerprint, outcome=outcome, rank=rank)
        )
        self.counts[outcome] += 1

    def _place(self, locator: str) -> str:
        # Hashed, because the name of a file of work mail may be its subject.
        return _short_hash(f"{self._scope}\n{locator}")


@lru_cache(maxsize=16384)  # a place is asked about before and after it is read, and a sender writes often
def _short_hash(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace"))[:24]

"""Which keys stand for one thing. Two addresses are one person only if the operator has said so."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rules.email.sender import registered_domain
from rules.memory.fact import short_id, typed_id
from rules.personal_model.delta import YOU, Delta, Entity
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import Kind


@lru_cache(maxsize=200_000)
def element_id(level: str, seed: str) -> str:
    return short_id(level[0], f"{level} {seed}", 8)


def point_id(key: str) -> str:
    return element_id("point", key)


def is_point_id(element: str) -> bool:
    return element.startswith("p")


YOUR_ID = point_id(YOU.key)


class Identities:
    def __init__(self, deltas: Sequence[Delta], merges: Mapping[str, str], lexicon: Lexicon) -> None:
        self._into: dict[str, str] = {}
        self._lexicon = lexicon
        entities = sorted({end for each in deltas for c in each.claims for end in (c.subject, c.object)})
        carded = {key for delta in deltas for key in delta.same}
        for delta in deltas:
            for key in delta.same[1:]:
                self._join(point_id(key), point_id(delta.same[0]))
        for merged, kept in merges.items():
            self._join(merged, typed_id(kept))
        self._join_desks(entities, carded)
        for kind in (Kind.PERSON, Kind.ORGANISATION):
            self._join_names([each for each in entities if each.kind is kind], kind)

    def of(self, element: str) -> str:
        while element in self._into:
            element = self._into[element]
        return element

    def aliases(self) -> dict[str, list[str]]:
        merged = defaultdict(list)
        for alias in sorted(self._into):
            merged[self.of(alias)].append(alias)
        return merged

    def _join(self, merged: str, kept: str) -> None:
        merged, kept = self.of(merged), self.of(kept)
        if merged not in (kept, YOUR_ID):
            self._into[merged] = kept

    def _join_desks(self, entities: Sequence[Entity], carded: set[str]) -> None:
        """An address that was written to, and never spoke as a person, is its organisation's desk."""
        organisations = {each.key for each in entities if each.kind is Kind.ORGANISATION}
        named = carded | {each.key for each in entities if "@" not in each.name}
        for each in entities:
            if each.key.startswith("address:") and each.key not in named:
                key = f"domain:{registered_domain(each.key.rpartition('@')[2])}"
                if key in organisations:
                    self._join(point_id(each.key), point_id(key))

    def _join_names(self, entities: Sequence[Entity], kind: Kind) -> None:
        """A bare name joins the one thing that bears it. With two candidates, it stays apart."""
        bearers: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        names = [(self._lexicon.bare_name(each.name), each) for each in entities if "@" not in each.name]
        for name, each in sorted(names, key=lambda pair: (pair[1].key.startswith(kind), -len(pair[0]))):
            own = point_id(each.key)
            if each.key.startswith(kind) and len(bearers[name]) == 1 and self.of(own) == own:
                self._join(own, *bearers[name])
            for short in (name, name[:1]) if kind is Kind.PERSON else (name,):
                bearers[short].add(self.of(own))

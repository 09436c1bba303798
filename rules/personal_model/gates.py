"""What a claim must pass, whether the rules or a language model made it."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rules.email.boundary import is_operator, is_work, mentions_work
from rules.email.redaction import first_secret
from rules.personal_model.delta import Claim, Delta, Entity, Gate, Window, words_of
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import RELATIONS, Kind, Predicate
from rules.records.settings import Settings

LEAST_CONFIDENCE = 0.6


class Gates:
    def __init__(self, settings: Settings, lexicon: Lexicon) -> None:
        self._settings, self._lexicon = settings, lexicon
        self._is_private = lru_cache(maxsize=50_000)(self._holds_private)

    def delta(self, window: Window, claims: Iterable[Claim]) -> Delta:
        judged = [(claim, self.fault(claim, window)) for claim in dict.fromkeys(claims)]
        return Delta(
            window=window.id,
            feed=window.feed,
            source_id=window.source_id,
            at=window.at,
            claims=tuple(claim for claim, fault in judged if fault is None),
            rejected=Counter(fault for _, fault in judged if fault),
            askable=tuple(line for line in window.askable if not self._is_private(line)),
            domain=window.domain,
            past=window.past,
            same=window.same,
        )

    def fault(self, claim: Claim, window: Window) -> Gate | None:
        ends = (claim.subject, claim.object)
        if not self._is_in_vocabulary(claim):
            return Gate.VOCABULARY
        if not LEAST_CONFIDENCE <= claim.confidence <= 1:
            return Gate.CONFIDENCE
        if not claim.quote.strip() or claim.quote not in window.lines:
            return Gate.EVIDENCE
        if claim.subject.key == claim.object.key or not all(self._is_known(e, claim, window) for e in ends):
            return Gate.IDENTITY
        if self.crosses_work(claim) or any(map(self._is_private, (claim.quote, *(e.name for e in ends)))):
            return Gate.PRIVACY
        return None

    def crosses_work(self, claim: Claim) -> bool:
        work = self._settings.work
        for entity in (claim.subject, claim.object):
            space, _, value = entity.key.partition(":")
            if space in ("address", "domain") and is_work(value, work):
                return True
        text = f"{claim.subject.name}\n{claim.object.name}\n{claim.quote}"
        return bool(work.terms) and mentions_work(text, work)

    def _is_in_vocabulary(self, claim: Claim) -> bool:
        relation = RELATIONS.get(claim.predicate)
        has_role = claim.role in self._lexicon.roles
        return (
            relation is not None
            and claim.subject.kind in relation.subjects
            and claim.object.kind in relation.objects
            and (has_role if claim.predicate == Predicate.RELATED_TO else not claim.role)
        )

    def _is_known(self, entity: Entity, claim: Claim, window: Window) -> bool:
        """The window's headers vouch for it, or the quote names it. The operator is never a third party."""
        space, _, value = entity.key.partition(":")
        if space == "address" and is_operator(value, self._settings):
            return False
        if entity.kind is Kind.SELF or entity.key in window.parties:
            return True
        named = f" {' '.join(words_of(entity.name))} " in f" {' '.join(words_of(claim.quote))} "
        return named and space not in ("address", "domain", "fact") and self._lexicon.is_name(entity.name)

    def _holds_private(self, text: str) -> bool:
        return mentions_work(text, self._settings.work) or first_secret(text) not in (None, "a link")

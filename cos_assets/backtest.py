"""Judging the stored envelopes twice, by two rule packs, and keeping where they disagree."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cos_assets.domains.declaration import Domain, Judge
from resources import layout
from resources.artefacts import Chain
from resources.home import Home
from rules.records.finding import Finding
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings


class Change(NamedTuple):
    before: Finding
    after: Finding

    @property
    def sort(self) -> str:
        if self.before.visibility is self.after.visibility:
            return "changed"
        return "raised" if self.after.visibility > self.before.visibility else "lowered"


@dataclass
class Backtest:
    judged: int = 0
    withheld: int = 0  # of those judged, how many have no stored text
    damaged: int = 0  # source artefacts that could not be read
    changes: list[Change] = field(default_factory=list)  # newest first


def compare(home: Home, settings: Settings, domain: Domain, present: Judge, proposed: Judge) -> Backtest:
    """Live and historical mail alike, each message once and as of its own day. It writes nothing."""
    result, seen = Backtest(), set()
    chains = [Chain(home, chain_name(Stage.SOURCE, domain.name, history=past)) for past in (False, True)]
    for source in (source for chain in chains for source in chain.newest_first()):
        if source.damage():
            result.damaged += 1
            continue
        for envelope in source.records(layout.ENVELOPES, domain.envelope):
            if envelope.source_id in seen or domain.work_breach(envelope, settings):
                continue
            seen.add(envelope.source_id)
            day = envelope.citation().dated.astimezone(settings.zone).date()
            before, after = present.judge(envelope, day), proposed.judge(envelope, day)
            result.judged += 1
            result.withheld += "identity" in envelope.sensitivity
            if _verdict(before) != _verdict(after):
                result.changes.append(Change(before, after))
    result.changes.sort(key=lambda change: change.after.source_citation.dated, reverse=True)
    return result


def _verdict(finding: Finding) -> tuple[object, ...]:
    return finding.visibility, finding.rule_id, finding.deadline, finding.amount

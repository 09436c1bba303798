"""Re-hashing what is stored: all of it for `cos verify`, and a moving part of it for each brief."""

from collections.abc import Iterator, Mapping
from itertools import islice, takewhile

from resources import layout
from resources.artefacts import MANIFEST, Artefact, Chain, DamagedArtefact, file_fault
from resources.evidence_index import evidence_ledger
from resources.home import Home
from resources.personal_model.sealed import broken_seals
from resources.publications import EXPORTED, receipts
from rules.items.evidence import Evidence
from rules.records.run import ArtefactRef, Breach, Receipt, Stage

_NEWEST = 6  # of each chain, checked by every brief
_OLDER = 12  # of each chain, in rotation


def audit(home: Home) -> list[Breach]:
    chains = {chain.name: list(chain.links) for chain in Chain.every(home)}
    listed = {ref for refs in chains.values() for ref in refs}
    breaches = [breach for refs in chains.values() for breach in _chain_faults(home, refs, listed)]
    for receipt in receipts(home):
        if receipt.artefact not in listed:
            breaches.append(_unlisted(receipt.artefact))
        breaches += _export_faults(home, receipt)
    return list(
        dict.fromkeys([*breaches, *_pointer_faults(home), *_evidence_faults(home), *broken_seals(home)])
    )


def spot_check(home: Home, audited: Mapping[str, int]) -> tuple[list[Breach], dict[str, int]]:
    """The newest artefacts and the next few older ones. Returns how far it got in each chain."""
    breaches: list[Breach] = []
    reached = {}
    for chain in Chain.every(home):
        newest = list(islice(chain.links.newest_first(), _NEWEST))[::-1]
        turn = _turn(chain, audited.get(chain.name, 0), newest[0].sequence) if newest else []
        reached[chain.name] = turn[-1].sequence if turn else 0
        breaches += filter(None, (Artefact(home, ref).damage() for ref in [*turn, *newest]))
    for receipt in islice(receipts(home).newest_first(), _NEWEST):
        breaches += _export_faults(home, receipt)
    return list(dict.fromkeys(breaches)), reached


def _turn(chain: Chain, done: int, newest: int) -> list[ArtefactRef]:
    """The next few after the sequence `done`, beginning again on reaching `newest`."""
    ahead = takewhile(lambda ref: ref.sequence < newest, chain.links.onwards(lambda ref: ref.sequence > done))
    turn = list(islice(ahead, _OLDER))
    behind = takewhile(lambda ref: ref.sequence <= min(done, newest - 1), chain.links)
    return [*turn, *islice(behind, _OLDER - len(turn))]


def _chain_faults(home: Home, refs: list[ArtefactRef], listed: set[ArtefactRef]) -> Iterator[Breach]:
    before: dict[str, ArtefactRef] = {}
    for ref in refs:
        artefact = Artefact(home, ref)
        try:
            manifest = artefact.manifest
        except DamagedArtefact as error:
            yield error.breach
        else:
            files = {
                name: digest for name, digest in manifest.outputs.items() if name not in artefact.deleted
            }
            yield from filter(None, (file_fault(home, artefact.folder / name, files[name]) for name in files))
            for path in artefact.folder.iterdir():
                if path.name not in (*files, MANIFEST) and not path.name.startswith("."):
                    yield Breach(subject=home.relative(path), reason="is not in its folder's manifest")
            if manifest.previous != before.get(ref.partition):
                yield Breach(subject=ref.path, reason="does not follow the artefact listed before it")
            yield from (_unlisted(each) for each in manifest.inputs if each not in listed)
        before[ref.partition] = ref


def _unlisted(ref: ArtefactRef) -> Breach:
    return Breach(subject=ref.path, reason=f"is missing from ledger/chains/{ref.chain}.jsonl")


def _export_faults(home: Home, receipt: Receipt) -> Iterator[Breach]:
    try:
        outputs = Artefact(home, receipt.artefact).manifest.outputs
    except DamagedArtefact as error:
        yield error.breach
        return
    for suffix, name in EXPORTED.items():
        path = home.exported_brief(receipt.run.at, receipt.publication_id, suffix)
        if fault := file_fault(home, path, outputs[name]):
            yield fault


def _pointer_faults(home: Home) -> Iterator[Breach]:
    """The latest files are those of the last receipt, or of a later brief whose run was cut short."""
    last = receipts(home).last()
    if last is None:
        return
    later = Chain(home, Stage.BRIEFS).after(last.artefact)
    manifests = [each.manifest for each in (Artefact(home, last.artefact), *later) if not each.damage()]
    for suffix, name in {**EXPORTED, "json": layout.PUBLICATION}.items():
        faults = [file_fault(home, home.latest(suffix), manifest.outputs[name]) for manifest in manifests]
        if faults and faults[0] and all(faults):
            yield faults[0]


def _evidence_faults(home: Home) -> Iterator[Breach]:
    ledger = evidence_ledger(home)
    held = set(ledger)
    for brief in Chain(home, Stage.BRIEFS).after(None):
        if not brief.damage() and not held.issuperset(brief.records(layout.EVIDENCE, Evidence)):
            yield Breach(subject=home.relative(ledger.path), reason="lacks evidence that a brief recorded")
            return

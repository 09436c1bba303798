import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.guards import Claim, citation_breaches, coverage_doubts, floor_breaches
from rules.records.base import Visibility
from rules.records.coverage import Proof, SourceReport, Tally

RANK = {"note": 0, "review": 1, "act": 2}
levels = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(Visibility))


def claims(by_id):
    return {name: Claim(name, level, "facts") for name, level in by_id.items()}


@given(levels, levels)
def test_exactly_what_was_dropped_lowered_or_invented_is_a_breach(recomputed, proposed):
    hidden = {name for name in recomputed if RANK.get(proposed.get(name), -1) < RANK[recomputed[name]]}
    assert {breach.subject for breach in floor_breaches(claims(recomputed), claims(proposed))} == hidden
    assert len(citation_breaches(claims(recomputed), claims(proposed))) == len(
        proposed.keys() - recomputed.keys()
    )


@pytest.mark.parametrize(
    ("second", "codes"), [([2, 1], []), ([1], ["coverage_mismatch"]), ([1, 3], ["coverage_mismatch"])]
)
def test_two_counts_must_name_the_same_messages(second, codes):
    proof = Proof(place="INBOX", first=Tally.of("one way", [1, 2]), second=Tally.of("another", second))
    report = SourceReport(source="personal", probe="reached", proofs=(proof,))
    assert [doubt.code for doubt in coverage_doubts(report)] == codes


def test_a_source_that_offers_no_proof_is_not_confirmed():
    assert [doubt.code for doubt in coverage_doubts(SourceReport(source="a", probe="reached"))] == [
        "coverage_unproven"
    ]

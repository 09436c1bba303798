"""What holds of the fold for any mail at all."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.items.fold import fold
from rules.items.matter import Matter
from rules.records.correction import Action, Correction
from rules.records.finding import Kind, Payment
from tests.support.desk import SETTINGS, moment, on
from tests.support.evidence import SORTS, piece

# Few issuers, sums and numbers, so that pieces keep bearing on each other.
_FACTS = st.fixed_dictionaries(
    {
        "sort": st.sampled_from([*SORTS, "bill", "receipt", "receipt"]),
        "day": st.integers(1, 40),
        "issuer": st.sampled_from([0, 0, 0, 1]),
        "due": st.sampled_from([None, 3, 10, 30]),
        "amount": st.sampled_from([None, 40, 84, 84]),
        "reference": st.sampled_from([None, None, 1, 2]),
        "answers": st.sampled_from([None, None, None, 0, 1, 2]),
        "forged": st.sampled_from([False] * 5 + [True]),
    }
)
MAIL = st.lists(_FACTS, min_size=4, max_size=14).map(
    lambda every: [piece(number, **facts) for number, facts in enumerate(every)]
)
thorough = settings(max_examples=100)


def folded(evidence, day=41, corrections=()):
    return fold(evidence, corrections, SETTINGS, moment(day))


def shape(items):
    return {
        (
            frozenset(each.item_id for each in item.evidence),
            item.state,
            item.visibility,
            item.due,
            item.amount,
        )
        for item in items
    }


@given(MAIL, st.randoms(use_true_random=False))
def test_the_order_of_recording_changes_no_item_and_an_id_once_given_still_finds_its_item(mail, random):
    shuffled = random.sample(mail, len(mail))
    late = [each.model_copy(update={"sequence": number}) for number, each in enumerate(shuffled)]
    assert shape(folded(late)) == shape(folded(mail))
    cited = {each.item_id for item in folded(late) for each in item.evidence}
    assert {item.id for item in folded(late[: len(late) // 2])} <= cited


@given(MAIL)
def test_an_item_keeps_its_id_as_newer_mail_arrives(mail):
    by_day = [each.model_copy(update={"sequence": each.dated.toordinal()}) for each in mail]
    early = [each for each in by_day if each.dated <= moment(20)]
    assert {item.id for item in folded(early)} <= {item.id for item in folded(by_day)}


@thorough
@given(MAIL)
def test_a_receipt_closes_one_item_at_most_and_only_with_proof(mail):
    paid = [item for item in folded(mail) if item.closed_by and item.closed_by.finding.payment]
    paid = [item for item in paid if item.kind not in (Kind.SENT, Kind.QUESTION)]
    assert all(count == 1 for count in Counter(item.closed_by.item_id for item in paid).values())
    for item in paid:
        receipt = item.closed_by.finding
        assert (receipt.payment, receipt.capped, receipt.issuer) == (
            Payment.PAID,
            False,
            item.lead.finding.issuer,
        )
        assert item.lead.dated <= item.closed_by.dated
        references = {
            number for each in item.evidence if each != item.closed_by for number in each.finding.references
        }
        assert references & set(receipt.references) or receipt.amount == item.amount is not None


@thorough
@given(MAIL, st.integers(41, 400))
def test_nothing_at_act_leaves_without_a_stated_reason(mail, later):
    after = {item.id: item for item in folded(mail, later)}
    for item in folded(mail):
        now = after[item.id]
        if item.visibility == "act" and now.visibility != "act":
            assert now.kind is Kind.EVENT
            assert now.because in ("7 days have passed", "its day is coming", "its day is beyond the horizon")


@thorough
@given(MAIL)
def test_every_message_above_note_is_in_an_item_and_no_genuine_demand_is_closed_by_older_mail(mail):
    items = folded(mail)
    for each in (each for each in mail if each.finding.visibility != "note"):
        holders = [item for item in items if each in item.evidence]
        assert holders
        if each.finding.urgent and not each.finding.capped:
            assert all(not item.closed_by or item.closed_by.dated >= each.dated for item in holders)
            assert any(
                item.visibility == "act" or not item.is_live or item.kind is Kind.EVENT for item in holders
            )


@given(MAIL, st.sampled_from(sorted(set(Action) - {Action.UNDO})))
def test_undo_puts_everything_back(mail, action):
    before = folded(mail)
    for item in before[:3]:
        made = Correction(item_id=item.id, action=action, at=moment(20), day=on(50), sequence=0)
        undone = [made, made.model_copy(update={"action": Action.UNDO})]
        assert shape(folded(mail, corrections=undone)) == shape(before)


def test_the_work_for_each_message_does_not_grow_with_the_ledger(monkeypatch):
    comparisons = Counter()
    compare = Matter.contradicts

    def counting(matter, finding):
        comparisons[finding.finding_id] += 1
        return compare(matter, finding)

    monkeypatch.setattr(Matter, "contradicts", counting)
    items = folded(
        [piece(number, "bill", number, due=9, amount=84, reference=number) for number in range(300)]
    )
    assert len(items) == 300
    assert comparisons["f299"] == comparisons["f100"]

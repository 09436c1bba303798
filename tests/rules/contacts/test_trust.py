from hypothesis import given, settings
from hypothesis import strategies as st

from rules.contacts.book import Book, Card, Contact, ContactChange
from rules.contacts.editing import imported
from rules.contacts.policy import Policy, read_policy
from rules.contacts.trust import Trust, unblocked
from rules.records.base import Visibility
from rules.records.envelope import Citation
from rules.records.finding import Finding, Kind
from rules.records.routing import Handling, Tier
from tests.support.installation import NOW

ANN = "ann@friends.example"
SEEDED = settings(max_examples=60, derandomize=True, deadline=None, database=None)
FINDING = Finding(
    **dict.fromkeys(("finding_id", "source_id", "rule_id", "rule_version", "content_hash", "title"), "x"),
    domain="email",
    observed_at=NOW,
    visibility=Visibility.NOTE,
    kind=Kind.NOTE,
    reason_codes=(),
    source_citation=Citation(source_id="x", subject="Hello", sender=ANN, received_at=NOW),
)


def change(action="set", contact_id="ann", addresses=(ANN,), **fields):
    contact = Contact(contact_id=contact_id, addresses=addresses, **fields)
    return ContactChange(action=action, at=NOW, contact=contact)


def test_only_a_block_lowers_a_finding_and_no_doubtful_sender_is_raised():
    for tier in Tier:
        trust = Trust(Book([change(tier=tier)]), Policy())
        for level, kind, capped in ((v, k, c) for v in Visibility for k in Kind for c in (False, True)):
            found = FINDING.model_copy(update={"visibility": level, "kind": kind, "capped": capped})
            routed = trust.route(found)
            if tier is Tier.BLOCKED:
                assert routed.visibility is Visibility.NOTE and unblocked(routed) == found
            elif tier in (Tier.DIRECT, Tier.PRIORITY) and not capped and kind is not Kind.JUNK:
                assert routed.visibility is max(level, Visibility.REVIEW)
            else:
                assert routed.model_copy(update={"routing": None}) == found


def test_a_strangers_finding_is_untouched():
    assert Trust(Book(), Policy()).route(FINDING) is FINDING


def test_no_policy_can_hide_mail_that_was_not_blocked():
    tiers = {"standard": "audit_only", "Public": "Surface-Soon", "vip": "digest"}
    policy, faults = read_policy({"default_tier": "blocked", "tiers": tiers, "teirs": {}})
    assert policy == Policy(tiers=Policy().tiers | {Tier.PUBLIC: Handling.SURFACE_SOON})
    assert len(faults) == 4


def test_undo_steps_back_through_a_removal_and_never_takes_anothers_address():
    changes = [change(tier="direct"), change(tier="blocked"), change("remove"), change("undo")]
    assert Book(changes).owner(ANN).tier is Tier.BLOCKED
    assert Book([*changes, change("undo")]).owner(ANN).tier is Tier.DIRECT
    assert Book([*changes[:3], change(contact_id="bo"), change("undo")]).owner(ANN).contact_id == "bo"


def test_a_shared_address_does_not_pass_a_tier_to_another_person():
    book = Book([change(name="Ann", tier="direct")])
    bo = imported(book, Card(name="Bo", addresses=(ANN, "bo@friends.example")), Tier.STANDARD)
    assert (bo.addresses, bo.tier) == (("bo@friends.example",), Tier.STANDARD)


_CARDS = st.builds(
    Card,
    name=st.sampled_from(["", "Ann", "ann", "Bo"]),
    addresses=st.lists(st.sampled_from(["a@x", "b@x", "c@x", "d@x"]), unique=True).map(tuple),
    birthday=st.sampled_from([None, "--03-09", "1984-01-02"]),
).filter(lambda card: card.addresses or (card.name and card.birthday))


@SEEDED
@given(st.lists(_CARDS, max_size=6))
def test_importing_twice_adds_nothing_and_every_address_has_one_owner(cards):
    book = Book()
    for card in cards:
        if after := imported(book, card, Tier.STANDARD):
            book.apply(ContactChange(action="import", at=NOW, contact=after))
    assert not any(imported(book, card, Tier.STANDARD) for card in cards)
    held = sorted(address for contact in book.contacts.values() for address in contact.addresses)
    assert held == sorted({address for card in cards for address in card.addresses})

from datetime import timedelta

from cos_assets.evaluation.inquiry import inquire
from cos_assets.evaluation.memory import memory_quality
from rules.records.evaluation import Fault, Period
from tests.support.installation import NOW
from tests.support.remembering import PASSPORT, remember, reported, told


def measured(installation):
    with inquire(installation.home, Period.WEEKLY, NOW + timedelta(days=3)) as inquiry:
        seen = list(memory_quality(inquiry))
    figures = {each.name: each.value for each in seen if not isinstance(each, Fault)}
    return figures, [each.key for each in seen if isinstance(each, Fault)]


def test_a_changed_date_and_a_lost_source_both_show(installation):
    passport = remember(installation, PASSPORT)["id"]
    told(installation, "memory", "contradict", passport, "passport expires 9 June 2027")
    sound = {
        "sourced_facts": 2,
        "linked_contradictions": 1,
        "unlocatable_sources": 0,
        "median_fact_age_days": 3,
        "sampled_agreement": 1,
    }
    assert measured(installation) == (sound, [])
    ledger = installation.home.fact_ledger("immigration")
    ledger.write_text(ledger.read_text().replace("2027-03-03", "2028-03-03"))
    installation.home.ledger("memory-audit").unlink()
    assert measured(installation) == (
        sound | {"unlocatable_sources": 2, "sampled_agreement": 0.5},
        [passport],
    )


def test_the_facts_view_gives_each_fact_its_state(installation):
    first = remember(installation, PASSPORT)["id"]
    told(installation, "memory", "amend", first, "passport expires 9 June 2036")
    told(installation, "memory", "forget", remember(installation, "Likes tea")["id"])
    rows = reported(installation, "sql", "select state, day from facts order by state")
    assert [tuple(row.values()) for row in rows] == [
        ("current", "2036-06-09"),
        ("forgotten", None),
        ("superseded", "2027-03-03"),
    ]

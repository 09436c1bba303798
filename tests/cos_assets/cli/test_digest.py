import json
from decimal import Decimal

from resources.publications import receipts
from tests.support.evaluated import BILL, EVENING, failing, local, record_call, run_slots


def test_the_digest_matches_the_ledgers(installation):
    run_slots(installation, ["21:30"], day=-1)
    record_call(installation, local("21:30", -1), cost=Decimal(5))
    installation.deliver(BILL)
    run_slots(installation, ["05:00"])
    run_slots(installation, ["21:30"], launch=failing("collector"))
    record_call(installation, EVENING, cost=Decimal("0.1"))
    record_call(installation, EVENING, cost=Decimal("0.2"))
    record_call(installation, EVENING, cost=Decimal("1E-7"), model="other", currency="EUR")

    def digest(days, *flags):
        return installation.cos("digest", "--days", days, "--at", EVENING.isoformat(), *flags).stdout

    day, week = (json.loads(digest(days, "--json")) for days in (1, 7))

    assert [day[name] for name in ("due", "missed", "runs", "short_runs", "confirmed")] == [3, 1, 2, 1, 1]
    assert day["coverage"][0]["confirmed_through"] == "2026-07-28T19:00:00Z"
    assert (day["spend"]["tokens"], day["spend"]["cost"]) == (360, {"USD": "0.3", "EUR": "0.0000001"})
    assert week["briefs"] == len(list(receipts(installation.home)))
    assert week["spend"]["cost"]["USD"] == "5.3"
    assert "Spend on small: 2 calls, 240 tokens, 0.3 USD." in digest(1)


def test_a_home_that_never_ran_has_an_empty_digest(installation):
    result = installation.cos("digest")

    assert result.exit_code == 0
    assert "Runs: 0" in result.stdout and "0 of 0 collections" in result.stdout
    assert installation.cos("digest", "--days", "0").exit_code == 2

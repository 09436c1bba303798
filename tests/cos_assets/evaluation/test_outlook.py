from cos_assets.evaluation import outlook
from cos_assets.evaluation.ledgers import proposals
from resources.item_store import ItemStore
from resources.run_ledger import record_event
from rules.records.correction import Correction
from rules.records.evaluation import Period
from rules.records.run import Result, Run
from tests.support.evaluated import EVENING, local, probed, run_slots
from tests.support.messages import message


def test_a_trend_has_each_day_and_weeks_counted_back_from_today(installation):
    run_slots(installation, ["05:00", "17:30"], day=-7)
    run_slots(installation, ["21:30"])

    seen = probed(installation, outlook.trends, period=Period.MONTHLY).others

    trends = {trend.title: trend for trend in seen}
    assert list(trends["Briefs published"].days.values()) == [2, 0, 0, 0, 0, 0, 0, 1]
    assert trends["Briefs missed"].weekly == (1, 2.86)
    assert trends["Open items"].days["2026-07-25"] is None


def test_each_proposal_follows_from_its_evidence(installation):
    assert probed(installation, proposals).others == []
    for number in range(3):
        sender = f"a@firm{number}.example"
        installation.deliver(message("Notes", "Enclosed.", sender=sender, attachments={"a.pdf": b"x"}))
        installation.deliver(
            message("Your bill", f"Your bill of 6{number} EUR is due 04/08/2026.", sender=sender)
        )
    items = installation.run(local("17:30", -4))["items"]
    dismissed = [item["id"] for item in items if item["amount"] is None]
    ItemStore(installation.home).correct(
        *(Correction(item_id=i, action="not-important", at=EVENING) for i in dismissed)
    )
    record_event(
        installation.home, Run(run_id="slow", at=EVENING), "rules/email", Result.COMPLETED, seconds=230
    )

    seen = probed(installation, proposals).others

    assert [each.text[:24] for each in seen] == [
        "The 05:00 brief was late",
        "The 17:30 brief was late",
        "The 21:30 brief was late",
        "3 deadlines could be rea",
        "The rule general.attachm",
        "The rules stage took 230",
    ]
    for command in filter(None, (each.command for each in seen)):
        assert installation.cos(*command.split()[1:]).exit_code == 0
    assert len(probed(installation, proposals).others) == 4


def test_a_risk_goes_once_its_guard_is_on(installation):
    before = set(probed(installation, outlook.risks).others)
    installation.configure(phone__calendar_feed=True)

    (gone,) = before - set(probed(installation, outlook.risks).others)

    assert "calendar_feed" in gone.text

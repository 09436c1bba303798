import json
from datetime import timedelta

from cos_assets.evaluation.delivery import deliver
from resources.config import load_config
from rules.records.evaluation import Evaluation, Proposal
from tests.support.installation import NOW
from tests.support.samples import failed_payment
from tests.support.tasks import unread

STEPS = "# Renew the visa\nFind the passport.\nBook a photo.\nPay the fee online.\n"


def propose(installation, name, text, encoding="utf-8"):
    path = installation.mailbox.with_name("skill.md")
    path.write_text(text, encoding=encoding)
    return installation.cos("proposals", "skill", name, path, "--json")


def queue(installation, *flags):
    return json.loads(installation.cos("proposals", "list", "--json", *flags).stdout)


def test_a_skill_waits_until_it_is_accepted_and_the_decision_is_recorded(installation):
    propose(installation, "visa", STEPS.replace("\n", "\r\n"), "utf-16")
    assert not installation.home.skills.exists() and len(unread(installation, "proposal")) == 1
    assert [installation.cos("proposals", "accept", "P1").exit_code for _ in "12"] == [0, 0]
    assert installation.home.skill("visa").read_text() == STEPS
    assert queue(installation) == unread(installation) == []
    assert [row["state"] for row in queue(installation, "--all")] == ["accepted"]
    assert len(installation.home.ledger("proposals").read_text().splitlines()) == 2


def test_a_similar_one_is_tagged_at_submission_and_kept(installation):
    for name, text in (("a", STEPS), ("b", STEPS.upper() + "Keep it."), ("c", "Bins go out on Tuesday.")):
        propose(installation, name, text)
    assert [row["duplicate_of"] for row in queue(installation)] == [None, "p1", None]


def test_a_merge_is_only_proposed_and_accepting_it_loses_no_line(installation):
    home = installation.home
    home.skills.mkdir()
    home.skill("a").write_text(STEPS)
    home.skill("b").write_text(STEPS + "Keep the receipt.\n")
    assert json.loads(propose(installation, "a", STEPS + "Smile.").stdout)[0]["duplicate_of"] == "skill a"
    assert installation.cos("proposals", "accept", "p1").exit_code == 2  # it would overwrite
    for _ in "12":
        installation.cos("proposals", "scan")
    assert [row["kind"] for row in queue(installation)] == ["skill", "merge"] and home.skill("b").exists()
    home.skill("b").write_text(STEPS + "Keep both receipts.\n")
    installation.cos("proposals", "accept", "p2")
    assert home.skill("a").read_text() == STEPS + "Keep both receipts.\n"
    assert sorted(path.name for path in home.skills.iterdir()) == ["a.md", "b.md.merged"]


def test_three_corrections_suggest_a_rule_that_only_accepting_applies(installation):
    for number in range(3):
        installation.deliver(failed_payment(number, NOW - timedelta(days=number)))
    for waiting, item in zip((0, 0, 1), installation.run()["items"], strict=True):
        installation.cos("due", item["id"], "2026-08-20")
        installation.cos("proposals", "scan", "--at", NOW.isoformat())
        assert len(queue(installation)) == waiting
    installation.cos("proposals", "reject", "p1", "--reason", "not yet")
    installation.cos("proposals", "scan", "--at", NOW.isoformat())
    assert queue(installation) == [] and load_config(installation.home).settings.critical_senders == ()
    installation.cos("proposals", "accept", "p1")
    assert load_config(installation.home).settings.critical_senders == ("billing@energy.example",)


def test_evaluations_leave_a_digest_each_and_the_same_proposal_once(installation):
    for period, count in (("daily", 1), ("monthly", 2), ("monthly", 5)):
        proposal = Proposal(text=f"{count} deadlines were unclear.", command="cos config show", artefact="a")
        fields = {"since": NOW, "at": NOW, "version": "1", "rules_hash": "", "measures": ()}
        summary = {"healthy": True, "summary": ("All is well.",), "proposals": (proposal,)}
        deliver(installation.home, Evaluation(evaluation_id="e", period=period, **fields, **summary))
    assert [row["kind"] for row in unread(installation)] == ["digest", "proposal", "digest"]
    assert "Run: cos config show" in installation.cos("proposals", "accept", "p1").stdout


def test_what_is_no_skill_is_refused(installation):
    cases = [
        ("../a", STEPS),
        ("a", " "),
        ("a", "word " * 5000),
        ("a", "Card 4111 1111 1111 1111"),
        ("a", "\0"),
    ]
    assert [propose(installation, *case).exit_code for case in cases] == [2] * 5 and queue(installation) == []

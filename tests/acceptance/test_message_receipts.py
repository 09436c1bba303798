from datetime import timedelta
from unittest import mock

import pytest

from resources.processes import Failure
from tests.support.correspondents import ANN, BILLER, chat, failed_payment, life_of, receipts_of
from tests.support.installation import NOW, WORK_DOMAIN, in_this_process
from tests.support.messages import OPERATOR, SENT_AT, message

HOUR = timedelta(hours=1)
OPENED = ["received", "routed", "task_created", "surfaced"]
NOTED = ["received", "routed", "digested"]


def sent(installation, subject, to, **headers):
    raw = message(subject, "Done.", sender=OPERATOR, to=to, date=SENT_AT + HOUR, headers=headers)
    installation.deliver(raw, "Sent")


def test_done_shows_as_handled_at_once_and_an_undo_surfaces_it_again(installation):
    installation.deliver(failed_payment())
    (item,) = installation.run()["items"]
    assert life_of(installation, item["sources"][0]["source_id"]) == OPENED
    for command in ("done", "done", "undo", "done"):
        installation.cos(command, item["id"])
    installation.run(NOW + HOUR)
    rows = receipts_of(installation)
    assert [row["state"] for row in rows] == [*OPENED, "handled", "surfaced", "handled"]
    assert {row["from"] for row in rows} == {BILLER} and len({row["receipt_id"] for row in rows}) == 7
    assert "you marked it done" in installation.cos("receipts", item["id"]).stdout
    assert installation.files_holding(rows[0]["receipt_id"]) == ["ledger/message-receipts.jsonl"]
    assert installation.cos("receipts", "nothing").exit_code == 2


def test_sent_mail_shows_what_was_replied_to_and_what_was_delegated(installation):
    question = {"Message-ID": "<q1@friends.example>"}
    installation.deliver(message("Dinner", "Can you come?", sender=f"Ann Lee <{ANN}>", headers=question))
    installation.deliver(chat("Our picnic", "bo@friends.example"))
    installation.deliver(chat("Untouched", "cy@friends.example"))
    installation.run()
    installation.home.index("message-receipts").write_text("damaged")
    sent(installation, "Re: Dinner", ANN, References="<q1@friends.example>")
    sent(installation, "Fwd: Our picnic", "lawyer@friends.example")
    sent(installation, "Re: Untouched", "somebody.else@friends.example")
    installation.run(NOW + HOUR)
    assert life_of(installation, "<q1@friends.example>") == [*OPENED, "replied", "handled"]
    assert life_of(installation, "bo@friends.example") == [*NOTED, "delegated"]
    assert life_of(installation, "cy@friends.example") == NOTED
    assert OPERATOR not in {row["from"] for row in receipts_of(installation)}


def test_work_mail_gets_no_receipt(installation):
    installation.deliver(chat(sender=f"boss@{WORK_DOMAIN}"))
    installation.deliver(chat(to=[OPERATOR, f"boss@{WORK_DOMAIN}"]))
    installation.run()
    assert receipts_of(installation) == []


def test_mail_that_the_rules_never_met_has_failed_until_they_do(installation):
    def without_rules(worker, task):
        broken = worker.name == "rule engine"
        return Failure(code="crashed", cause="planted") if broken else in_this_process(worker, task)

    installation.deliver(chat())
    installation.run(launch=without_rules)
    installation.run(NOW + HOUR)
    assert life_of(installation, ANN) == ["received", "failed", "routed", "digested"]


def test_a_killed_run_and_a_torn_line_record_each_change_once(installation):
    installation.deliver(failed_payment())
    installation.deliver(chat())
    killed = mock.patch("cos_assets.children.publisher.publish", side_effect=KeyboardInterrupt)
    with killed, pytest.raises(KeyboardInterrupt):
        installation.run()
    ledger = installation.home.ledger("message-receipts")
    ledger.write_bytes(ledger.read_bytes()[:-40])
    installation.run(NOW + HOUR)
    assert (life_of(installation, BILLER), life_of(installation, ANN)) == (OPENED, NOTED)


def test_receipts_that_cannot_be_written_cost_a_warning_and_not_the_brief(installation):
    installation.home.ledger("message-receipts").mkdir(parents=True)
    installation.deliver(failed_payment())
    assert installation.run()["counts"]["act"] == 1
    assert installation.warning_codes() == ["receipts_failed"]

import os
import signal

import pytest

from cos_assets.briefing import lives
from cos_assets.children import enricher
from resources.message_receipts import message_receipts, record_steps
from rules.records.base import Visibility, line_of
from rules.records.candidate import Candidate, bare_candidate, is_bare
from rules.records.finding import Finding
from tests.support.installation import in_this_process
from tests.support.messages import message

BILL = message("Payment unsuccessful", "Your payment failed. Please pay $84.20 by 31 July 2026.")


def test_a_bare_candidate_is_the_line_that_its_record_would_make(installation):
    installation.deliver(BILL)
    installation.run()
    line = next(installation.home.root.glob("artefacts/**/findings.jsonl")).read_bytes()
    assert bare_candidate(line) == line_of(Candidate(finding=Finding.model_validate_json(line)))
    assert is_bare(bare_candidate(line))


def test_a_bill_lowered_deep_in_a_backlog_that_workers_judge_is_caught(installation, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    note = message("Note NUMBER", headers={"Message-ID": "<NUMBER@energy.example>"})
    for number in range(400):
        installation.deliver(BILL if number == 200 else note.replace(b"NUMBER", b"%d" % number))

    def lowered(findings):
        return (
            Candidate(finding=each.model_copy(update={"visibility": Visibility.NOTE})) for each in findings
        )

    def launch(worker, task):
        if worker.module != enricher.__name__:
            return in_this_process(worker, task)
        enricher.enrich(task, lowered)
        return None

    latest = installation.run(launch=launch)
    assert latest["emergency"]
    assert (latest["counts"]["act"], latest["counts"]["note"]) == (1, 399)


@pytest.mark.parametrize("is_killed", [False, True])
def test_receipts_begun_by_a_worker_are_each_written_once(installation, monkeypatch, is_killed):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(lives, "_MANY_STEPS", 0)
    publisher = os.getpid()

    def record(home, at, steps, *rest):
        if is_killed and os.getpid() != publisher:
            record_steps(home, at, steps[:1])
            os.kill(os.getpid(), signal.SIGKILL)
        record_steps(home, at, steps, *rest)

    monkeypatch.setattr(lives, "record_steps", record)
    installation.deliver(BILL)
    assert installation.run()["warnings"] == []
    states = [each.state for each in message_receipts(installation.home)]
    assert states == ["received", "routed", "task_created", "surfaced"]

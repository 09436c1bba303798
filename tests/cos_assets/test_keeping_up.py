import os
import shutil
from threading import Event, Thread

import pytest

from cos_assets import keeping_up, parts, stages
from cos_assets.supervisor import Death, Part, Supervisor
from tests.support.waiting import wait_for


@pytest.fixture
def keep_up(installation):
    """Keeps up one part, and gives the lines that it and `cos up` print."""
    stop, lines, threads = Event(), [], []

    def start(script):
        supervisor = Supervisor([Part(parts.DAEMON, ["/bin/sh", "-c", script], lines.append)], os.environ)
        arguments = (installation.home, supervisor, installation.home.code_socket, stop, lines.append)
        threads.append(Thread(target=keeping_up.keep_up, args=arguments))
        threads[0].start()
        wait_for(lambda: lines)
        return lines

    yield start
    stop.set()
    threads[0].join()


def test_a_changed_time_zone_restarts_dagster_but_not_during_a_run(installation, keep_up, monkeypatch):
    lines, asked, is_locked = keep_up("echo started; exec sleep 600"), [], keeping_up.is_locked
    monkeypatch.setattr(keeping_up, "is_locked", lambda *lock: asked.append(lock) or is_locked(*lock))
    with stages.begin(installation.home):
        installation.configure(timezone="Europe/Berlin")
        wait_for(lambda: len(asked) > 1)
        assert lines == ["started"]
    wait_for(lambda: lines.count("started") == 2)


def test_the_first_fact_restarts_dagster_so_that_its_job_gains_the_domain(installation, keep_up):
    lines = keep_up("echo started; exec sleep 600")
    installation.cos("remember", "The spare key is with the neighbour")
    wait_for(lambda: lines.count("started") == 2)


def test_dagsters_folder_and_the_log_are_made_again_when_they_are_deleted(installation, keep_up):
    lines = keep_up("echo started; exec sleep 600")
    shutil.move(installation.home.var, installation.mailbox.with_name("deleted"))
    wait_for(lambda: lines.count("started") == 2)
    assert "telemetry:\n  enabled: false" in (installation.home.dagster / "dagster.yaml").read_text()
    assert installation.home.log("up").read_text() == "daemon: started\n"


def test_a_part_that_keeps_dying_is_named_by_the_next_brief(installation, keep_up, monkeypatch):
    monkeypatch.setattr(Death, "pause", 0)
    keep_up("exit 1")
    wait_for(installation.home.ledger("inbox").exists)
    wait_for(installation.home.ledger("inbox").read_text)
    installation.run()
    assert "cos up's daemon stopped 5 times in a row. See var/logs/up.log." in installation.brief()


def test_the_log_stays_bounded_however_much_a_part_prints(installation, keep_up):
    lines = keep_up("yes $(printf %03000d 0) | head -n 2000; echo done; exec sleep 600")
    wait_for(lambda: lines[-1] == "done")
    sizes = [path.stat().st_size for path in installation.home.log("up").parent.iterdir()]
    assert 1_000_000 < sum(sizes) <= 2_000_000

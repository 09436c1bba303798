from datetime import timedelta

from tests.support.installation import NOW


def test_a_watchdog_that_has_stopped_running_is_not_taken_for_a_quiet_one(installation, tmp_path):
    script = tmp_path / "quiet.sh"
    script.write_text("#!/bin/sh\n")
    script.chmod(0o700)
    for command in (["add", "quiet", "--every", "1d", "--script", script], ["run", "quiet"]):
        assert installation.cos("task", *command, "--at", NOW.isoformat()).exit_code == 0
    installation.run(NOW + timedelta(hours=30))
    assert installation.warning_codes() == []
    installation.run(NOW + timedelta(days=3))
    assert installation.warning_codes() == ["task_overdue"]

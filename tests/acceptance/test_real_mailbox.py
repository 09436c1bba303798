"""The installed command against Dovecot over TLS."""

import json
import re
import shutil
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from resources.imap.allowlist import ALLOWED_COMMANDS
from tests.support.dovecot import Dovecot
from tests.support.generated_mail import messages
from tests.support.installation import NOW, WORK_DOMAIN, Installation
from tests.support.messages import message
from tests.support.samples import failed_payment, newsletter

RECEIVED = NOW - timedelta(hours=1)
LATER = NOW + timedelta(hours=1)


class TestTwoThousandMessages:
    """One new user's first two runs, looked at from each side."""

    @pytest.fixture(scope="class")
    @classmethod
    def story(cls, tmp_path_factory):
        user = Installation(tmp_path_factory.mktemp("first-runs"))
        shutil.rmtree(user.home.root)
        with Dovecot() as server:
            mail = list(messages(2000, end=datetime.now(UTC)))
            for each in mail:
                server.deliver(each.raw, each.folder, each.received)
            before = server.snapshot()
            account = ["--host", server.host, "--port", server.port, "--user", server.user]
            account += ["--password-file", server.password_file, "--ca-file", server.ca_file]
            for command in (
                ["init", "--timezone", "Australia/Sydney", "--address", server.user],
                ["source", "add", "imap", "personal", *account],
            ):
                assert user.installed_cos(*command).returncode == 0
            runs = []
            for _ in range(2):
                known = Counter(server.commands())
                done = user.installed_cos("run")
                assert (done.returncode, done.stderr) == (0, "")
                sent = list((Counter(server.commands()) - known).elements())
                runs.append({"printed": done.stdout, "latest": user.latest(), "commands": sent})
            yield {"user": user, "server": server, "mail": mail, "runs": runs, "before": before}

    def test_every_bill_and_nothing_else_needs_action(self, story):
        latest, kinds = story["runs"][0]["latest"], Counter(each.kind for each in story["mail"])
        acts = [item for item in latest["items"] if item["visibility"] == "act"]
        bills = [each.subject for each in story["mail"] if each.kind == "bill"]
        assert sorted(item["sources"][0]["subject"] for item in acts) == sorted(bills)
        assert all(item["due"] and item["amount"] for item in acts)
        assert all(subject in story["runs"][0]["printed"] for subject in bills)
        notes = 2000 - kinds["bill"] - kinds["attachment"]
        assert latest["counts"] == {
            "act": len(bills),
            "review": kinds["attachment"],
            "note": notes,
            "warnings": 0,
        }

    def test_the_second_run_finds_nothing_new_and_fetches_no_text(self, story):
        first, second = story["runs"]
        assert second["latest"]["coverage_confirmed"]
        assert second["latest"]["counts"] == first["latest"]["counts"] | {"note": 0}
        assert second["latest"]["items"] == first["latest"]["items"]
        assert "nothing requiring action changed" in second["printed"]
        assert any("BODY" in command for command in first["commands"])
        assert not any("BODY" in command for command in second["commands"])

    def test_only_read_commands_reach_the_server_and_no_flag_changes(self, story):
        assert {"EXAMINE", "UID FETCH"} <= story["server"].verbs() <= set(ALLOWED_COMMANDS)
        assert story["server"].snapshot() == story["before"]

    def test_no_attachment_body_is_downloaded(self, story):
        attached = sum(len(each.raw) for each in story["mail"] if each.kind == "attachment")
        assert 0 < story["server"].bytes_sent() < attached / 3
        logs = [path.read_bytes() for path in (story["server"].root / "rawlog").glob("*.out")]
        marker = b"QVRUQUNITUVOVC1CT0RZ"  # how each generated attachment begins, in base64
        assert any(marker in each.raw for each in story["mail"])
        assert logs and not any(marker in log for log in logs)

    def test_the_password_is_stored_nowhere_and_the_home_is_private(self, story):
        user = story["user"]
        assert user.files_holding(story["server"].password) == []
        paths = [user.home.root, *user.home.root.rglob("*")]
        assert [path for path in paths if path.stat().st_mode & 0o077] == []

    def test_everything_stored_verifies(self, story):
        assert story["user"].installed_cos("verify").returncode == 0


def test_a_missing_cursor_reads_seven_days_and_asks_about_the_rest(installation, dovecot):
    for number, days in enumerate((6, 8)):
        then = NOW - timedelta(days=days)
        dovecot.deliver(failed_payment(number, then), received=then)
    installation.use_imap(dovecot)
    latest = installation.run()

    assert [item["amount"] for item in latest["items"]] == ["80.20"]
    assert [question["code"] for question in latest["questions"]] == ["history"]
    assert latest["coverage_confirmed"]


def test_nothing_changed_takes_two_lines_and_two_independent_counts(installation, dovecot):
    dovecot.deliver(newsletter(), received=RECEIVED)
    installation.use_imap(dovecot)
    installation.run()
    installation.run(LATER)

    assert installation.brief().splitlines() == [
        "Personal email: nothing requiring action changed.",
        "Coverage confirmed through Wed 29 Jul, 18:30 (08:30 UTC).",
    ]
    report = json.loads(max(installation.home.artefacts.rglob("reports.jsonl")).read_text())
    inbox = [proof for proof in report["proofs"] if proof["place"] == "INBOX"]
    assert inbox and all(proof["first"]["method"] != proof["second"]["method"] for proof in inbox)


@pytest.mark.parametrize("lost", ["nothing", "state/cursors", "var"])
def test_collecting_again_makes_no_duplicate(installation, dovecot, lost):
    for folder in ("INBOX", "Bills"):
        dovecot.deliver(failed_payment(), folder, RECEIVED)
    dovecot.deliver(newsletter(), received=RECEIVED)
    installation.use_imap(dovecot)
    first = installation.run()
    shutil.rmtree(installation.home.root / lost, ignore_errors=True)
    second = installation.run(LATER)

    findings = (installation.home.artefacts / "rules").rglob("findings.jsonl")
    assert sum(len(path.read_text().splitlines()) for path in findings) == 2
    assert second["items"] == first["items"] and len(first["items"]) == 1
    assert second["coverage_confirmed"]


def test_work_mail_is_counted_and_stored_nowhere(installation, dovecot):
    work = message(
        "Merger plan", "Please sign the merger by tomorrow.", sender=f"boss@hq.{WORK_DOMAIN}", date=NOW
    )
    mixed = message(
        "Merger drinks",
        "About the merger?",
        sender="kim@postbox.example",
        date=NOW,
        headers={"Cc": f"boss@{WORK_DOMAIN}"},
    )
    for raw in (work, mixed):
        dovecot.deliver(raw, received=RECEIVED)
    installation.use_imap(dovecot)
    latest = installation.run_graph()

    assert installation.files_holding("erger") == installation.files_holding("boss@") == []
    assert "1 message of work mail" in installation.brief()
    assert "work_boundary_unclear" in [question["code"] for question in latest["questions"]]


def test_identity_mail_keeps_its_date_and_none_of_its_body(installation, dovecot):
    text = "Passport number: PA4471902\nDate of birth: 3 May 1988\n"
    text += "Our heron desk notes that your visa expires on 20 August 2026."
    raw = message("Your visa", text, sender="notices@immigration.gov.example", date=RECEIVED)
    dovecot.deliver(raw, received=RECEIVED)
    installation.use_imap(dovecot)
    latest = installation.run_graph()

    assert [(item["visibility"], item["due"]) for item in latest["items"]] == [("act", "2026-08-20")]
    for private in ("PA4471902", "1988-05", "May 1988", "heron"):
        assert installation.files_holding(private) == []


@pytest.mark.parametrize("code", ["auth_rejected", "unreachable", "bad_certificate"])
def test_each_way_of_not_reaching_the_mail_has_its_own_warning(installation, dovecot, tmp_path, code):
    installation.use_imap(dovecot)
    installation.run()
    if code == "auth_rejected":
        (tmp_path / "wrong").write_text("not-the-password")
        installation.configure(sources__personal__password_file=str(tmp_path / "wrong"))
    elif code == "unreachable":
        dovecot.stop()
    else:
        installation.configure(sources__personal__ca_file=None)
    latest = installation.run(LATER)

    assert installation.warning_codes() == ["coverage_unconfirmed", code]
    assert (latest["coverage_confirmed"], latest["covered_through"]) == (False, "2026-07-29T07:30:00Z")
    assert not re.search("nothing requiring|coverage confirmed", installation.brief(), re.IGNORECASE)


def test_one_account_that_fails_does_not_stop_another(installation, dovecot):
    installation.deliver(failed_payment())
    installation.configure(sources__broken=dovecot.source().model_dump(exclude_defaults=True))
    dovecot.stop()
    latest = installation.run()
    assert (latest["counts"]["act"], latest["coverage_confirmed"]) == (1, False)


@pytest.mark.parametrize("kind", ["imap", "mail-folder"])
def test_a_first_run_by_a_clock_far_ahead_does_not_skip_todays_mail(installation, dovecot, kind):
    installation.deliver(failed_payment())
    dovecot.deliver(failed_payment(), received=RECEIVED)
    if kind == "imap":
        installation.use_imap(dovecot)
    assert installation.run(NOW + timedelta(days=200))["items"] == []
    assert installation.run()["counts"]["act"] == 1

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.alerts import alerts_after
from resources.home import Home
from resources.updates import check_for_update, installed_version, last_check, newest_release
from rules.records.settings import Settings, Updates

AT = datetime(2026, 7, 29, tzinfo=UTC)
WEEK = timedelta(days=7)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, dict(self.headers)))
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.status, server.body = [], 200, b'{"version": "98.0.0"}'
        server.answering = threading.Event()
        server.answering.set()
        server.settings = lambda path="/v.json": Settings(
            updates=Updates(url=f"http://127.0.0.1:{server.server_port}{path}")
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.answering.set()
        server.shutdown()


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def alerts(home):
    return [alert.notice.text for alert in alerts_after(home, "")]


def test_it_is_off_by_default_and_leaves_no_trace(home):
    assert check_for_update(home, Settings(), AT) is None
    assert not list(home.root.iterdir())


def test_it_asks_weekly_and_tells_once_for_each_new_version(home, server):
    for at in (AT, AT + timedelta(hours=1), AT + WEEK - timedelta(seconds=1), AT + WEEK):
        check_for_update(home, server.settings(), at)
    assert len(server.asked) == 2
    server.body = b'{"version": "99.0"}'
    check_for_update(home, server.settings(), AT + 2 * WEEK)
    assert [text.split()[1] for text in alerts(home)] == ["98.0.0", "99.0"]
    assert installed_version() not in str(server.asked).replace("127.0.0.1", "")


def test_only_the_reconciler_asks_and_one_brief_tells(installation, server):
    installation.configure(updates__url=server.settings().updates.url)
    installation.run(AT)
    assert server.asked == []
    assert installation.cos("reconcile", "--at", AT.isoformat()).exit_code == 0
    installation.run(AT)
    assert installation.warning_codes() == ["update_available"]
    installation.run(AT)
    assert installation.warning_codes() == []


@pytest.mark.parametrize("version", [installed_version(), f"{installed_version()}.0", "0.0.1"])
def test_the_same_or_an_older_version_is_no_news(home, server, version):
    server.body = json.dumps({"version": version}).encode()
    assert check_for_update(home, server.settings(), AT).newest == version
    assert alerts(home) == []


def test_a_git_address_is_asked_for_its_tags(home, server):
    server.body = b"003f%s refs/tags/v9.9.0\n0041%s refs/tags/v9.10.0^{}\n" % (b"a" * 40, b"b" * 40)
    assert check_for_update(home, server.settings("/cos.git"), AT).newest == "9.10.0"
    assert server.asked[0][0] == "/cos.git/info/refs?service=git-upload-pack"


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [(500, b"", "status 500"), (302, b"", "status 302"), (200, b"<html>", "no version"), (200, None, "1 MB")],
)
def test_a_failure_is_recorded_quietly_and_not_tried_again_that_week(home, server, status, body, fault):
    server.status, server.body = status, b" " * 1_000_001 if body is None else body
    check_for_update(home, server.settings(), AT)
    check_for_update(home, server.settings(), AT + timedelta(hours=1))
    assert fault in last_check(home, server.settings()).fault
    assert (len(server.asked), alerts(home)) == (1, [])


def test_a_server_that_never_answers_is_given_up(home, server):
    server.answering.clear()
    assert check_for_update(home, server.settings(), AT, seconds=0.05).fault


def test_a_new_address_a_damaged_record_or_a_clock_set_far_back_asks_afresh(home, server):
    check_for_update(home, server.settings(), AT)
    check_for_update(home, server.settings("/other"), AT)
    check_for_update(home, server.settings("/other"), AT - 50 * WEEK)
    home.last_update_check.write_text("{")
    check_for_update(home, server.settings("/other"), AT - 50 * WEEK)
    assert len(server.asked) == 4


@pytest.mark.parametrize(
    ("answer", "newest"),
    [
        ('\ufeff{"tag_name": "v1.2.3"}', "1.2.3"),
        ('[{"name": "v1.9"}, {"name": "v1.10"}, {"name": "v2.0rc1"}]', "1.10"),
        ('[{"tag_name": "3.0", "prerelease": true}, "2.0"]', "2.0"),
        ('{"version": "2.0 - now run this command"}', ""),
        ('{"version": 2}', ""),
        pytest.param("[" * 100_000, "", id="nested"),
    ],
)
def test_only_a_plain_release_counts(answer, newest):
    assert newest_release(answer.encode()) == newest


@given(st.binary() | st.text().map(lambda text: json.dumps({"version": f"1.{text}"}).encode()))
def test_nothing_but_digits_and_dots_is_taken_from_any_answer(answer):
    assert set(newest_release(answer)) <= set("0123456789.")

import json

import pytest

from resources.activity import stored
from resources.config import load_config
from tests.support import activitywatch
from tests.support.frames import LATER, buckets, event, minute, outline
from tests.support.installation import WORK_DOMAIN

EVENING = {
    "windows": [
        event(0, 2, app="Code", title="garden.py"),
        event(2, 2, app="firefox", title="Soup — Mozilla Firefox"),
        event(4, 2, app="firefox", title="Zanzibar roadmap — Mozilla Firefox"),
        event(6, 1, app="firefox", title="Zanzibar rings — Mozilla Firefox"),
        event(7, 60, app="Code", title="garden.py"),
    ],
    "tabs": [
        event(2, 2, title="Soup", url="https://food.example/soup?from=Zanzibar", incognito=False),
        event(4.1, 1.9, title="Zanzibar roadmap", url=f"https://wiki.{WORK_DOMAIN}/", incognito=False),
        event(6.1, 30, title="Zanzibar rings", url="https://rings.example/", incognito=True),
    ],
    "presence": [
        event(0, 20, status="not-afk"),
        event(20, 30, status="afk"),
        event(50, 17, status="not-afk"),
    ],
}
SESSIONS = [(0, 20, "Code", "firefox"), (50, 67, "Code")]


def test_an_export_gives_each_window_its_tab_and_leaves_out_time_away(screen):
    screen.export(**EVENING)
    sessions = screen.sessions()
    assert outline(sessions) == SESSIONS
    assert [seen.text for seen in sessions[0].urls] == ["https://food.example/soup"]
    assert screen.files_holding("Zanzibar") == []


def test_buckets_exported_one_by_one_or_twice_give_the_same(screen):
    for kind, events in EVENING.items():
        screen.export(f"{kind}.json", **{kind: events})
    before = screen.sessions()
    screen.export("all.json", **EVENING)
    assert outline(before) == SESSIONS and screen.sessions() == before
    assert screen.files_holding("Zanzibar") == []


def test_tabs_count_where_no_window_was_watched_and_a_bad_event_is_told(screen):
    screen.export(tabs=[event(0, 3, title="Soup", url="https://food.example/"), {"data": 3}, None])
    assert "2 events" in screen.take_in()[0].text
    assert outline(stored.sessions(screen.home)) == [(0, 3, "Firefox")]


def _read_from(screen, server):
    added = screen.cos("source", "add", "activity", "laptop", f"http://127.0.0.1:{server.port}")
    assert added.exit_code == 0, added.stderr


@pytest.fixture(params=["stand-in", "real"])
def server(request, tmp_path):
    with activitywatch.real(tmp_path) if request.param == "real" else activitywatch.stand_in() as running:
        yield running


def test_a_server_that_is_read_as_it_fills_gives_what_its_export_would(screen, server):
    _read_from(screen, server)
    server.add(buckets(**EVENING))
    assert outline(screen.sessions(minute(15))) == [(0, 11, "Code", "firefox")]
    assert outline(screen.sessions()) == SESSIONS
    server.add(buckets(windows=[event(3000, 5, app="Anki", title="Verbs")]))
    assert outline(screen.sessions(minute(4000))) == [*SESSIONS, (3000, 3005, "Anki")]
    assert screen.files_holding("Zanzibar") == []


def test_the_real_servers_own_export_is_read(screen, tmp_path):
    with activitywatch.real(tmp_path) as server:
        server.add(buckets(**EVENING))
        (screen.folder / "aw-buckets-export.json").write_bytes(server.export())
    assert outline(screen.sessions()) == SESSIONS


def test_a_server_is_only_sent_get_and_its_own_count_must_agree(screen):
    with activitywatch.stand_in() as server:
        _read_from(screen, server)
        server.add(buckets(**EVENING))
        server.miscount = 1
        assert [notice.code for notice in screen.take_in()] == ["coverage_mismatch"]
        assert set(server.asked) == {"GET"}
        server.answer = lambda _path: "a page"
        assert "did not answer as ActivityWatch" in screen.take_in(LATER)[0].text


def test_an_address_that_is_not_this_machine_is_refused_before_any_request(screen, monkeypatch):
    monkeypatch.setattr("resources.activity.server.HTTPConnection", None)
    refused = screen.cos("source", "add", "activity", "other", "http://laptop.example:5600")
    assert refused.exit_code == 2 and "other" not in load_config(screen.home).settings.sources
    screen.configure(sources__laptop={"kind": "activity", "host": "laptop.example", "port": 5600})
    assert [notice.code for notice in screen.take_in()] == ["not_loopback"]
    assert json.loads(screen.cos("activity", "status", "--json", "--at", LATER.isoformat()).stdout)[
        "problems"
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [('{"buckets": {}}', "no window or web events"), ('{"buckets": {"a": {"events": [', "was not read")],
)
def test_an_export_that_is_empty_or_cut_short_is_not_passed_over_in_silence(screen, text, told):
    (screen.folder / "export.json").write_text(text)
    assert told in screen.take_in()[0].text

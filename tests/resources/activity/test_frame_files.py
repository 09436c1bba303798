import json
import shutil
from datetime import timedelta

import pytest

from resources import layout
from resources.activity import folder, stored, timeline
from resources.activity.retention import expire
from resources.audit import audit
from resources.backups import contents, writing
from resources.config import load_config
from rules.activity.cutting import cut_sessions
from rules.activity.parsing import capture_of
from rules.records.settings import Activity
from tests.support.frames import LATER, Screen, frame, minute, outline, stretch
from tests.support.generated_frames import generated_frames
from tests.support.installation import WORK_DOMAIN

KEY = "ghp_" + "a1B2" * 9


def test_a_planted_secret_and_a_planted_work_window_appear_nowhere_in_the_home(screen):
    screen.configure(activity__work_apps=["Slack"])
    screen.write(
        [
            frame(0, "Terminal", f"export TOKEN={KEY}", text="Your verification code is 482913\nHolidays"),
            frame(1, "Firefox", "Zanzibar roadmap", url=f"https://wiki.{WORK_DOMAIN}/zanzibar"),
            frame(2, "Slack", "Zanzibar chat"),
            frame(3, "Bitwarden", "Zanzibar login"),
            frame(4, "Firefox", "Zanzibar rings", incognito=True),
            frame(4.5, "Firefox", "Shop", url="https://shop.example/cart?session=Zanzibar"),
        ]
    )
    assert outline(screen.sessions()) == [(0, 4.5, "Terminal", "Firefox")]
    screen.run(LATER)
    assert screen.files_holding("Holidays")
    for planted in (KEY, "482913", "anzibar", "Slack chat", "Bitwarden"):
        assert screen.files_holding(planted) == []


def test_a_secret_that_got_past_the_collector_is_in_no_session(screen, monkeypatch):
    monkeypatch.setattr("rules.activity.privacy.Privacy.kept", lambda _self, view: view)
    screen.write([frame(0, text=f"token {KEY}"), frame(90)])
    assert [notice.code for notice in screen.take_in()] == ["identity_and_secret_exclusion"]
    assert outline(stored.sessions(screen.home)) == [(90, 90, "Editor")]


def test_what_becomes_work_later_leaves_the_sessions(screen):
    screen.write([frame(0, "Slack"), frame(30)])
    first, _ = screen.sessions()
    screen.configure(activity__work_apps=["Slack"])
    assert outline(screen.sessions()) == [(30, 30, "Editor")]
    assert stored.frame(screen.home, first.titles[0].frame_id) is None


def test_everything_in_a_session_leads_to_a_frame_that_shows_it(screen):
    screen.write(
        [
            frame(
                0, "Firefox", "Soup", url="https://food.example/soup", text="Add  lemon.\nStir.", seconds=8000
            )
        ]
    )
    shown = [seen for each in screen.sessions() for seen in (*each.titles, *each.urls, *each.excerpts)]
    assert len(shown) == 8
    for seen in shown:
        found = stored.frame(screen.home, seen.frame_id)
        assert found.source == "laptop" and seen.text in f"{found.title} {found.url} {found.text}"
    assert stored.frame(screen.home, "nonsense") is None


def test_of_a_file_that_grows_only_the_new_lines_are_read(screen, monkeypatch):
    screen.write(stretch(0, 10))
    line = json.dumps(frame(11, title="Half written")) + "\n"
    path = screen.folder / "frames.jsonl"
    path.write_text(path.read_text() + line[:30])
    assert outline(screen.sessions()) == [(0, 10, "Editor")]
    read = []
    monkeypatch.setattr(folder, "capture_of", lambda *given: read.append(given) or capture_of(*given))
    path.write_text(path.read_text() + line[30:])
    assert outline(screen.sessions()) == [(0, 11, "Editor")] and len(read) == 1


def test_a_file_that_is_written_afresh_is_read_afresh_and_nothing_is_lost(screen):
    screen.write(stretch(0, 5))
    screen.sessions()
    (screen.folder / "frames.jsonl").unlink()
    screen.write(stretch(30, 40))
    assert outline(screen.sessions()) == [(0, 5, "Editor"), (30, 40, "Editor")]


def test_new_frames_have_only_the_sessions_around_them_cut_again(screen, monkeypatch):
    screen.write(each for hour in range(10) for each in stretch(hour * 60, hour * 60 + 10))
    screen.sessions()
    cut = []
    monkeypatch.setattr(
        timeline, "cut_sessions", lambda shots, *rest: cut.extend(shots) or cut_sessions(shots, *rest)
    )
    screen.write([frame(252)])
    assert (240, 252, "Editor") in outline(screen.sessions()) and len(cut) < 50


def test_frames_fed_in_shuffled_pieces_give_the_sessions_of_frames_fed_at_once(screen):
    frames = list(generated_frames(600, days=2))
    pieces = [frames[400:], frames[:200:2], frames[200:450], frames[1:200:2]]
    for number, piece in enumerate(pieces):
        screen.write(piece, f"{number % 2}.jsonl")
        in_pieces = screen.sessions()
    at_once = cut_sessions((capture_of(each, None).shot for each in frames), Activity())
    assert in_pieces == [*at_once[:-1], at_once[-1].model_copy(update={"cut": "idle"})]


def test_the_index_can_be_lost_or_spoilt(screen):
    screen.write(stretch(0, 10))
    before = screen.sessions()
    screen.home.index("activity-timeline").write_bytes(b"spoilt" * 1000)
    assert stored.sessions(screen.home) == before
    shutil.rmtree(screen.home.var)
    assert stored.sessions(screen.home) == before


def _lines(frames):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in frames)


_TWO = [frame(0, title="Café"), frame(1, title="Café")]


@pytest.mark.parametrize(
    "data",
    [
        _lines(_TWO).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        _lines(_TWO).encode("utf-16"),
        _lines(_TWO).rstrip().encode("cp1252"),
        json.dumps(_TWO, indent=2).encode(),
        _lines(
            [_TWO[0] | {"at": "2026-07-28 10:00:00", "url": None}, _TWO[1] | {"at": minute(1).timestamp()}]
        ).encode(),
    ],
    ids=["windows", "utf-16", "no last newline", "an array", "local time and seconds"],
)
def test_a_file_as_it_is_really_saved_gives_the_same_session(screen, data):
    (screen.folder / "frames.json").write_bytes(data)
    (session,) = screen.sessions()
    assert outline([session]) == [(0, 1, "Editor")] and session.titles[0].text == "Café"


def test_a_bad_line_or_file_is_named_and_stops_nothing(screen):
    screen.write([frame(0), {"at": "soon", "app": "Editor"}, [1], {"at": 1e999, "app": "Editor"}, frame(1)])
    (screen.folder / "other.json").write_text('{"shopping": []}')
    told = " ".join(notice.text for notice in screen.take_in())
    assert '3 lines of "frames.jsonl"' in told and "line 2: its time is not" in told and "other.json" in told
    assert outline(stored.sessions(screen.home)) == [(0, 1, "Editor")]


def test_frames_dated_inside_a_pause_are_never_stored_even_when_read_after_it(screen):
    screen.cos("activity", "pause", "--at", minute(10).isoformat())
    screen.cos("activity", "resume", "--at", minute(30).isoformat())
    screen.cos("activity", "pause", "--minutes", 10, "--at", minute(60).isoformat())
    screen.write(
        [
            frame(8, seconds=300),
            *stretch(10, 29.5, title="Hidden"),
            frame(30),
            frame(65, title="Hidden"),
            frame(70),
        ]
    )
    assert [each[:2] for each in outline(screen.sessions())] == [(8, 10), (30, 30), (70, 70)]
    assert screen.files_holding("Hidden") == []


@pytest.fixture
def aged(screen):
    screen.write([*stretch(0, 10, text="Old words"), *stretch(9 * 1440, 9 * 1440 + 5, text="New words")])
    return screen


def test_frames_are_kept_for_ever_unless_a_period_is_set(aged):
    assert not any(each.expired for each in aged.sessions(LATER + timedelta(days=4000)))
    assert aged.files_holding("Old words")


def test_an_expired_frame_leaves_a_tombstone_that_verify_accepts(aged):
    at = LATER + timedelta(days=10)
    old, new = aged.sessions(at)
    aged.configure(activity__retention_days=7)
    assert aged.sessions(at) == [old.model_copy(update={"expired": True, "excerpts": ()}), new]
    assert aged.files_holding("Old words") == [] and aged.files_holding("New words")
    assert stored.frame(aged.home, old.titles[0].frame_id).expired
    assert aged.cos("verify").exit_code == 0

    aged.write(stretch(0, 10, text="Old words"), "copy.jsonl")
    assert [each.expired for each in aged.sessions(at + timedelta(days=10))] == [True, True]
    assert aged.files_holding(" words") == [] and audit(aged.home) == []

    path = max(aged.home.artefacts.rglob(layout.ENVELOPES), key=lambda each: each.stat().st_size)
    path.write_text(path.read_text().replace("laptop", "tablet"))
    assert aged.cos("verify").exit_code == 1


def test_an_expiry_that_is_cut_short_is_finished_by_the_next_run(aged, monkeypatch):
    at = LATER + timedelta(days=10)
    aged.configure(activity__retention_days=7)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("resources.tombstones.write_atomically", _interrupt)
        aged.take_in(at)
    assert audit(aged.home) == []
    assert [each.expired for each in aged.sessions(at)] == [True, False]
    assert aged.files_holding("Old words") == []


def _interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("module", "step"), [(contents, "_pinned"), (writing, "_write")])
def test_a_backup_made_during_an_expiry_restores_whole(aged, tmp_path, monkeypatch, module, step):
    aged.take_in()
    aged.configure(activity__retention_days=7)
    settings, real = load_config(aged.home).settings, getattr(module, step)

    def expiring(*arguments):
        monkeypatch.setattr(module, step, real)
        assert expire(aged.home, settings, LATER + timedelta(days=10))
        return real(*arguments)

    monkeypatch.setattr(module, step, expiring)
    writing.export_backup(aged.home, tmp_path / "backup", LATER)
    restored = Screen(tmp_path / "restored")
    assert restored.cos("backup", "import", tmp_path / "backup").exit_code == 0
    assert audit(restored.home) == [] and len(stored.sessions(restored.home)) == 2


def test_a_home_with_only_activity_has_the_coverage_that_its_job_proved(screen):
    screen.configure(sources__local=None)
    screen.write(stretch(0, 5))
    assert "has not been read yet" in screen.run(LATER)["headline"]
    screen.take_in()
    latest = screen.run(LATER + timedelta(minutes=30))
    assert latest["coverage_confirmed"] and not latest["warnings"]
    assert "confirmed through 10:00" in screen.brief()
    assert not screen.run(LATER + timedelta(days=9))["coverage_confirmed"]

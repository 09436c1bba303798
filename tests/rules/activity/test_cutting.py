from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.activity.blocks import blocks
from rules.activity.cutting import affected_span, cut_sessions
from rules.activity.events import MOST_SEEN
from rules.activity.frames import MINUTE, Shot, View, to_millis
from rules.activity.parsing import capture_of
from rules.activity.pauses import Gaps
from rules.records.settings import Activity
from tests.support.frames import frame, minute, outline, stretch


def shots(frames):
    return [capture_of(each, UTC).shot for each in frames]


def cut(frames, **rules):
    return cut_sessions(shots(frames), Activity(**rules))


def test_a_gap_of_over_five_minutes_cuts_and_one_of_five_does_not():
    sessions = cut([*stretch(0, 10), *stretch(15, 20), *stretch(25.5, 30)])
    assert outline(sessions) == [(0, 20, "Editor"), (25.5, 30, "Editor")]
    assert [each.cut for each in sessions] == ["idle", None]


def test_a_lasting_switch_to_an_unrelated_app_cuts_where_it_began():
    sessions = cut([*stretch(0, 20), *stretch(20.5, 30, "Player")])
    assert outline(sessions) == [(0, 20, "Editor"), (20.5, 30, "Player")]
    assert sessions[0].cut == "switch"


def test_a_glance_at_another_app_cuts_nothing():
    assert outline(cut([*stretch(0, 20), *stretch(20.5, 22, "Player"), *stretch(22.5, 40)])) == [
        (0, 40, "Editor", "Player")
    ]


def test_an_app_that_was_just_in_use_is_related():
    back_and_forth = [frame(at, ("Editor", "Terminal")[at % 2]) for at in range(10)]
    assert len(cut([*back_and_forth, frame(10), *stretch(11, 30, "Terminal")])) == 1


def test_no_session_is_longer_than_two_hours():
    assert [each[:2] for each in outline(cut(stretch(0, 300)))] == [(0, 119.5), (120, 239.5), (240, 300)]
    assert [each[:2] for each in outline(cut([frame(0, seconds=9000)]))] == [(0, 120), (120, 150)]


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ({}, 3),
        ({"idle_minutes": 15}, 2),
        ({"switch_minutes": 30}, 2),
        ({"related_apps": ["editor", "PLAYER"]}, 2),
        ({"longest_minutes": 15}, 4),
    ],
)
def test_each_rule_can_be_set(rules, count):
    assert (
        len(cut([*stretch(0, 20), *stretch(20.5, 30, "Player"), *stretch(40, 45, "Player")], **rules))
        == count
    )


def test_blocks_follow_the_clock_and_hold_a_repeated_view_once():
    found = list(blocks(shots([frame(0.5), frame(0.75), frame(0.75), frame(1.25)])))
    assert [(block.minute * MINUTE, len(block.visits)) for block in found] == [
        (to_millis(minute(0)), 1),
        (to_millis(minute(1)), 1),
    ]


def test_a_window_that_was_only_passed_through_leaves_no_trace():
    (session,) = cut([frame(0), frame(0.5, "Switcher", "Flicker"), frame(0.505, title="Plan")])
    assert session.apps == ("Editor",) and [seen.text for seen in session.titles] == ["Notes", "Plan"]


def test_a_session_keeps_its_id_as_it_grows_and_its_digest_as_it_closes():
    (young,), (grown,) = cut(stretch(0, 5)), cut(stretch(0, 9))
    closed, _ = cut([*stretch(0, 9), frame(60)])
    assert young.id == grown.id == closed.id and closed.closed and not grown.closed
    assert young.digest != grown.digest == closed.digest


def test_a_busy_session_keeps_how_it_began_and_where_it_was_left():
    (session,) = cut([frame(n / 10, text=f"Menu\nLine {n}") for n in range(500)])
    lines = [seen.text for seen in session.excerpts]
    assert len(lines) == MOST_SEEN and lines[:2] == ["Menu", "Line 0"] and lines[-1] == "Line 499"


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))), st.integers(0, 40), st.integers(0, 20))
def test_what_is_left_outside_the_gaps_is_just_what_no_gap_covers(stretches, at, length):
    parts = list(Gaps(stretches).outside(Shot(at, at + length, View("Editor"))))
    free = {
        n for n in range(at, at + max(length, 1)) if not any(start <= n < end for start, end in stretches)
    }
    assert {n for part in parts for n in range(part.at, max(part.until, part.at + 1))} == free


_RULES = Activity(idle_minutes=2, switch_minutes=1, longest_minutes=9)
_SHOTS = st.builds(
    lambda at, app, title, length: Shot(at, at + length, View(app, title)),
    st.integers(3, 120).map(lambda n: n * 20_000) | st.integers(120, 4800).map(lambda n: n * 500),
    st.sampled_from(["Editor", "Editor", "Player", "Firefox"]),
    st.sampled_from("AB"),
    st.sampled_from([0, 0, 0, 400, MINUTE, 200_000, 15 * MINUTE]),
)


@settings(max_examples=100)
@given(st.lists(st.lists(_SHOTS, min_size=1, max_size=6), min_size=2, max_size=8))
def test_feeding_in_pieces_late_or_out_of_order_equals_feeding_at_once(pieces):
    stored, sessions = [], []
    for piece in [*pieces, pieces[0]]:
        stored += piece
        bounds = [(to_millis(each.start), to_millis(each.end)) for each in sessions]
        start, end = affected_span(bounds, min(piece).at, max(shot.until for shot in piece), _RULES)
        kept = [each for each in sessions if not start <= to_millis(each.start) < end]
        sessions = sorted(kept + cut_sessions(stored, _RULES, start, end), key=lambda each: each.start)
    assert sessions == cut_sessions(sorted(set(stored)), _RULES)
    assert len({each.id for each in sessions}) == len(sessions)

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.reconciling import Past, Reason, next_run
from rules.records.run import Result, Run, RunEvent
from rules.records.settings import Settings
from rules.retries import Attempt

SETTINGS = Settings(timezone="Australia/Sydney")
MORNING = datetime.fromisoformat("2026-07-29T05:00+10:00")
MINUTE = timedelta(minutes=1)

CLEAN = ("source/email", Result.COMPLETED, ())
UNREACHABLE = ("source/email", Result.PARTIAL, ("unreachable",))
REJECTED = ("source/email", Result.PARTIAL, ("auth_rejected",))
DEAD_MODEL = ("candidates/email", Result.FAILED, ("crashed",))
DEAD_VERIFIER = ("verification/email", Result.FAILED, ("crashed",))
KILLED = ("source/email", Result.STARTED, ())


@dataclass
class Ledgers:
    past: Past = field(default_factory=Past)

    def run(self, at, outcome=CLEAN, slot=None):
        run = Run(run_id=f"run-{len(self.past.attempts)}", at=at, scheduled_for=slot)
        component, result, errors = outcome
        event = RunEvent(run_id=run.run_id, at=at, component=component, result=result, errors=errors)
        published = outcome is not KILLED
        self.past = replace(
            self.past,
            attempts=[Attempt(run.run_id, at, published, (event,)), *self.past.attempts],
            published=[run, *self.past.published] if published else self.past.published,
        )
        return self

    def due(self, now):
        visible = [attempt for attempt in self.past.attempts if attempt.at <= now]
        due = next_run(SETTINGS, replace(self.past, attempts=visible), now)
        return due if due.at <= now else None

    def live(self, start, minutes, outcome=CLEAN, step=1):
        """Ask every `step` minutes, run whatever is due, and give the minutes at which that was."""
        ran = []
        for minute in range(0, minutes, step):
            if due := self.due(start + minute * MINUTE):
                self.run(start + minute * MINUTE, outcome, due.slot)
                ran.append(minute)
        return ran


def test_a_healthy_day_has_its_three_runs_and_no_more():
    assert Ledgers().live(MORNING, 24 * 60) == [0, 750, 990]


def test_three_days_down_are_served_by_one_run_for_the_newest_slot():
    ledgers, back = Ledgers().run(MORNING), MORNING + timedelta(days=3, hours=4)
    assert ledgers.due(back).slot == MORNING + timedelta(days=3)
    assert ledgers.live(back, 120) == [0]


def test_a_brief_made_by_hand_after_a_slot_serves_it_and_one_made_before_does_not():
    assert Ledgers().run(MORNING + MINUTE).due(MORNING + 10 * MINUTE) is None
    assert Ledgers().run(MORNING - MINUTE).due(MORNING + 10 * MINUTE).reason is Reason.CATCH_UP


@pytest.mark.parametrize("outcome", [UNREACHABLE, DEAD_VERIFIER])
def test_a_failure_is_retried_after_5_and_30_minutes_then_hourly(outcome):
    assert Ledgers().live(MORNING, 200, outcome) == [0, 5, 30, 89, 148]


def test_an_hourly_timer_retries_every_hour_though_it_fires_a_little_early():
    ledgers = Ledgers().run(MORNING, UNREACHABLE).run(MORNING + timedelta(hours=1, seconds=9), UNREACHABLE)
    assert ledgers.due(MORNING + timedelta(hours=1, minutes=31)) is None
    assert ledgers.due(MORNING + timedelta(hours=2, seconds=2)).reason is Reason.RETRY


def test_a_success_ends_the_retries_and_the_next_failure_starts_them_afresh():
    ledgers = Ledgers().run(MORNING, UNREACHABLE)
    assert ledgers.live(MORNING, 700) == [5]
    assert ledgers.live(MORNING + 750 * MINUTE, 40, UNREACHABLE) == [0, 5, 30]


@pytest.mark.parametrize("outcome", [DEAD_MODEL, REJECTED])
def test_neither_a_dead_model_nor_a_rejected_password_is_retried_soon(outcome):
    assert Ledgers().live(MORNING, 300, outcome) == [0]


def test_a_killed_run_is_taken_over_at_once_but_runs_that_keep_dying_back_off():
    assert Ledgers().run(MORNING, KILLED).live(MORNING + MINUTE, 100, KILLED) == [0, 4, 29, 88]


def test_a_new_password_cannot_cause_a_loop_when_the_collector_never_reaches_it():
    ledgers = Ledgers(Past(password_retry=MORNING)).run(MORNING, REJECTED)
    crashed = ("source/email", Result.FAILED, ("crashed",))
    assert ledgers.live(MORNING + MINUTE, 40, crashed) == [0, 5, 30]


def test_a_sensors_warning_gets_one_run_even_if_that_run_fails_to_carry_it():
    ledgers = Ledgers(Past(unpublished_warning=MORNING + 9 * MINUTE)).run(MORNING)
    assert ledgers.live(MORNING, 200) == [9]


def test_a_clock_put_back_an_hour_repeats_no_brief():
    ledgers = Ledgers().run(MORNING - 450 * MINUTE).run(MORNING, slot=MORNING)
    assert ledgers.live(MORNING - 60 * MINUTE, 300) == []


def test_a_brief_dated_next_year_does_not_silence_this_one():
    ledgers = Ledgers().run(MORNING).run(MORNING + timedelta(days=365))
    assert ledgers.live(MORNING + 10 * MINUTE, 24 * 60, step=10) == [0, 740, 980, 1430]


@given(st.lists(st.sampled_from([CLEAN, UNREACHABLE, REJECTED, DEAD_VERIFIER, KILLED]), max_size=12))
def test_whatever_fails_there_is_no_tight_loop_and_a_clean_run_follows_within_the_hour(outcomes):
    ledgers, ran = Ledgers(), []
    for hour, outcome in enumerate([*outcomes, CLEAN]):
        ran += [hour * 60 + minute for minute in ledgers.live(MORNING + hour * 60 * MINUTE, 60, outcome)]
    assert all(later - earlier >= 5 for earlier, later in pairwise(ran[::3]))
    assert not ledgers.past.attempts[0].wants_retry

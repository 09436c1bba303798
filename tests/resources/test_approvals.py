from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.approvals import Operation, Step, approvals, approve, carry_out, deleted_with_approval
from resources.home import Home
from rules.errors import CosError, InputError
from tests.support.installation import NOW

HOUR, DELETE = timedelta(hours=1), Operation.DELETE


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def attempt(home, approval, item, at=NOW):
    done = []
    with suppress(CosError):
        carry_out(home, approval, item, DELETE, at, lambda: done.append(item) or "evidence")
    return bool(done)


@pytest.mark.parametrize("item", ["", " ", "ALL", "*", "artefacts/*", "a?", "[ab]", "{a,b}", "a,b", "a\nb"])
def test_no_wildcard_or_list_can_be_approved(home, item):
    with pytest.raises(InputError):
        approve(home, item, DELETE, NOW, HOUR)
    assert not list(approvals(home))


@pytest.mark.parametrize("life", [timedelta(0), -HOUR, 25 * HOUR])
def test_no_approval_can_stand(home, life):
    with pytest.raises(InputError, match="expire"):
        approve(home, "a", DELETE, NOW, life)


def test_of_many_that_race_for_one_approval_exactly_one_acts(home):
    approval = approve(home, "a", DELETE, NOW, HOUR)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: attempt(home, approval, "a"), range(8))) == 1
    assert [event.step for event in approvals(home)] == [Step.APPROVED, Step.CONSUMED, Step.COMPLETED]
    assert approvals(home).last().evidence == "evidence"


@pytest.mark.parametrize(("fault", "step"), [(OSError(5, "x"), Step.FAILED), (SystemExit(), Step.CONSUMED)])
def test_a_failure_or_a_crash_spends_the_approval(home, fault, step):
    def act():
        raise fault

    approval = approve(home, "a", DELETE, NOW, HOUR)
    with pytest.raises(type(fault)):
        carry_out(home, approval, "a", DELETE, NOW, act)
    assert approvals(home).last().step is step
    assert not attempt(home, approval, "a")
    assert deleted_with_approval(home) == ({"a"} if step is Step.CONSUMED else set())


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("ab"), st.integers(-1, 2)), max_size=6))
def test_an_approval_works_once_for_its_own_item_and_only_in_its_time(tmp_path_factory, attempts):
    home = Home(tmp_path_factory.mktemp("home"))
    ids = {item: approve(home, item, DELETE, NOW, 2 * HOUR) for item in "ab"} | {"c": "unknown"}
    spent = set()
    for approved, item, hours in attempts:
        allowed = approved == item and item not in spent and 0 <= hours < 2
        assert attempt(home, ids[approved], item, NOW + hours * HOUR) == allowed
        spent |= {item} if allowed else set()
    assert deleted_with_approval(home) == spent

import pytest

from resources.steps import Steps


def test_many_items_give_what_each_would_alone_and_in_order():
    steps = Steps(int).then(Steps(lambda number: number * 2).then(str))
    items = [str(number) for number in range(300)]
    assert steps.over(items) == [steps(item) for item in items] == [str(2 * n) for n in range(300)]


def test_items_take_each_step_together():
    calls = []
    first = Steps(lambda item: calls.append(f"open {item}") or item)
    first.then(lambda item: calls.append(f"judge {item}")).over("ab")
    assert calls == ["open a", "open b", "judge a", "judge b"]
    assert first("c") == "c"


def test_paced_work_takes_each_phase_together_however_many_each_item_has():
    calls = []

    def work(word):
        for letter in word:
            calls.append(letter)
            yield
        return word.upper()

    assert Steps.paced(work).over(["abc", "", "x", "12"]) == ["ABC", "", "X", "12"]
    assert "".join(calls) == "ax1b2c"


def test_a_step_that_runs_out_is_an_error_and_drops_no_item():
    with pytest.raises(StopIteration):
        Steps(lambda word: next(iter(word))).over(["a", "", "b"])

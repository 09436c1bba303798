import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.email.columns import as_labelled_lines


def test_each_cell_gets_its_heading():
    table = "Last bill Paid Amount due Due date\n£84.20 £84.20 £91.10 6 November 2026"
    lines = "Last bill: £84.20\nPaid: £84.20\nAmount due: £91.10\nDue date: 6 November 2026"
    assert as_labelled_lines(f"Hello\n{table}\nThanks") == f"Hello\n{lines}\nThanks"


@pytest.mark.parametrize(
    "text",
    [
        "Last Bill Amount Due\n£84.20 £84.20 £91.10",
        "Big Spring Sale\nSave £20 today",
        "Total Paid Balance\n340 100 240",
    ],
)
def test_lines_that_may_be_no_table_stay_as_they_are(text):
    assert as_labelled_lines(text) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["Total Paid Due\n", "$1 $2 $3", "Fee ", "9,50 € ", "\n", "x "])).map("".join)
)
def test_no_word_is_lost(text):
    assert sorted(as_labelled_lines(text).replace(":", "").split()) == sorted(text.split())

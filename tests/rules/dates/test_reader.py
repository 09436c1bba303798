from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.language_packs import date_reader, language_packs
from rules.dates import DateReader

TODAY = date(2026, 7, 15)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def find(text, order=None, language=None, today=TODAY):
    return date_reader().find(text, today=today, order=order, language=language)


@pytest.mark.parametrize(
    ("text", "order", "language", "month", "reason"),
    [
        ("04/08/2026", "dmy", "en", 8, 'Read "04/08/2026" as day/month, as configured.'),
        ("04/08/2026", "mdy", "fr", 4, "as configured"),
        ("Tuesday 04/08/2026", "mdy", "en", 8, "to fit its weekday"),
        ("Due 04/08/2026, issued 21/07/2026", "mdy", "en", 8, "like another date"),
        ("Due 04/08/2026, that is 4 August", "mdy", "en", 8, "also names that day"),
        ("04.08.2026", "mdy", "de", 8, "in German"),
    ],
)
def test_an_order_is_settled_by_the_best_evidence_and_says_which(text, order, language, month, reason):
    found = find(text, order, language)[0]
    assert found.date.month == month
    assert reason in found.assumption


def test_dates_that_disagree_about_the_order_prove_nothing():
    found = find("Due 04/08/2026, issued 21/07/2026, printed 07/22/2026")[0]
    assert (found.date, found.candidates) == (None, (date(2026, 8, 4), date(2026, 4, 8)))


def test_only_a_counted_date_is_relative():
    assert [found.relative for found in find("Pay in 3 days, or by 31 July")] == [True, False]


def test_a_date_survives_a_wrapped_line_but_not_a_new_paragraph():
    assert [found.text for found in find("“Pay” by 31\r\nJuly\u00a02026")] == ["31\r\nJuly\u00a02026"]
    assert find("Items: 3\n\nJuly was busy") == []


def test_a_form_that_names_an_undefined_word_list_is_refused():
    pack = language_packs("dates")["en"]
    pack["forms"]["dates"].append("{mnoth}")
    with pytest.raises(ValueError, match="mnoth"):
        DateReader({"en": pack}).find("", today=TODAY, order=None, language="en")


@quick
@given(
    st.dates(date(1990, 1, 1), date(2045, 1, 1)),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%A %d.%m.%y", "%d-%b-%y"]),
    st.integers(0, 40),
)
def test_any_day_is_read_back_wherever_it_stands(day, layout, padding):
    written = day.strftime(layout)
    found = find(f"{'é word ' * padding}by {written}. Thanks", "dmy")
    assert [(one.text, one.date) for one in found] == [(written, day)]


@quick
@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(1, 30))
def test_business_days_skip_weekends(today, count):
    later = (today + timedelta(n) for n in range(1, 60))
    expected = [day for day in later if day.isoweekday() < 6][count - 1]
    assert find(f"within {count} business days", today=today)[0].date == expected


PIECES = "31 4 0 2026 999 / . - , ( ) \n may next last friday the of in days ago end le el am ² İ easter"


@quick
@given(st.lists(st.sampled_from([*PIECES.split(" "), *[" "] * 20]), max_size=40).map("".join), st.dates())
def test_any_text_on_any_day_gives_ordered_spans_of_itself(text, today):
    end = 0
    for found in find(text, today=today):
        assert found.start >= end
        assert text[found.start : found.end] == found.text
        assert len(found.candidates) == (0 if found.date else 2)
        end = found.end

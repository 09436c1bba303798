from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.home import Home
from resources.memory.keeper import Keeper
from rules.email.redaction import first_secret
from rules.errors import InputError
from rules.memory.dating import next_yearly
from rules.records.settings import Settings, Work
from tests.support.installation import NOW  # Wednesday 29 July 2026


def understood(text, domain=None, **values):
    return Keeper(Home(Path("unused")), Settings(**values), NOW).understand(text, domain)


def dates(text, **values):
    return [f"{each.role} {' '.join(map(str, each.days))}" for each in understood(text, **values).dates]


def test_a_passport_gives_its_domain_date_and_place():
    fact = understood("passport expires 3 March 2027, kept in the home safe")
    assert (fact.domain, fact.subject, fact.sensitivity) == ("immigration", "Passport expires", ("legal",))
    assert [(each.name, each.location) for each in fact.documents] == [("Passport", "home safe")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("visa expires 2027-03-03", ["deadline 2027-03-03"]),
        ("visa expires March 2027", ["deadline 2027-03-01"]),
        ("card expires 08/27", ["deadline 2027-08-01"]),
        ("visa expires 3 March", ["deadline 2027-03-03"]),
        ("visa interview on 12 August", ["deadline 2026-08-12"]),
        ("visa expires 3 March 2026", ["deadline 2026-03-03"]),
        ("tax was due 1 July", ["deadline 2026-07-01"]),
        ("old passport expired 3 March 2016", ["past 2016-03-03"]),
        ("passport issued 2 Feb 2017, expires 2 Feb 2027", ["past 2017-02-02", "deadline 2027-02-02"]),
        ("visa valid from 1 Sep 2026 to 31 Aug 2028", ["occasion 2026-09-01", "deadline 2028-08-31"]),
        ("rent is paid until 30 September", ["deadline 2026-09-30"]),
        ("3 September: renew the lease", ["deadline 2026-09-03"]),
        ("call the plumber tomorrow", ["deadline 2026-07-30"]),
        ("paid the plumber today", ["past 2026-07-29"]),
        ("dentist next Tuesday at 3pm", ["occasion 2026-08-04"]),
        ("concert 4 May", ["occasion 2027-05-04"]),
        ("moved here on 3 March 2019", ["past 2019-03-03"]),
        ("Mum's birthday is 4 May", ["yearly 2027-05-04"]),
        ("rego due 04/08/2027", ["deadline 2027-04-08 2027-08-04"]),
        ("rego due 4/8", ["deadline 2026-08-04 2027-04-08"]),
        ("Reisepass läuft am 3. März 2027 ab", ["deadline 2027-03-03"]),
        ("the boiler is a Vaillant 2024 model", []),
    ],
)
def test_each_date_gets_the_role_that_its_words_give_it(text, expected):
    assert dates(text) == expected


def test_a_set_date_order_settles_digits():
    assert dates("rego due 04/08/2027", date_order="mdy") == ["deadline 2027-04-08"]


def test_a_bank_card_is_no_visa():
    fact = understood("my Visa card expires 3 March 2027")
    assert (fact.domain, fact.sensitivity) == ("finance", ("finance",))


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("passport PA1234567 expires 3 March 2027", "1234567"),
        ("passport expires 3 March 2027 (N7654321)", "7654321"),
        ("the wifi password is correct horse battery", "horse"),
        ("safe combination is 12-34-56", "34"),
        ("my PIN is 4821", "4821"),
        ("card 4111 1111 1111 1111", "4111"),
    ],
)
def test_secrets_and_id_numbers_are_taken_out(text, secret):
    fact = understood(text)
    assert fact.redacted and secret not in repr(fact)


def test_where_a_secret_is_kept_is_no_secret():
    assert not understood("the wifi password is on the fridge").redacted
    assert not understood("the rolling pin is broken").redacted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" … ", "no words"),
        ("x" * 2001, "longer than 2,000"),
        ("visa expires 30 February 2027", "not a day of the calendar"),
        ("visa expires 31/02/2027", "not a day of the calendar"),
        ("Project Falcon ships in May", "work terms"),
    ],
)
def test_what_cannot_be_stored_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        understood(text, work=Work(terms=("Project Falcon",)))


def test_a_leap_day_comes_round_every_year():
    assert next_yearly(date(2000, 2, 29), date(2027, 1, 1)) == date(2027, 2, 28)
    assert next_yearly(date(2000, 2, 29), date(2027, 3, 1)) == date(2028, 2, 29)


PIECES = [
    "passport",
    "expires",
    "birthday",
    "29",
    "Feb",
    "2027",
    "4/8",
    "password is",
    "PA1234567",
    ",",
    "kept in",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=9).map(" ".join))
def test_any_text_is_refused_or_comes_out_as_the_verifier_will_accept_it(text):
    with suppress(InputError):
        fact = understood(text)
        assert first_secret(fact.statement) is None
        assert fact.subject and all(each.text in fact.statement for each in fact.dates)

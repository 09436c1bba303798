import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dates.clock import find_times
from tests.support.judged import judged, with_points

BOOKED = "Your appointment is confirmed for Thursday 12 March"


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        (f"{BOOKED} at 2:30 pm.", "14:30"),
        (f"{BOOKED} at 9.15am. Please arrive by 9:00.", "09:15"),
        (f"{BOOKED} at 12 noon.", "12:00"),
        (f"{BOOKED}, 2-3pm.", "14:00"),
        (f"{BOOKED}, 11:30 to 1 pm.", "11:30"),
        (f"{BOOKED} at 10:00. Our phones are answered 8am to 6pm.", "10:00"),
        ("Your appointment is confirmed.\n\nDate: 12 March 2026\nTime: 16:45\nRoom: 4.10", "16:45"),
        ("Your appointment on Thursday 12 March has been moved from 2 pm to 4 pm.", "16:00"),
        ("Your appointment on Thursday 12 March at 2 pm has been moved to 4:15 pm.", "16:15"),
        ("Your appointment on 12 March at 2 pm has been moved. The new time is 11 am.", "11:00"),
        (
            "Your appointment has been moved from Tuesday 10 March at 9:00 to Thursday 12 March at 15:00.",
            "15:00",
        ),
        ("Your appointment on 10 March at 9 am has been rescheduled to 3 pm on 12 March.", "15:00"),
        ("Your flight is confirmed for 12 March.\n\nDeparts 06:15, arrives 09:25", "06:15"),
        ("Wir bestätigen Ihren Termin am 12. März um 8.30 Uhr in der Praxis.", "08:30"),
        ("Ihr Termin wurde vom 10. März, 9 Uhr auf den 12. März, 14 Uhr verschoben.", "14:00"),
        ("Nous vous confirmons votre rendez-vous du jeudi 12 mars à 14 h 30.", "14:30"),
        ("Le recordamos su cita del jueves 12 de marzo a las 5 de la tarde.", "17:00"),
    ],
)
def test_an_appointment_starts_at_its_one_clear_time(text, starts):
    finding = judged(text)
    assert (str(finding.happens_on), f"{finding.starts:%H:%M}") == ("2026-03-12", starts)


@pytest.mark.parametrize(
    "text",
    [
        f"{BOOKED}.",
        f"{BOOKED} at 3:30.",
        f"{BOOKED} at 10 am or 2 pm.",
        f"{BOOKED} between 8 am and 1 pm.",
        f"{BOOKED} at 10:00 PST.",
        f"{BOOKED}. It takes 2 hrs and costs 10.30.",
        "Your appointment has been moved from Tuesday 10 March at 9:00 to Thursday 12 March.",
    ],
)
def test_an_unclear_time_is_left_out(text):
    finding = judged(text)
    assert (str(finding.happens_on), finding.starts) == ("2026-03-12", None)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Your reservation is confirmed for 6-8 April.", "2026-04-06"),
        ("Your booking is confirmed from the 6th to the 8th of June.", "2026-06-06"),
        ("Ihre Buchung vom 6. bis 8. Juni ist bestätigt.", "2026-06-06"),
        ("Nous vous confirmons votre réservation du 6 au 8 avril.", "2026-04-06"),
        ("Confirmamos su reserva del 6 al 8 de abril, con desayuno.", "2026-04-06"),
        ("Your reservation is confirmed: table for 6 - 8 April, 7 pm.", "2026-04-08"),
        ("Your appointment has been moved from 6 to 8 April.", "2026-04-08"),
    ],
)
def test_a_stay_is_on_its_first_day(text, day):
    assert str(judged(text, "Your booking").happens_on) == day


def test_a_plain_confirmation_is_an_appointment_whatever_its_score():
    finding = judged(
        f"{BOOKED} at 2:30 pm. Booking reference: BK-55123.", judge=with_points(certain_from=-999)
    )
    assert (finding.kind, finding.visibility) == ("appointment", "review")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0123456789:.-h ", "at ", "pm", " Uhr", "noon", " to "])).map("".join))
def test_any_text_gives_times_in_order(text):
    edges = [edge for found in find_times(text) for edge in found[:2]]
    assert edges == sorted(edges)

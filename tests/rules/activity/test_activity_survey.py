from datetime import UTC, date

from rules.activity.frames import enveloped
from rules.activity.judge import ActivitySurveyor
from rules.activity.parsing import capture_of
from rules.records.settings import Settings
from tests.support.frames import LATER, frame

TODAY = date(2026, 7, 29)
SURVEYOR = ActivitySurveyor(Settings())


def batches(frames):
    return list(enveloped((capture_of(each, UTC).shot for each in frames), "laptop", "run", LATER))


def test_a_survey_raises_nothing_and_lets_go_of_all_but_the_last_hours():
    held = batches(
        [*(frame(60 * hour, title=f"Page {hour}") for hour in range(12)), frame(10**6, title="Ahead")]
    )
    survey = SURVEYOR.survey(held, TODAY)
    assert survey.findings == () and survey.spent == tuple(each.source_id for each in held[:4])
    assert [line[:7] for line in survey.bulletins[0].lines] == ["Page 11", "Page 10", "Page 9 "]


def test_the_audit_catches_a_line_that_no_frame_shows():
    held = batches([frame(0)])
    assert SURVEYOR.audit(SURVEYOR.survey(held, TODAY), held) == []
    assert SURVEYOR.audit(SURVEYOR.survey(batches([frame(0, title="Invented")]), TODAY), held)

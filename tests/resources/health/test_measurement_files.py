import zipfile
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.health.reader import read_measurements
from resources.health.table import read_table
from rules.errors import InputError
from rules.health.measurements import DailyValue, series


def read(tmp_path, content, order=None):
    path = tmp_path / "file"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [f"{each.day:%d %b} {each}" for each in read_measurements(path, order).values]


@pytest.mark.parametrize(
    "content",
    [
        "Date,Weight (kg),Steps\n2026-07-14,72.50,8432\n",
        "Scales\n\nDatum;Gewicht [kg];Schritte\r\n14.07.2026 07:10;72,5;8.432\r\nSumme;72,5;8.432".encode(
            "utf-16"
        ),
        'Body\nDate,Weight\n"Jul 14, 2026",72.5 kg\n\nActivities\nDate,Steps\n7/14/2026,"8,432"\n',
        "timestamp\ttype\tvalue\tunit\n2026-07-14T23:10:00+10:00\tBody Mass\t72.5\tkg\n"
        "2026-07-14\tsteps\t8432\tcount",
        "id,Date,weight_kg,steps,note\n1,2026-07-14,72,8000,\n2,2026-07-14,73,432,late\n3,2026-07-15,--,n/a,\n",
    ],
)
def test_a_table_gives_the_same_days_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == ["14 Jul Steps 8432", "14 Jul Weight 72.5 kg"]


def test_headings_alone_are_an_empty_export_and_no_fault(tmp_path):
    assert read(tmp_path, "Date,Weight\n") == []


def test_a_value_in_two_units_is_read_as_one(tmp_path):
    content = "Date,Bedtime,Sleep,Weight\n2026-07-14,22:30,7:30,11 st 4 lb"
    assert read(tmp_path, content) == ["14 Jul Sleep 7.5 h", "14 Jul Weight 158 lb"]


def test_a_blood_pressure_is_two_measures(tmp_path):
    assert read(tmp_path, "Date,BP\n2026-07-14,120/80") == [
        "14 Jul Diastolic 80 mmHg",
        "14 Jul Systolic 120 mmHg",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Date,Weight\n03/04/2026,72\n", "--date-order"),
        ("Date;Weight\n2026-07-14;72.125\n", "decimal or thousands"),
        ("Date,Weight\n2026-07-14,72,5\n", "more cells"),
        ("Date,Weight\n2026-07-14,72\n2026-02-30,71\n", "line 3"),
        ("2026-07-14,72\n", "headings"),
        (b"PK\x03\x04 cut", "damaged"),
        ('<HealthData><Record type="x"', "cut short"),
        ('<!DOCTYPE HealthData [<!ENTITY a "b">]><HealthData><Record type="&a;"/></HealthData>', "damaged"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def record(kind, value, unit="", source="Phone", start="14 08:00", end="14 08:10"):
    return (
        f'<Record type="HK{kind}" sourceName="{source}" unit="{unit}" value="{value}" '
        f'startDate="2026-07-{start}:00 +1000" endDate="2026-07-{end}:00 +1000"/>'
    )


def test_an_apple_export_counts_nothing_twice_zipped_or_not(tmp_path):
    steps, sleep = "QuantityTypeIdentifierStepCount", "CategoryTypeIdentifierSleepAnalysis"
    pressure = "QuantityTypeIdentifierBloodPressureSystolic"
    records = [
        *(
            record(steps, count, "count", source)
            for count, source in ((500, "Phone"), (600, "Watch"), (300, "Watch"))
        ),
        record(pressure, 120, "mmHg"),
        record(pressure, 130, "mmHg"),
        f"<Correlation>{record(pressure, 130, 'mmHg')}</Correlation>",
        record(sleep, "HKCategoryValueSleepAnalysisAsleepCore", start="13 22:00", end="13 23:30"),
        record(sleep, "HKCategoryValueSleepAnalysisAsleepDeep", start="13 23:30", end="14 05:30"),
        record(sleep, "HKCategoryValueSleepAnalysisInBed", start="13 21:00", end="14 06:00"),
        record("QuantityTypeIdentifierOxygenSaturation", "0.97", "%", "Watch\v"),
    ]
    xml = f"<!DOCTYPE HealthData [<!ATTLIST broken ]>\n<HealthData>{''.join(records)}</HealthData>"
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("apple_health_export/export_cda.xml", "<ClinicalDocument/>")
        archive.writestr("apple_health_export/exportar.xml", xml)
    expected = [
        "14 Jul Oxygen saturation 97 %",
        "14 Jul Sleep 7.5 h",
        "14 Jul Steps 900",
        "14 Jul Systolic 125 mmHg",
    ]
    assert read(tmp_path, xml) == read(tmp_path, (tmp_path / "export.zip").read_bytes()) == expected


def test_a_whole_day_outranks_part_of_it_in_either_order():
    whole, part = (
        DailyValue(day=date(2026, 7, 14), measure="steps", unit="", value=value, readings=readings)
        for value, readings in ((9000, 40), (2000, 9))
    )
    assert series([whole, part]) == series([part, whole]) == [[whole]]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.dates(date(2000, 1, 1), date(2040, 1, 1)), st.integers(1, 30000), min_size=1, max_size=6
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (";", ".")]),
)
def test_every_value_comes_back_as_it_was_written(weights, marks):
    separator, point = marks
    rows = (f"{day}{separator}{value // 100}{point}{value % 100:02}" for day, value in weights.items())
    days, _ = read_table("\n".join([f"Date{separator}Weight", *rows]), None)
    assert {each.day: each.value for each in days} == {
        day: Decimal(value) / 100 for day, value in weights.items()
    }

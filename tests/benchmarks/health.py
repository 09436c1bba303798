"""Time and peak memory of reading an Apple Health export.

Usage: python -m tests.benchmarks.health RECORDS
"""

import resource
import sys
import tempfile
import time
import zipfile
from datetime import date, timedelta
from pathlib import Path

from resources.health.reader import read_measurements

DAYS = 3650
KINDS = (("HeartRate", "count/min"), ("StepCount", "count"), ("ActiveEnergyBurned", "kcal"))


def write_export(path, records):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("apple_health_export/export.xml", "w", force_zip64=True) as file,
    ):
        file.write(b"<HealthData>\n")
        for number in range(records):
            kind, unit = KINDS[number % len(KINDS)]
            at = f"{date(2016, 1, 1) + timedelta(number * DAYS // records)} 08:00:00 +1000"
            line = (
                f' <Record type="HKQuantityTypeIdentifier{kind}" sourceName="Watch" sourceVersion="11.1" '
                f'unit="{unit}" creationDate="{at}" startDate="{at}" endDate="{at}" value="{number % 97}"/>\n'
            )
            file.write(line.encode())
        file.write(b"</HealthData>\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export.zip")
        write_export(export, int(sys.argv[1]))
        unpacked = zipfile.ZipFile(export).infolist()[0].file_size
        start = time.process_time()
        values = read_measurements(export, None).values
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{unpacked / 1e6:,.0f} MB, {len(values):,} daily values")
    print(f"{seconds:.1f} CPU seconds, peak {peak / 1e3:.0f} MB")

"""The limits are as docs/limits.md says, and input far past them costs little and loses nothing."""

import io
import json
import re
import subprocess
import sys
import zipfile
from datetime import timedelta
from pathlib import Path
from pkgutil import resolve_name

import pytest

from export.endpoint import reading
from export.phone.tokens import Token
from resources import ledger
from resources.ledger import Ledger
from rules.errors import CosError
from rules.records.base import Notice
from tests.support.calendars import calendar, event
from tests.support.messages import message
from tests.support.served_home import request, served  # noqa: F401

_ROOT = Path(__file__).parents[2]
_UNITS = {"KB": 10**3, "MB": 10**6, "KiB": 2**10, "MiB": 2**20}
_FIGURE = re.compile(r"(\d[\d,]*)(?: (KB|MB|KiB|MiB))?")
_MEMORY, _CPU_SECONDS = 700_000_000, 30
_HUGE = 50_000_000_000

# Each row's figures, in order. A name with no module is in the module before it, under `resources`.
_CONSTANTS = {
    "A message in a file": "mail.mime:MAX_MESSAGE_BYTES",
    "Its header": "mail.mime:_MAX_HEADER_BYTES mail.headers:_MAX_FIELD",
    "MIME structure": "mail.structure:MAX_DEPTH MAX_PARTS",
    "Text parts": "mail.structure:MAX_TEXT_PARTS _PLAIN_BYTES _HTML_BYTES",
    "Stored text": "mail.normalizer:MAX_TEXT",
    "HTML nesting": "mail.html_text:_MAX_DEPTH",
    "A subject or a name": "mail.normalizer:_MAX_LINE",
    "Lists": "mail.normalizer:_MAX_RECIPIENTS _MAX_RECIPIENTS _MAX_ATTACHMENTS mail.headers:_MAX_REFERENCES",
    "One IMAP answer": "imap.wire:_MAX_BYTES_PER_COMMAND",
    "Files in a source, other than mail": "file_source:MOST_FILES",
    "A statement": "statements:MOST_BYTES statements.rows:MOST_ROWS statements.table:MOST_COLUMNS",
    "A workbook": "statements.sheets:MOST_UNPACKED _MOST_CELLS",
    "A statement in HTML": "mail.html_text:_MAX_DEPTH",
    "A calendar": "calendars.calendar_file:MOST_BYTES",
    "A calendar source": "calendars.snapshots:MOST_ENTRIES",
    "`cos read calendar`": "rules.calendar.occurrences:MOST_OCCURRENCES",
    "A recurrence": "rules.calendar.recurrence:MOST_A_DAY _MOST_COUNTED",
    'A move of "this and all following"': "rules.calendar.occurrences:_MOST_DAYS_MOVED",
    "An address book": "contacts.address_books:MOST_BYTES",
    "A health CSV": "health.reader:MOST_CSV_BYTES",
    "An Apple Health export": "health.apple:MOST_BYTES _LONGEST_TAG _DEEPEST",
    "A typed memo": "voice.text:MOST_BYTES",
    "A recording": "voice.hearing:MOST_HOURS file_source:MOST_BYTES",
    "A file of frames": "activity.folder:MOST_BYTES",
    "A screenshot": "activity.ocr:MOST_IMAGE_BYTES",
    "A backup, unpacked": "backups.archive:_ALWAYS_ALLOWED _EXPANSION_LIMIT",
    "A ledger's line": "ledger:LONGEST_LINE",
    "A config file, rule pack or page of the model": "config:MOST_TYPED_BYTES",
    "`USER.md`": "memory.profile:_LARGEST",
    "A password file": "credentials:_MAX_BYTES",
    "A fact": "rules.memory.understanding:LONGEST",
    "A skill": "proposals:LONGEST_SKILL",
    "A search": "search.query:_MOST_TERMS _LONGEST",
    "An SQL query": "cos_assets.cli.sql:MOST_QUERY_BYTES warehouse.query:MOST_SECONDS MOST_ROWS",
    "Reads": "export.endpoint.reading:READS_A_MINUTE",
    "Posts": "export.endpoint.dropping:POSTS_A_MINUTE",
    "A correction or receipt": "drop:CORRECTIONS.most_bytes RECEIPTS.most_waiting",
    "Posted frames": "drop:FRAMES.most_bytes activity.posting:MOST_SCREENSHOTS drop:FRAMES.most_waiting",
    "A posted memo": "drop:MEMOS.most_bytes MEMOS.most_waiting",
    "A webhook": "webhooks.posting:MOST_BYTES _MOST_KEPT",
    "A watched page": "watches.fetch:_BYTES _REDIRECTS",
    "A model's answer": "models.chat:_MOST_BYTES",
    "An answer from ActivityWatch": "activity.server:_MOST_BYTES",
}


def _values(names):
    module = ""
    for name in names.split():
        stated, _, constant = name.rpartition(":")
        module = stated or module
        package = "" if module.startswith(("rules.", "export.", "cos_assets.")) else "resources."
        yield resolve_name(f"{package}{module}:{constant}")


def test_the_table_of_limits_gives_the_figures_that_the_code_uses():
    page = (_ROOT / "docs" / "limits.md").read_text("utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \| [^|]+ \|$", page, re.M)
    stated = {
        what: [int(number.replace(",", "")) * _UNITS.get(unit, 1) for number, unit in _FIGURE.findall(limit)]
        for what, limit in rows
        if what != "What"
    }
    assert stated == {what: list(_values(names)) for what, names in _CONSTANTS.items()}


def capped(installation, work, *arguments, memory=_MEMORY):
    """What `work`, an expression on `installation` and `arguments`, gives in a process with little room."""
    script = f"""
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({memory}, {memory}))
resource.setrlimit(resource.RLIMIT_CPU, ({_CPU_SECONDS}, {_CPU_SECONDS}))
from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Notice
from tests.support.installation import Installation
installation = Installation.__new__(Installation)
installation.home, arguments = Home(pathlib.Path(sys.argv[1])), json.loads(sys.argv[2])
print(json.dumps({work}))
"""
    command = [sys.executable, "-c", script, installation.home.root, json.dumps(arguments, default=str)]
    done = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, input=" " * 2_000_000)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


def sparse(path, size, start=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(start)
        file.truncate(size)
    return path


def zipped(members, declared=None):
    """`declared` is the unpacked size that the last member claims."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        archive.filelist[-1].file_size = declared or archive.filelist[-1].file_size
    return out.getvalue()


def _ods(rows):
    sheet = f"<office:spreadsheet><table:table table:name='a'>{rows}</table:table></office:spreadsheet>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": sheet,
        }
    )


def test_a_command_refuses_input_past_a_limit_in_words_and_in_little_room(installation, tmp_path):
    def saved(content):
        path = tmp_path / str(len(list(tmp_path.iterdir())))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    huge, book = sparse(tmp_path / "huge", _HUGE, b"Date,Amount\n"), {"[Content_Types].xml": ""}
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    cell = "<table:table-cell table:number-columns-repeated='16000' office:value='1'/>"
    statements = {
        "over 20 MB": huge,
        "over 50,000 rows": saved("Date: 1\nAmount: 1\n" * 50_001),
        "over 500 columns": saved("Date,Amount\n" + "1," * 600),
        "unpacks to over 100 MB": saved(zipped(book | {"xl/worksheets/1.xml": ""}, _HUGE)),
        "over 20,000,000 cells": saved(zipped(book | {"xl/worksheets/1.xml": '<c r="XFD1048576"/>'})),
        "spans over 20,000,000": saved(
            _ods(f"<table:table-row table:number-rows-repeated='5000'>{cell}</table:table-row>")
        ),
        "declares entities": saved(f'<!DOCTYPE d [<!ENTITY e0 "a">{laughs}]><d><BkToCstmrStmt/>&e9;</d>'),
        "nested too deeply": saved("<table><tr><td>" * 30_000),
        "no table with dates": saved("<table>" + "<tr><td colspan=500><div>" * 4000 + "<div>" * 200_000),
    }
    days = ("--from", "2026-01-01", "--to", "2026-12-31")
    cases = {words: ["read", "statement", path] for words, path in statements.items()} | {
        "larger than 50 MB": ["read", "calendar", huge, *days],
        "is larger than 50": ["read", "calendar", saved(zipped({"a.ics": ""}, _HUGE)), *days],
        "over 20 MB, and no Apple": ["read", "health", huge],
        "over 20,000 MB": ["read", "health", saved(zipped({"export.xml": ""}, _HUGE))],
        "nested over 100": ["read", "health", saved("<HealthData>" + "<a>" * 100_000)],
        "record of over": ["read", "health", saved('<HealthData><a b="' + "c" * 11_000_000)],
        "over 100 MB": ["contact", "import", huge],
        "damaged or cut short": ["backup", "import", sparse(tmp_path / "huge.gz", _HUGE, b"\x1f\x8b\x08")],
        "longer than 2,000": ["remember", "a " * 2000],
        "20,000 characters": ["proposals", "skill", "tidy", saved("a " * 10**6)],
        "40 words": ["search", "a " * 41],
        "over 1,000,000 bytes": ["sql", "-"],
    }
    answers = capped(installation, "[vars(installation.cos(*each)) for each in arguments]", *cases.values())
    wrong = [(words, got) for words, got in zip(cases, answers, strict=True) if words not in got["stderr"]]
    assert wrong == [], wrong
    assert {got["exit_code"] for got in answers} == {2}


def _bill(number, tail=b"", **more):
    text = f"Your payment of AUD {number}.00 failed. Please pay by 31 July 2026."
    how = {"text": text, "sender": f"billing@shop{number}.example"} | more
    return message(f"Payment failed for order {number}", **how) + tail


def test_a_run_names_what_is_past_a_limit_reads_the_rest_and_changes_no_file(installation, tmp_path):
    head = _bill(13).partition(b"Content-Type")[0]
    nested = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(5000))
    for raw in (
        _bill(11),
        _bill(12, text=None, html="<div>" * 70_000 + "Your payment failed."),
        head + nested,
        _bill(14).partition(b"Content-Type")[0]
        + b"Content-Type: multipart/mixed; boundary=b\n\n"
        + b"--b\n\na\n" * 10**5,
        _bill(15).replace(b"Content-Type", b"X-Filler: " + b"a " * 10**6 + b"\r\nContent-Type", 1),
    ):
        installation.deliver(raw)
    oversized = [sparse(installation.deliver(_bill(16)), _HUGE)]
    sound = {
        "statements": ("csv", b"Date,Description,Amount\n2026-07-27,Grocer,-65.20\n2026-07-28,Pay,900.00\n"),
        "calendar": ("ics", calendar(event("Dentist", "20260730T0900"))),
        "health": ("csv", b"Date,Weight (kg)\n2026-07-27,72.5\n"),
        "voice": ("txt", b"I need to call the plumber by Friday"),
    }
    for kind, (suffix, content) in sound.items():
        oversized.append(sparse(tmp_path / kind / f"huge-{kind}.{suffix}", _HUGE))
        (tmp_path / kind / f"sound.{suffix}").write_bytes(content)
        installation.configure(**{f"sources__{kind}": {"kind": kind, "path": str(tmp_path / kind)}})
    oversized.append(sparse(installation.home.config_file("policy"), _HUGE))

    latest = capped(installation, "installation.run()")

    warnings = " ".join(warning["text"] for warning in latest["warnings"])
    assert all(
        re.search(rf'huge-{kind}\.\w+"[^.]+(over|larger than) [\d,]+ MB', warnings) for kind in sound
    ), warnings
    assert "policy.toml" in warnings and not latest["emergency"]
    senders = {source["from"] for item in latest["items"] for source in item["sources"]}
    assert senders >= {f"billing@shop{number}.example" for number in range(11, 17)}
    stored = b"".join(path.read_bytes() for path in (installation.home.root / "artefacts").rglob("*.jsonl"))
    assert all(word in stored for word in (b"Grocer", b"Dentist", b"72.5", b"plumber"))
    assert {path.stat().st_size for path in oversized} == {_HUGE}


def test_a_ledger_line_larger_than_memory_costs_only_itself(installation, tmp_path):
    kept = Ledger(tmp_path / "ledger.jsonl", Notice)
    kept.append(Notice(code="before", text=""))
    sparse(kept.path, 250_000_000)
    kept.append(Notice(code="after", text=""))
    opened = "Ledger(pathlib.Path(arguments[0]), Notice)"
    work = f"[[each.code for each in way] for it in [{opened}] for way in (it, it.newest_first())]"
    assert capped(installation, work, kept.path, memory=250_000_000) == [
        ["before", "after"],
        ["after", "before"],
    ]


def test_a_ledger_refuses_a_record_that_it_could_not_read_back(tmp_path, monkeypatch):
    kept, fits = Ledger(tmp_path / "ledger.jsonl", Notice), Notice(code="a", text="b" * 50)
    monkeypatch.setattr(ledger, "LONGEST_LINE", len(fits.model_dump_json()))
    kept.append(fits, fits)
    with pytest.raises(CosError, match="nothing was added"):
        kept.append(fits, Notice(code="a", text="b" * 51))
    assert list(kept) == list(kept.newest_first()) == [fits, fits]


def test_too_many_reads_are_refused_for_a_minute_and_only_to_that_caller(served, monkeypatch):  # noqa: F811
    monkeypatch.setattr(reading, "READS_A_MINUTE", 3)
    served.endpoints[served.port] = reading.ReadEndpoint(served.home, lambda: served.now)
    served.publish()
    assert [request(served.port, "GET", "/latest.json").status for _ in range(4)] == [401, 401, 401, 429]
    assert [served.get("/calendar.ics").status == 429 for _ in range(4)] == [False, False, False, True]
    assert request(served.port, "GET", "/", served.bearer(Token.READ)).status == 200
    served.now += timedelta(minutes=1)
    assert request(served.port, "GET", "/latest.json").status == 401

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from resources.ledger import Ledger
from rules.records.base import Notice

notices = st.builds(Notice, code=st.text(max_size=5), text=st.text() | st.just("long " * 5000))


@given(st.lists(st.tuples(notices, st.floats(0, 0.99) | st.none()), max_size=8))
def test_a_write_cut_at_any_byte_costs_only_its_own_record(writes):
    with tempfile.TemporaryDirectory() as folder:
        ledger, whole = Ledger(Path(folder) / "day" / "ledger.jsonl", Notice), []
        for record, cut in writes:
            ledger.append(record)
            if cut is None:
                whole.append(record)
            else:
                data, size = ledger.path.read_bytes(), len(record.model_dump_json().encode())
                ledger.path.write_bytes(data[: len(data) - 1 - size + int(size * cut)])
        assert list(ledger) == whole
        assert list(ledger.newest_first()) == whole[::-1]
        assert ledger.last() == (whole[-1] if whole else None)


@given(st.lists(st.sampled_from([b"", b"\n", b'{"code": "9', b"x" * 90]), max_size=9), st.integers(0, 9))
def test_halving_finds_the_same_place_as_reading_from_the_start(tears, start):
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger(Path(folder) / "ledger.jsonl", Notice)
        lines = (b'%s\n{"code": "%d", "text": ""}\n' % (tear, number) for number, tear in enumerate(tears))
        ledger.path.write_bytes(b"".join(lines))
        assert list(ledger.onwards(lambda each: int(each.code) >= start)) == list(ledger)[start:]

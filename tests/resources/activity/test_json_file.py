import json
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.activity import json_file, stored
from resources.activity.json_text import in_utf8, parsed_line, whole_document
from tests.support.frames import frame, outline

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(SCALARS, lambda each: st.lists(each) | st.dictionaries(st.text(), each), max_leaves=6)


@settings(max_examples=150)
@given(
    st.lists(VALUES, max_size=4) | st.dictionaries(st.text(), VALUES, max_size=3),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([{}, {"indent": 1, "ensure_ascii": False}]),
    st.integers(3, 40),
    st.sampled_from([0, 0, 1, 2, 8]),
)
def test_a_file_read_in_pieces_is_what_it_is_when_read_whole(
    tmp_path_factory, document, encoding, style, chunk, lost
):
    text, path = json.dumps(document, **style), tmp_path_factory.getbasetemp() / "pieces.json"
    path.write_bytes(text[: len(text) - lost].encode(encoding))
    with patch.object(json_file, "_CHUNK", chunk):
        found = list(json_file.records(path))
    data = in_utf8(path.read_bytes())
    if (whole := whole_document(data)) is None:
        assert found == data.splitlines(keepends=True)
    else:
        assert list(map(parsed_line, found)) == (whole if isinstance(whole, list) else [whole])


def _lines(frames):
    return "".join(json.dumps(each) + "\n" for each in frames)


@pytest.mark.parametrize(
    "saved",
    [
        lambda frames: _lines(frames).encode(),
        lambda frames: ('{"at": "torn\n' + _lines(frames)).encode("utf-16"),
        lambda frames: json.dumps(frames).encode(),
    ],
    ids=["lines", "utf-16 with a torn start", "an array"],
)
def test_a_file_of_frames_is_never_in_memory_whole(screen, saved):
    screen.write([frame(0)], "first.jsonl")
    screen.take_in()  # so that imports are not counted
    (screen.folder / "long.json").write_bytes(saved([frame(n / 20, unused="x" * 60_000) for n in range(201)]))
    tracemalloc.start()
    try:
        screen.take_in()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert outline(stored.sessions(screen.home)) == [(0, 10, "Editor")]
    assert peak < 6_000_000  # half of the file


def test_a_last_line_with_no_end_is_not_read_again_when_the_file_grows(screen):
    path = screen.folder / "frames.jsonl"
    path.write_text("no frame\n" + _lines([frame(0)]).rstrip())
    screen.take_in()
    path.write_text(path.read_text() + "\n" + _lines([frame(1), []]))
    (told,) = screen.take_in()
    assert "1 line of" in told.text and "line 4" in told.text
    assert outline(stored.sessions(screen.home)) == [(0, 1, "Editor")]

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import InputError
from rules.memory.profile import notes_in, with_amended, without_note

PROFILE = """\
# About me
<!-- a comment

that goes on -->
I live in Newtown,
near the station.

Food
----
- No peanuts
  - nor satay
- Oat milk
- Oat milk
"""


def test_each_paragraph_and_list_item_is_one_note_with_its_own_id():
    notes = notes_in(PROFILE)
    assert [(note.heading, note.text) for note in notes] == [
        ("About me", "I live in Newtown,\nnear the station."),
        ("Food", "No peanuts\n  - nor satay"),
        ("Food", "Oat milk"),
        ("Food", "Oat milk"),
    ]
    assert len({note.id for note in notes}) == 4


def test_of_two_equal_notes_only_one_is_forgotten():
    assert without_note(PROFILE, notes_in(PROFILE)[2]) == PROFILE.removesuffix("- Oat milk\n")


def test_words_that_would_swallow_or_rename_other_notes_are_refused():
    with pytest.raises(InputError, match="one note"):
        with_amended(PROFILE, notes_in(PROFILE)[0], "# A heading")


LINES = ["", "# Head", "- item", "  more", "1. first", "words", "---", "```", "<!-- c -->", "* star"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=10), st.sampled_from(["\n", "\r\n"]))
def test_an_edit_leaves_every_line_outside_its_note(lines, newline):
    profile = newline.join(lines)
    for note in notes_in(profile):
        with suppress(InputError):
            amended = with_amended(profile, note, "changed").split(newline)
            assert (
                amended[: note.start] + amended[note.start + 1 :] == lines[: note.start] + lines[note.end :]
            )
        with suppress(InputError):
            left = filter(None, without_note(profile, note).split(newline))
            assert list(left) == list(filter(None, lines[: note.start] + lines[note.end :]))

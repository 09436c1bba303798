from hypothesis import given, settings
from hypothesis import strategies as st

from rules.email.redaction_spans import Text, stems

LISTED = stems("pass|pin|ass|clé")
UNLISTED = ("pass", "ssp", "é")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["PASS", "pin", "s", "p", "Clé", "İ", "😀", " "])).map("".join))
def test_every_start_of_a_stem_is_found_whether_or_not_it_was_listed(original):
    text = Text(original)
    for wanted in (LISTED, UNLISTED):
        assert text.places(wanted) == [at for at in range(len(original)) if text.lower.startswith(wanted, at)]

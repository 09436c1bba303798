import unicodedata

from rules.records.settings import Work
from rules.voice.screening import from_text


def test_an_accent_saved_apart_from_its_letter_reads_the_same():
    memo, work = "I need to call Zoë by Friday.\n\nSend the Nestlé deck.", Work(terms=("Nestlé",))
    apart = from_text(unicodedata.normalize("NFD", memo), work)
    assert apart == from_text(memo, work)
    assert [each.text for each in apart.passages] == ["I need to call Zoë by Friday."]

"""What the words around a match say about it."""

from rules.dates.forms import Form
from rules.dates.tokens import Stretch
from rules.dates.vocabulary import Vocabulary

_SENTENCE_ENDS = frozenset(".!?;")
_TENSE_REACH = 5  # words
_TENSES = (("past", -1), ("future", 1), ("no_tense", 0))


class Context:
    def __init__(self, vocabulary: Vocabulary, languages: tuple[str, ...], stated: str | None) -> None:
        self._list = vocabulary.context
        self._languages = languages
        self._stated = stated
        self._tenses = {word: tense for name, tense in _TENSES for word in self._list(name)}

    def allows(self, form: Form, stretch: Stretch, first: int, after: int) -> bool:
        """Whether the form's conditions hold for the words from `first` up to `after`."""
        for test, name in form.conditions:
            if not self._holds(test, name, form.language, stretch, first, after):
                return False
        return True

    def _holds(self, test: str, name: str, language: str, stretch: Stretch, first: int, after: int) -> bool:
        # What rules a date out in one language does so in all, as each of them reads dates in digits.
        if test == "<":
            if name == "start":
                return stretch.begins_line(first) or stretch.words[first - 1] in _SENTENCE_ENDS
            return _preceded(stretch.words, first, self._list(name, language))
        if test == "!<":
            return stretch.begins_line(first) or not _preceded(stretch.words, first, self._list(name))
        if test == "!>":
            return not _followed(stretch, after, self._list(name))
        if name in ("end", "stop") and _at_pause(stretch, after):
            return True
        return _followed(stretch, after, self._list(name, language))

    def tense(self, words: list[str], first: int) -> int:
        """-1 or 1 when the nearest telling word before a date puts it in the past or the future, else 0."""
        tenses = self._tenses
        for word in reversed(words[max(0, first - _TENSE_REACH) : first]):
            if word in tenses:
                return tenses[word]
            if not word[0].isalnum() and word != ":":
                break
        return 0

    def language(self, words: list[str], first: int) -> str | None:
        """The message's language or, failing that, the one whose common words stand out nearby."""
        if self._stated:
            return self._stated
        nearby = words[max(0, first - 10) : first + 10]
        counts = {code: len(self._list("common", code).intersection(nearby)) for code in self._languages}
        leaders = [code for code, count in counts.items() if count == max(counts.values())]
        return leaders[0] if len(leaders) == 1 else None

    def is_false_friend(self, words: list[str], first: int, language: str) -> bool:
        """French "hier" is yesterday, and German "hier" is here."""
        if words[first] not in self._list("false_friend", language):
            return False
        return self.language(words, first) not in (language, None)

    def is_verb(self, text: str, stretch: Stretch, first: int, after: int, language: str) -> bool:
        """Whether a match ends in a month's name that is an ordinary word here, as in "step 3 may fail"."""
        if stretch.words[after - 1] not in self._list("homonym", language) or _at_pause(stretch, after):
            return False
        if text[stretch.offset + stretch.bounds[2 * after - 2]].isupper():
            return _followed(stretch, after, self._list("verb"))
        return not (
            stretch.words[after][0].isdigit() or self._holds(">", "stop", language, stretch, first, after)
        )

    def is_card_expiry(self, words: list[str], first: int) -> bool:
        """On a card, "08/27" is a month and a year."""
        return _preceded(words, first, self._list("expiry")) and not self._list("card").isdisjoint(
            words[max(0, first - 12) : first]
        )


def _preceded(words: list[str], first: int, phrases: set[str]) -> bool:
    if first and words[first - 1] == ":" and ":" not in phrases:
        first -= 1
    return first > 0 and (
        words[first - 1] in phrases or " ".join(words[max(0, first - 2) : first]) in phrases
    )


def _followed(stretch: Stretch, after: int, phrases: set[str]) -> bool:
    words = stretch.words
    if after == len(words) or stretch.begins_line(after):
        return False
    return words[after] in phrases or " ".join(words[after : after + 2]) in phrases


def _at_pause(stretch: Stretch, after: int) -> bool:
    if after == len(stretch.words) or stretch.begins_line(after):
        return True
    word = stretch.words[after]
    if word in ("-", ".", ",", ":"):
        end = stretch.bounds[2 * after + 1]
        return not stretch.folded[end : end + 1].isalnum()
    return word[0] in '!?;()[]|"\n'

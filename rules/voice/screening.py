"""From heard or typed words to passages that may be stored: no work talk, and no secret."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from rules.email.boundary import mentions_work
from rules.memory.understanding import without_secrets
from rules.plain_text import printable
from rules.records.settings import Work
from rules.voice import phrases as p
from rules.voice.clauses import clauses
from rules.voice.memo import Passage, Transcript

_DOUBTED = 0.5  # a word's probability, below which it is marked
_WRAPPED = 60  # characters from which a line that stops in mid-sentence is taken to go on
_LONGEST = 120  # words in a passage
_ASIDE = 8  # passages after "work stuff" that are work, unless the subject is changed sooner

_MARKUP = re.compile(
    r"^\s*(?:(?:[-*+•]|\d{1,3}[.)])\s+(?!\[[ xX]\])|[-*+]\s+|#{1,6}\s+)|\*\*|`|<!--.{0,200}?-->|\x1b\[[\d;]*m"
)
_WORK_TALK = p.pattern(rf"\b{p.WORK_TALK}(?!\w)")
_WORK_HEADING = p.pattern(rf"work(?: (?:for )?{p.WHEN}| to-?dos?| list| tasks)?[ :]*")
_FILLERS = p.pattern(rf"\b(?:{p.FILLER}|some|an?|quick|first|this|is|few|of|couple|just)\b")
_NEW_SUBJECT = p.pattern(
    rf"(?:{p.FILLER}\W+){{0,6}}(?:anyway|separately|personal\w*|back to|at home|home|not work|non-work"
    r"|enough "
    r"(?:about|of) work)\b"
)
_JOINS = p.pattern(rf"(?:{p.HESITATION}\W+)*(?:and|but|also|oh|plus|{p.TURN})\b")
_OWN_MATTER = p.pattern(rf"\b(?:{p.OBLIGED}|{p.REMINDER}|{p.PROMISED}|{p.DECIDED}|{p.STATE})\b")
_REFERS_BACK = p.pattern(
    rf"(?:{p.FILLER}\W+){{0,6}}(?:(?:{p.OBLIGED}|{p.REMINDER}|{p.INTENDS}) (?:\w+ ){{1,2}})?(?:it|its|that"
    r"|they"
    r"|them|he|she|him)\b"
)
_DIGIT = p.any_of(r"""\d+, zero, oh, one, two, three, four, five, six, seven, eight, nine, double, triple,
    \w+teen, (?:twen|thir|for|fif|six|seven|eigh|nine)ty""")
_NUMBER_LABEL = p.any_of("""pin, pin number, code, passcode, combination, combo, cvv, cvc, otp, tfn, ssn, bsb,
    iban, (?:card|account|passport|licen[cs]e|security|tax file|medicare|insurance|routing) number""")
_SPOKEN_NUMBER = p.pattern(
    rf"(?<!post )(?<!zip )(?<!postal )(\b{_NUMBER_LABEL}\b(?:\W+[a-z'’]+){{0,10}}?\W+)"
    rf"(?:[a-z]{{1,2}}[ -]?)?(?:{_DIGIT}(?:[ ,.-]+(?:(?:to|too|for) )?{_DIGIT}){{2,}}|\d\d+[ ,-]+\d\d+"
    rf"|\d{{3,}})\b"
)
_WORD_LABEL = p.any_of("pass ?word, pass ?phrase, seed phrase, recovery (?:phrase|words), security answer")
_SPOKEN_WORD = p.pattern(
    rf"(\b{_WORD_LABEL}(?:(?: [\w'’-]+){{0,5}}? (?:is now|is|was|are)\b|['’]s|\s*[:=,]|(?= \S*\d))[ :,]*"
    rf"|\b(?:changed|set|reset) (?:[\w'’-]+ ){{0,4}}{_WORD_LABEL} to )"
    r"(?! ?(?:(?:in|on|kept|stored|saved|written|due|expir\w+|not)\b|\[secret\]\W*$))\S.*"
)
_SECRET_FOLLOWS = p.pattern(rf"\b(?:{_WORD_LABEL}|{_NUMBER_LABEL})(?:(?: [\w'’-]+){{0,5}} is\W*|:)$")


class Word(NamedTuple):
    text: str  # with the space before it
    second: float
    probability: float = 1


@dataclass(frozen=True)
class _Clause:
    passage: Passage
    ends_sentence: bool
    opens_paragraph: bool = False


def from_speech(words: Sequence[Word], work: Work) -> Transcript:
    texts = [printable(word.text) for word in words]
    starts, text = [0, *accumulate(map(len, texts))], "".join(texts)
    found = []
    for start, end in _spans(text):
        first, last = (bisect_right(starts, place) - 1 for place in (start, end - 1))
        runs = groupby(words[first : last + 1], lambda word: word.probability < _DOUBTED)
        doubted = ("".join(word.text for word in run).strip(" ,.!?") for low, run in runs if low)
        passage = Passage(
            text=text[start:end], second=int(words[first].second), unsure=tuple(filter(None, doubted))
        )
        found.append(_Clause(passage, text[end - 1] in ".!?"))
    return _screened(found, work)


def from_text(typed: str, work: Work) -> Transcript:
    typed = unicodedata.normalize("NFC", typed)
    lines = [" ".join(printable(_MARKUP.sub("", line)).split()) for line in re.split(r"\r\n|\r|\n", typed)]
    pieces = [
        line + (" " if len(line) >= _WRAPPED and line[-1] not in ".!?" and after[:1].islower() else "\n")
        for line, after in zip(lines, [*re.split(r"\r\n|\r|\n", typed)[1:], ""], strict=True)
    ]
    starts, text = [0, *accumulate(map(len, pieces))], "".join(pieces)
    found = [
        _Clause(
            Passage(text=text[start:end], line=bisect_right(starts, start)),
            ends_sentence=text[end - 1] in ".!?" or text[end] == "\n",
            opens_paragraph=text.endswith("\n\n", 0, start),
        )
        for start, end in _spans(text)
    ]
    return _screened(found, work)


def is_work_talk(text: str, work: Work) -> bool:
    """Speech has no addresses to go by, so the employer's name and phrases such as "my boss" count too."""
    names = (name for domain in work.domains for name in (domain, domain.partition(".")[0].capitalize()))
    named = any(re.search(rf"\b{re.escape(name)}\b", text) for name in names if len(name) > 3)
    return named or mentions_work(text, work) or bool(_WORK_TALK.search(text))


def without_spoken_secrets(text: str) -> str:
    return without_secrets(_SPOKEN_NUMBER.sub(r"\1[secret]", _SPOKEN_WORD.sub(r"\1[secret]", text)))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for start, end in clauses(text):
        words = [word.span() for word in re.compile(r"\S+").finditer(text, start, end)]
        if any(map(str.isalnum, text[start:end])):
            for first in range(0, len(words), _LONGEST):
                yield words[first][0], words[first : first + _LONGEST][-1][1]


def _screened(found: Sequence[_Clause], work: Work) -> Transcript:
    kept, announced = [], False
    for passage in _personal(found, work):
        text = "[secret]" if announced else without_spoken_secrets(passage.text)
        announced = bool(_SECRET_FOLLOWS.search(passage.text))
        unsure = tuple(span for span in passage.unsure if span in text)
        kept.append(passage.model_copy(update={"text": text, "unsure": unsure}))
    return Transcript(passages=tuple(kept), work_passages=len(found) - len(kept))


def _personal(found: Iterable[_Clause], work: Work) -> Iterator[Passage]:
    """A work clause takes with it the rest of its thought, and a bare "work stuff" what it announces."""
    aside, was_work, unfinished = 0, False, False
    for clause in found:
        text = clause.passage.text
        if _NEW_SUBJECT.match(text) or (clause.opens_paragraph and aside < _ASIDE):
            aside, was_work, unfinished = 0, False, False
        named = is_work_talk(text, work)
        goes_on = (unfinished and not _JOINS.match(text)) or (was_work and _REFERS_BACK.match(text))
        was_work = named or aside > 0 or bool(goes_on)
        unfinished = named and not clause.ends_sentence and not _OWN_MATTER.search(text)
        rest = _FILLERS.sub("", _WORK_TALK.sub("", text))
        announces = bool(_WORK_HEADING.fullmatch(text)) or (named and not any(map(str.isalnum, rest)))
        aside = _ASIDE if announces else max(aside - 1, 0)
        if not (was_work or announces):
            yield clause.passage

"""Cutting speech into clauses, with punctuation or without it."""

import re
from collections.abc import Iterator

from rules.voice import grammar as g
from rules.voice import phrases as p

_SENTENCE_END = re.compile(r"\n|(?<=[.!?…;])[\"”']? +")
_ABBREVIATION = p.pattern(r"\b(?:dr|mr|mrs|ms|prof|st|mt|vs|etc|e\.g|i\.e|approx|[a-z])\. *$")
_CLOCK_END = re.compile(r"\b[ap]\.m\. +(?:I\b|[A-Z](?!\w+day))")
_MONTH_END = p.pattern(r"\b(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|no)\. +\d")
_CORRECTION = p.pattern(
    rf"(?:{p.CORRECTING}\W+)+(?:(?:it['’]?s|on|by|at|the|next|this) )*"
    rf"(?:{p.WHEN}|\$?\d|\w+(?:th|st|nd|rd)\W*$)"
)
_QUOTATION = re.compile(r'"[^"\n]{1,400}"|“[^”\n]{1,400}”')

_NOUN = rf"(?:my|our|the|her|his|\w+['’]s) (?:(?!(?:{g.SUBJECT}|it|and|so)\b)[\w'’-]+ ){{1,4}}?"
_SPEAKER = rf"(?:(?:my|the|dr\.?) \w+|(?!(?:i|we|{p.FILLER}|\w+ly)\b)\w+)"
# These begin a thought wherever they stand.
_OWN = p.any_of(rf"""{p.OBLIGED}, (?!to.?do|reminder){p.REMINDER}, {p.NOTED}, {p.TAKEN_BACK}, {p.FALLS_TO_ME},
    no need to, (?=i|we)(?:{p.PROMISED}|{p.DECIDED}|{p.FEELS}|{p.SAVES}), (?=i |question){p.WONDERS},
    maybe (?:i|we), (?:i|we)(?:'ve| have)? (?:already|just|finally) {p.DONE}, (?:i|we) {p.ADVERBS}{p.DENIED},
    i'm allergic, i(?:'ve got| have| have got) (?:an?|the|my) (?:\w+ ){{0,2}}appointment, for work,
    work (?:thing|stuff|note)""")
# These do after a pause, or where there is no punctuation to go by.
_LOOSE = p.any_of(rf"""{_NOUN}{p.STATE}, {_SPEAKER} (?:keeps )?(?:{p.SAYS}|{p.ASKED_OF_ME}),
    (?:i|we)(?:'ve)? {p.DONE}, {p.INTENDS}, need to, gotta, ask (?:the |my )?{p.CLINICIAN}""")
_THIRD_PERSON = (
    rf"(?:(?:{g.DETERMINER} (?:[\w-]+ ){{0,2}}?)?[\w-]+(?<!\blet)(?:['’]s (?:\w+ing|{g.PARTICIPLE}|due|gotta"
    r"|on|at|tomorrow|\w+day)| (?:is|are|was|were|has|needs))"
    r"|(?:the|my|our) (?:\w+ ){1,2}\w+s(?= (?:on \w+day|tomorrow|at \w))"
    r"|(?:he|she|they)(?:['’]\w+)?)"
)
# And these only after a word such as "and".
_JOINED = p.any_of(
    f"i, we, if, maybe, don't, {p.BARE_MUST}, {p.WONDERS}, {p.PROMISED}, {p.DECIDED}, {p.FEELS}, {p.REMINDER}"
)
_CUT = p.pattern(
    rf"(?<![\w'’-])(?:(?P<lead>(?:{p.FILLER}\b[, ]+){{1,6}}(?:{p.WHEN},? )?)?"
    rf"(?:(?P<own>{_OWN})|(?P<loose>{_LOOSE})|{_JOINED}|(?(lead){_THIRD_PERSON}|(?!)))(?![\w-])"
    rf"|(?P<turn>{p.TURN})(?![\w-])(?!\W*$))"
)
_TURNS = p.pattern(rf"\b{p.TURN}\b")
_HESITATES = p.pattern(rf"(?:{p.HESITATION}[, ]+)+")
_FILLERS = p.pattern(rf"\b(?:{p.FILLER}|{p.WHEN}|{p.NOTED}|{p.CORRECTING})\b")
# After one of these, what follows is part of the same thought.
_BINDING = p.any_of(rf"""{p.SUPPOSING}, {p.NOTED}, {p.REMINDER}, which, what, where, why, how, because, cause,
    (?:{p.SAYS}|{p.DECIDED}|{p.FEELS}|think|guess|reckon|know|sure|check|things?)(?: that)?, something, since,
    (?<!remember )when, until, before, after, while, like, is, do, to, of, for, about, with, at, in, on, from,
    by, the, a, my, i, we, you, he, she, they, not, (?!is|was|are)\w+['’](?:t|d|ll), what time, would, will,
    might, must, should, gotta, whole, all, (?:told|promised|tell) (?:my |the )?\w+""")
_BINDS = p.pattern(rf"\b{_BINDING}[,:]? $")
# These still lack their object, or the rest of their verb.
_UNFINISHED = p.pattern(r"(?:(?:\b(?:to|will|would|must|should|gotta)|['’](?:ll|d)) \w+|\w['’](?:s|ve)) $")
_CONDITION = p.pattern(rf"(?:{p.FILLER}\W+){{0,6}}(?:if|unless|in case|suppose|supposing|imagine|what if)\b")
_CONSEQUENCE = p.pattern(
    r"\w\W+(?:then |(?:i|we|they|it|he|she)(?:['’](?:ll|d)| (?:will|would|might|could|need|have to|should)))"
)
_RAMBLE = 18  # words without a mark, from which a sentence is taken to be several
_BEHIND = 80  # characters that a cut looks back


def clauses(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each. Together they hold every word."""
    masked = _QUOTATION.sub(lambda quote: '"' + "x" * (len(quote[0]) - 3) + quote[0][-2:], text)
    for start, end in _sentences(masked):
        for cut in _cuts(masked[start:end]):
            yield cut[0] + start, cut[1] + start


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for mark in _SENTENCE_END.finditer(text):
        near = max(mark.start() - 8, 0)
        shortened = _ABBREVIATION.search(text, near, mark.end()) or _MONTH_END.search(
            text, near, mark.end() + 1
        )
        goes_on = shortened and not _CLOCK_END.search(text, near, mark.end() + 10)
        if mark[0] == "\n" or not (goes_on or _CORRECTION.match(text[mark.end() : mark.end() + _BEHIND])):
            yield start, mark.end()
            start = mark.end()
    yield start, len(text)


def _cuts(sentence: str) -> Iterator[tuple[int, int]]:
    rambles = max(len(part.split()) for part in sentence.split(",")) >= _RAMBLE or not any(
        mark in sentence for mark in ".,!?"
    )
    start = 0
    for found in _CUT.finditer(sentence):
        if _begins_anew(sentence[max(start, found.start() - 4 * _BEHIND) : found.start()], found, rambles):
            yield start, found.start()
            start = found.start()
    yield start, len(sentence)


def _begins_anew(before: str, found: re.Match[str], rambles: bool) -> bool:
    lead = found["lead"] or ""
    said = len(re.findall(r"\w+", _FILLERS.sub("", before)))
    if said < 2:
        return False
    if found["turn"] or _TURNS.search(lead):
        return True
    if (condition := _CONDITION.match(before)) and not _CONSEQUENCE.search(before, condition.end()):
        return False
    if lead and not _HESITATES.fullmatch(lead):
        return True
    if _BINDS.search(before[-_BEHIND:]) and not (found["own"] and before.endswith(" is ") and said > 3):
        return False
    paused = bool(lead) or before.endswith(", ")
    if found["own"]:
        return said >= 3 or paused or rambles
    if found["loose"]:
        return said >= (3 if found["loose"].lower() == "gotta" else 4) and (
            paused or (rambles and not _lacks_object(before, found[0]))
        )
    return said >= 4 and (bool(lead) or (rambles and found[0].lower() == "if" and _is_new_condition(found)))


def _lacks_object(before: str, cut: str) -> bool:
    unfinished = _UNFINISHED.search(before[-_BEHIND:])
    return bool(unfinished) and not re.match(r"(?i)(?:i|we)\b", cut) and not re.search(r"day $", before)


def _is_new_condition(found: re.Match[str]) -> bool:
    """Whether an "if" has a consequence of its own, and does not hang on what came before."""
    return bool(_CONSEQUENCE.search(found.string, found.end() + 1, found.end() + _BEHIND))

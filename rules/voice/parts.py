"""Cutting one passage where a command begins, so that each thing to do stands by itself."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rules.dates import FoundDate
from rules.voice import grammar as g
from rules.voice import phrases as p
from rules.voice.commands import command_verb

_JOINT = p.pattern(
    rf"(?:,? (?:(?:{p.FILLER}|\+|&|(?:two|three|four|five)(?= {p.VERB} the))(?![\w'’]),? )+|, | )(?=\w)"
)
_STRONG = p.pattern(rf"\b(?:so|but|oh|{p.TURN})\b")
_LINK = p.pattern(r"\b(?:and|then|also|plus|two|three|four|five)\b|[+&,]")
# After "ring the vet and", these say what the call is for.
_PURPOSE = p.pattern(
    r"(?:ask|tell|check (?:if|whether|that|what|when)|find out|confirm|see|get (?:an? )?\w+$|make sure|query"
    r"|report|request|compare|arrange|(?:give|get|tell) (?:them|him|her))\b"
)
_CONTACTS = p.pattern(r"\b(?:call|ring|phone|email|text|message|contact|go|log|pop|write to)\b")
_SAME_THING = p.pattern(
    rf"\w+(?: {g.PARTICLE})? (?:it|them|that(?! \w+ \w)|him|her(?! \w)|one|by|before|on|and)\b"
)
_TAKES_A_VERB = p.pattern(
    r"\b(?:to|will|would|can|could|let|help\w*|made|usually|always|often|you|they|gonna|people)\b|['’](?:ll"
    r"|d)\b"
)
_HABIT = p.pattern(
    rf"\b(?:i|we) (?:\w+ly )?(?!{g.AUXILIARY}|{g.PARTICIPLE}\b|have|need|owe|keep|got|already|just)\w+"
)
_WITH_OBJECT = p.pattern(rf"{p.VERB} (?:{g.DETERMINER}|it|them|(?-i:[A-Z]))")
# As "paint" is in "buy nails and paint for the shed".
_NOUN = p.pattern(r"(?!apply|pay|look|register|ask|check|book|enrol)\w+ (?:for|from|at|in)\b")
_ALSO_PAST = p.pattern(r"(?:put|set|cut|read)\b")
# A verb after one of these is part of the same thought.
_BINDING = p.any_of(rf"""{g.SUBJECT}, (?!is$|are$){g.AUXILIARY}, {g.PREPOSITION}, {g.DETERMINER}(?<!that),
    {p.FILLER}, who, not, never, always, often, me, us, gotta, gonna, better, go, please, pls, do, just,
    still, \w+ly, an? \w+, ^(?:the|my|our) \w+s,
    (?:let|help|helped|make|made|see|saw|watch|watched|have|had) (?:\w+ )?\w+""")
_AWAITS = p.pattern(rf"(?:\b{_BINDING}|['’]\w\w?)$")
_NO_TOPIC = p.any_of(f"""{g.SUBJECT}, {g.PREPOSITION}, {g.SUBORDINATOR}, {g.AUXILIARY}, {p.CORRECTING},
    {p.FILLER}, it, its, not, due, probably, maybe, ideally, again, latest, the, deadline, back, same""")
_BETWEEN_DAYS = p.pattern(
    r"(?P<joint>,? and(?: then)? |, )(?:(?:the|my|our) )?"
    rf"(?:(?!{_NO_TOPIC}\b)[\w'’]+ ){{1,3}}(?:on |by )?$"
)
_UNMISTAKABLE = p.pattern(
    rf"{p.VERB} (?:the|my|our)\b|{p.ERRAND} it\b|(?:look|pick|drop|top|sort|fill) {g.PARTICLE}\b"
)
_NEVER_A_NOUN = p.pattern(r"(?:pay|buy|renew|cancel|send|collect|reschedule|submit) \w")


def command_joints(text: str, start: int, *, among_tasks: bool) -> Iterator[tuple[int, int]]:
    """The words between each thought and a command after it. The first thought's own verb is at `start`."""
    unmarked = not any(mark in text for mark in ".,!?")
    for joint in _JOINT.finditer(text, start):
        before, after = text[start : joint.start()], text[joint.end() :]
        if " " not in before or not _opens_anew(before, joint[0], after, among_tasks, unmarked):
            continue
        yield joint.span()
        start, among_tasks = joint.end(), True


def dated_joint(text: str, dates: Sequence[FoundDate]) -> tuple[int, int] | None:
    """The "and" in "dentist on Monday and optician on Tuesday", where each has a day of its own."""
    for first, second in pairwise(dates):
        if joint := _BETWEEN_DAYS.search(text, first.end, second.start):
            return joint.span("joint")
    return None


def _opens_anew(before: str, joint: str, after: str, among_tasks: bool, unmarked: bool) -> bool:
    if joint == " ":
        is_verb = _UNMISTAKABLE.match(after) or (among_tasks and _NEVER_A_NOUN.match(after))
        return unmarked and bool(is_verb) and not _AWAITS.search(before[-40:])
    if command_verb(after) is None:
        return False
    if _STRONG.search(joint):
        return True
    if among_tasks:
        is_purpose = _PURPOSE.match(after) and _CONTACTS.search(before)
        return not (is_purpose or _SAME_THING.match(after) or _NOUN.match(after))
    goes_on = _TAKES_A_VERB.search(before) or _HABIT.search(before) or _ALSO_PAST.match(after)
    return bool(_LINK.search(joint) and _WITH_OBJECT.match(after)) and not goes_on

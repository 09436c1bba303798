"""What sort of thing one clause says."""

import re
from enum import StrEnum
from typing import NamedTuple

from rules.voice import phrases as p


class Sort(StrEnum):
    TASK = "task"
    PROMISE = "promise"
    APPOINTMENT = "appointment"
    DEADLINE = "deadline"  # something expires or falls due
    FACT = "fact"
    DECISION = "decision"
    QUESTION = "question"
    SAVED = "saved"
    REFLECTION = "reflection"
    QUOTED = "quoted"
    NEGATED = "negated"
    HYPOTHETICAL = "hypothetical"
    DONE = "done"
    REMARK = "remark"

    @property
    def raises(self) -> bool:
        return self in (Sort.TASK, Sort.PROMISE, Sort.APPOINTMENT, Sort.DEADLINE)


class Sorted(NamedTuple):
    sort: Sort
    cue: str = ""  # the words before the thing to do, which a title leaves out


_LEAD = p.pattern(rf"(?:\W*(?:{p.FILLER}|{p.NOTED}|\[ \])(?![\w'’-]))*[\s,.:;…—–-]*")
_WHEN = rf"(?:{p.WHEN},? )?"
_DUTY = p.pattern(
    rf"(?:\b{p.OBLIGED}|\b(?!to.?do|reminder){p.REMINDER}|^{p.REMINDER}|\b{p.ASKED_OF_ME}|^{_WHEN}{p.BARE_MUST}(?! i\b| we\b))"
    rf"(?![\w'’])[ :,]*{p.ADVERBS}(?:remember to |make sure (?:to|i) )?"
)
_COMMAND = p.pattern(
    rf"{_WHEN}(?:please )?(?:go (?:and |to )?)?{p.VERB} (?!(?:is|was|were|are|from|of|went|came|has|had|it easy|this[,:]|me|you|sense)\b)"
)
_INTENT = p.pattern(rf"\b{p.INTENDS} {p.ADVERBS}(?={p.VERB}\b)")
_TO_SOMEONE = re.compile(
    r"\b(?:[Yy]ou|him|her|them|[Mm]um|[Mm]om|[Dd]ad)\b|^\w+ (?:.* to )?(?!\w+day)[A-Z][a-z]+\b"
)
_WANTS_DOING = p.pattern(
    r"\bneeds? (?:to be \w+(?:ed|id|nt|ne)|\w+ing)\b|\bha(?:s|ve) to be (?:\w+ed|paid|sent|in|back)\b"
)
_NOT_YET = p.pattern(rf"\b(?:i|we) (?:still haven['’]?t {p.DONE}|haven['’]?t {p.DONE}\b.*\byet)\b")
_NO_ACTION = p.pattern(
    r"(?:not|never|say|admit|confess|have (?:\w+ed|been|\w+en|left|paid|sent|lost|done|told|gone|\w+ought)|be (?!at|home|there|back)|"
    r"stop|try|learn to|accept|get better|have\b(?! (?:the|my|it)))\b|\W*$"
)
_PAST_DUTY = p.pattern(
    rf"\b(?:had to|needed to|was (?:going|supposed|meant) to|should have|(?:i|we)(?:['’]ve| have)? (?:already |just |finally )?{p.DONE}|already {p.DONE})\b|^(?:{p.DONE} |\[x\])"
)
_PROMISED, _DECIDED, _FEELS, _SAVES, _DENIED, _SUPPOSING, _NOTED = (
    p.pattern(rf"\b{each}(?!\w)")
    for each in (p.PROMISED, p.DECIDED, p.FEELS, p.SAVES, p.DENIED, p.SUPPOSING, p.NOTED)
)
_KEPT_ALREADY = p.pattern(r"\b(?:and|which) i (?:did|have|already did)\W*$|\bowe it to\b")
_SAYS = p.pattern(
    rf"(?<!\bi )(?<!\bwe )(?<!\bthat )(?<!\bit )\b{p.SAYS}\b(?! to (?:show|be))|\baccording to\b|^[\"“>]|\bquote\b.*\bunquote"
)
_WONDERS = p.pattern(rf"{p.WONDERS}(?!\w)|.*\?\W*$")
_FOR_CLINICIAN = p.pattern(
    rf"\b(?:ask|questions? for|mention to|raise with|bring up with) (?:the |my |our )?{p.CLINICIAN}(?!\w)"
)
_RECOMMENDED = p.pattern(
    rf"\brecommend\w* .*\b{p.MATERIAL}\b|\b{p.MATERIAL}\b.* recommend|^(?:read|watch|listen to) "
)
_FALLS_DUE = p.pattern(
    r"\b(?:(?:is|are|was|['’]s|falls|comes) (?:over)?due|due (?:on|by|in)|expires?|expired|expiring|runs? out|lapses|deadline"
    r"|up for renewal|renews|valid until|closes? on)\b"
)
_OCCASION = p.pattern(
    rf"\b(?:appointment|appt|booking|reservation|booked|interview|flight|check-?up|scan|(?:blood|eye|driving) test|haircut"
    rf"|hearing|exam|inspection|meeting|seeing|dinner|lunch|coffee with|party|wedding|concert|is coming|{p.CLINICIAN})(?!\w)"
)
_OFF = p.pattern(
    r"\b(?:cancell?ed|called off|is off|not|no longer|isn['’]?t|won['’]?t|can['’]?t|was|were|went|had)\b"
)
_YEARLY = p.pattern(r"\b(?:birthday|anniversary)\b(?! (?:party|dinner|lunch|drinks))")
_PERSONAL_FACT = p.pattern(
    r"\b(?:allergic|intolerant|\d+ (?:tablets|capsules|pills)|i weigh|blood (?:pressure|type|sugar)|(?:i|i['’]m|i am|started|stopped) (?:now )?(?:take|taking)\b.*"
    r"(?:\b|\d)(?:mg|milligrams?|tablets?|pills?|daily|a day|every)|(?:i|we) (?:keep|put|left|parked)\b.* (?:in|on|under|behind|at))\b"
)
_STATED = p.pattern(
    r"(?:my|our|the|\w+['’]s) (?:[\w'’-]+ ){1,5}?(?:(?:is|are) (?:(?:kept|stored|now) )?"
    r"(?:(?:in|under|behind|inside) (?:the|my|our)|called|named|\d|(?-i:[A-Z]))|takes|lives)"
    r"|.*\b(?:name|address|size|number|colou?r|model) is\b|(?-i:[A-Z]\w+) (?:likes|loves|prefers|lives|is vegetarian|is vegan)\b"
)


def without_lead(text: str) -> str:
    """Less the "um, oh and" before it."""
    lead = _LEAD.match(text)
    return text[lead.end() :] if lead else text


def sort_of(clause: str, *, dated: bool) -> Sorted:
    """`dated` says whether it names a day that is still to come, or was missed."""
    text = without_lead(clause)
    asked = _commitment(text, dated)
    # Only what stands before a commitment can undo it: "check if he said yes" is a task.
    scope = text[: len(asked.cue) or len(text)] if asked else text
    if asked and not asked.cue and _COMMAND.match(text):
        scope = ""
    if _SAYS.search(scope):
        return Sorted(Sort.QUOTED, asked.cue if asked else "")
    if _FOR_CLINICIAN.search(text) and not _DENIED.search(scope) and not _PAST_DUTY.search(scope):
        return Sorted(Sort.QUESTION)
    if _DECIDED.search(scope) and not _SUPPOSING.match(text):
        return Sorted(Sort.DECISION)
    if _WONDERS.match(text) and not (asked and "remind" in asked.cue.lower()):
        return Sorted(Sort.QUESTION)
    if _DENIED.search(scope) or re.match(r"(?i)(?:don['’]?t|do not|never) (?!forget|let me)", text):
        return Sorted(Sort.NEGATED)
    if _SUPPOSING.search(scope):
        return Sorted(Sort.HYPOTHETICAL)
    if _SAVES.search(text) or (_RECOMMENDED.search(text) and not dated):
        return Sorted(Sort.SAVED)
    if asked and not text.lower().startswith("[x]"):
        return asked
    return Sorted(_statement(text, dated, noted=bool(_NOTED.search(clause))))


def _commitment(text: str, dated: bool) -> Sorted | None:
    if promised := _PROMISED.search(text):
        return None if _KEPT_ALREADY.search(text) else Sorted(Sort.PROMISE, text[: promised.end()])
    for duty in _DUTY.finditer(text):
        is_mere_fact = duty[0].lower().rstrip().endswith("that") and not dated
        if not (_NO_ACTION.match(text, duty.end()) or is_mere_fact):
            return Sorted(Sort.TASK, text[: duty.end()])
    if (intent := _INTENT.search(text)) and dated:
        rest = text[intent.end() :]
        return Sorted(Sort.PROMISE if _TO_SOMEONE.search(rest) else Sort.TASK, text[: intent.end()])
    if _COMMAND.match(text) or _WANTS_DOING.search(text) or _NOT_YET.search(text):
        return Sorted(Sort.TASK)
    return None


def _statement(text: str, dated: bool, *, noted: bool) -> Sort:
    if _YEARLY.search(text) and not _FEELS.search(text):
        return Sort.FACT
    if dated and _FALLS_DUE.search(text) and not _PAST_DUTY.search(text):
        return Sort.DEADLINE
    if _FEELS.search(text):
        return Sort.REFLECTION
    if dated and _OCCASION.search(text) and not _OFF.search(text):
        return Sort.APPOINTMENT
    if _PAST_DUTY.search(text):
        return Sort.DONE
    if _PERSONAL_FACT.search(text) or _STATED.match(text) or _FALLS_DUE.search(text) or (noted and text):
        return Sort.FACT
    return Sort.REMARK

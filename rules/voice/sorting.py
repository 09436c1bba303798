"""What sort of thing one clause says."""

from enum import StrEnum
from typing import NamedTuple

from rules.voice import phrases as p
from rules.voice.commands import command_verb
from rules.voice.commitments import commitment
from rules.voice.occasions import is_charge, is_occasion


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


SILENCED = (Sort.QUOTED, Sort.NEGATED, Sort.HYPOTHETICAL)


class Sorted(NamedTuple):
    sort: Sort
    cue: str = ""  # the words before the thing to do, which a title leaves out


_REACH = 14  # words
_COUNTING = p.any_of(rf"""(?:one|two|three|four|five|first|second|third|next)(?=[,:]),
    number (?:one|two|three|four|five|\d), (?:one|first(?: off)?)(?= {p.VERB} the)""")
_LEAD = p.pattern(rf"(?:\W*(?:{p.FILLER}|{p.NOTED}|{_COUNTING}|\[ \])(?![\w'’-]))*[\s,.:;…—–-]*")
_OR_ELSE = p.pattern(rf" (?:if (?:i|we) (?:don['’]?t|do not)|unless (?:i|we)) {p.VERB}\b.*")
_CONTINGENT = p.pattern(r"(?:ll|going to|gonna) (?:\w+ )?(?:need|have) to .*\b(?:if|unless)\b")
_DONE = p.words(rf"""had to, needed to, was (?:going|supposed|meant) to, should have, already {p.DONE},
    ^(?:\w+ ){{1,2}}paid(?=,|\W*$), (?:i|we)(?:'ve| have)? (?:already |just |finally )?{p.DONE}, ^{p.DONE}""")
_DECIDED, _FEELS = p.own(p.DECIDED), p.own(p.FEELS)
_SAVES, _DENIED, _SUPPOSING, _NOTED = (
    p.pattern(rf"\b{each}(?!\w)") for each in (p.SAVES, p.DENIED, p.SUPPOSING, p.NOTED)
)
_FORBIDS = p.pattern(r"(?:don['’]?t|do not|never) (?!forget|let me|want to forget)")
_SAYS = p.pattern(
    rf"(?<!\bi )(?<!\bwe )(?<!\bthat )(?<!\bit )(?<!^)\b{p.SAYS}\b|\baccording to\b|^[\"“>]"
    r"|\bquote\b.*unquote"
)
_WONDERS = p.pattern(rf"{p.WONDERS}(?!\w)|.*\?\W*$")
_FOR_CLINICIAN = p.words(
    rf"(?:ask|questions? for|mention to|raise with|bring up with) (?:the |my |our )?(?:{p.CLINICIAN}|vet)"
    r"(?!\.?(?: \w+)? (?:for|to) )"
)
_RECOMMENDED = p.words(
    rf"recommend\w* .*\b{p.MATERIAL}, {p.MATERIAL}\b.* recommend\w*, ^(?:read|watch|listen to)"
)
_RUNS_FOR_A_TERM = p.any_of(
    "trial, lease, contract, warranty, subscription, policy, cover, membership, deal, rate"
)
_FALLS_DUE = p.words(rf"""due(?! to), overdue, expires?, expired, expiring, runs? out, lapses, deadline,
    renews, last day (?:to|for), cut-?off is, up for renewal, valid until, closes? on, payable, owing,
    {_RUNS_FOR_A_TERM}\b.* (?:ends|finishes|is up)""")
_YEARLY = p.words("(?:birthday|anniversary)(?! (?:party|dinner|lunch|drinks))")
_PERSONAL_FACT = p.words(r"""allergic, intolerant, i weigh, blood (?:pressure|type|sugar),
    \d+ (?:tablets|capsules|pills), \d+ ?(?:mg|milligrams?),
    (?:started|stopped|i'm|i am) taking \w+(?:in|ol|ide|ine), i take\b.*\b(?:tablets?|pills?|daily),
    (?:i|we) (?:keep|put|left|parked) (?:the|my|our)\b.* (?:in|under|behind)""")
_STATED = p.pattern(
    r"(?:my|our|the|\w+['’]s) (?:[\w'’-]+ ){1,5}?(?:(?:is|are) (?:(?:kept|stored|now) )?"
    r"(?:(?:in|under|behind|inside) (?:the|my|our)|called|named|\d|(?-i:[A-Z]))|takes|lives)"
    r"|(?!(?:it|this|that|he|she|there|\w+body)\b)(?:\w+ ){1,3}(?:is|are) (?:in|under|behind|inside) (?:the"
    r"|my|our)"
    r"|.*\bis (?:called|named) (?-i:[A-Z])|.*\b(?:name|address|size|number|colou?r|model) is\b"
    r"|(?!(?:he|she|it)\b)(?:my )?\w+ (?:likes|loves|prefers|lives|doesn['’]?t (?:eat|drink|like)"
    r"|is vegetarian|is vegan)\b"
)


def falls_due(text: str) -> bool:
    return bool(_FALLS_DUE.search(text))


def without_lead(text: str) -> str:
    """Less the "um, oh and" before it."""
    lead = _LEAD.match(text)
    return text[lead.end() :] if lead else text


def sort_of(clause: str, *, dated: bool) -> Sorted:
    """`dated` says whether it names a day that is still to come, or was missed."""
    text = without_lead(clause)
    if dated and _FALLS_DUE.search(text):
        text = _OR_ELSE.sub("", text)  # "it lapses on Friday if I don't pay" supposes nothing
    if text.lower().startswith("[x]"):
        return Sorted(Sort.DONE)
    asked = commitment(text, dated=dated)
    # Only what stands before a commitment can undo it: "check if he said yes" is a task.
    scope = "" if command_verb(text) is not None else _nearest(asked.cue) if asked and asked.cue else text
    if _SAYS.search(scope):
        return Sorted(Sort.QUOTED, asked.cue if asked else "")
    if _FOR_CLINICIAN.search(text) and not _DENIED.search(scope) and not _DONE.search(scope):
        return Sorted(Sort.QUESTION)
    if _DECIDED.search(scope) and not _SUPPOSING.match(text):
        return Sorted(Sort.DECISION)
    if _WONDERS.match(text) and not (asked and "remind" in asked.cue.lower()):
        return Sorted(Sort.QUESTION)
    if _DENIED.search(scope) or _FORBIDS.match(text):
        return Sorted(Sort.NEGATED)
    if _SUPPOSING.search(scope) or _CONTINGENT.search(text):
        return Sorted(Sort.HYPOTHETICAL)
    if _SAVES.search(text) or (_RECOMMENDED.search(text) and not dated):
        return Sorted(Sort.SAVED)
    if clause.startswith("[ ]") and not asked:
        return Sorted(Sort.TASK)
    if asked:
        return Sorted(Sort.PROMISE if asked.is_promise else Sort.TASK, asked.cue)
    return Sorted(_statement(text, dated, noted=bool(_NOTED.search(clause))))


def _nearest(cue: str) -> str:
    """A clause that ran on must not lose its task to a "said" from long before."""
    return cue if _SUPPOSING.match(cue) else " ".join(cue.split()[-_REACH:])


def _statement(text: str, dated: bool, *, noted: bool) -> Sort:
    if _YEARLY.search(text) and not _FEELS.search(text):
        return Sort.FACT
    if dated and _FALLS_DUE.search(text) and not _DONE.search(text):
        return Sort.DEADLINE
    if _FEELS.search(text):
        return Sort.REFLECTION
    if dated and is_occasion(text):
        return Sort.DEADLINE if is_charge(text) else Sort.APPOINTMENT
    if _DONE.search(text):
        return Sort.DONE
    is_fact = _PERSONAL_FACT.search(text) or _STATED.match(text) or _FALLS_DUE.search(text)
    return Sort.FACT if is_fact or (noted and text) else Sort.REMARK

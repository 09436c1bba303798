"""When a statement only adds to the one before it, points back at it, or takes it back."""

from collections.abc import Callable
from dataclasses import replace

from rules.voice import grammar as g
from rules.voice import phrases as p
from rules.voice.commands import command_verb
from rules.voice.details import Details
from rules.voice.sorting import SILENCED, Sort
from rules.voice.statement import Statement

_TAKEN_BACK = p.pattern(
    rf"(?:(?:{p.FILLER}|{p.CORRECTING})\W+){{0,6}}{p.TAKEN_BACK}"
    r"(?:\W*$|[,.!]| (?:i|it|already|she|he|they)\b)"
    rf"|(?:{p.FILLER}\W+){{0,3}}(?:{p.CORRECTING}\W+){{1,3}}"  # "no, Jo did that"
    rf"\w+(?:['’]s| has)? (?:already )?{p.DONE} (?:that|it|them)\b"
)
_ADDS_DETAIL = p.pattern(
    r"(?:it|that|they|which)(?:['’]?s|['’]re| is| are| was| (?:has|needs) to be| costs?| comes to"
    r"| expires?)\b"
    rf"|(?:due|by|before|deadline|do (?:it|that))\b|(?:{p.WHEN}|\W?[\d.,]+(?: \w+)?)(?: at the latest)?\W*$"
)
_EXPLAINS = p.pattern(
    r"(?:because|the (?:reason|alternative|other option)|alternatives?|instead of|rather than|assuming"
    r"|i['’]?m assuming"
    r"|i assume|(?:(?:i|we)(?:['’]ll| will)?|let['’]?s) (?:review|revisit|(?:also )?considered)|review"
    r"|revisit)\b"
)
_POINTS_BACK = p.pattern(
    rf"(?:i['’]?m |we['’]re )?\w+(?: {g.PARTICLE}| to| for| with| on)? (?:(?:some|one|more) of )?"
    r"(?!(?:them|him|her) (?:about|re|regarding)\b)(?:(?:it|them|mine|ours|him)\b|(?:that|this|those|these"
    r"|her|some|one|more)\b"
    rf"(?! (?!{g.PREPOSITION}\b|{g.PARTICLE}\b|{g.PARTICIPLE}\b|this|next|to\w+|\w+day|and|again|too|now|so"
    rf"|when|first|soon|before|because|(?:it|{g.SUBJECT})\b)\w))"
)
_DOES_THAT = p.pattern(r"(?:i['’]?m |we['’]re )?do(?:ing)? (?:it|that|so)\b")
_AGREES = p.pattern(
    r"(?:i|we) (?:said|promised|told \w+)(?: (?:that )?(?:i|we) (?:would|will|could)| yes| sure| ok\w*)?\W*$"
)
_GOES_ON = p.pattern(rf"(?:and|or) (?:then )?{p.VERB}\b")
_ANTECEDENTS = (Sort.REMARK, Sort.DEADLINE, Sort.QUOTED)
# "Water bill" reads as a command, and "I owe the vet" as a promise, until a "pay it" follows.
_OWED = p.pattern(r"(?:\w+ (?:bill|invoice|rates|fees?)|.*\bowe)\b")
_IT = p.pattern(r"(?:it|that|they)(?:s|re)?\b")
_PAYS = p.pattern(r"(?:pay|transfer|settle)\b")
_MOST_JOINED = 600  # characters


def joined(last: Statement, new: Statement, said: str, read: Callable[[str], Details]) -> Statement | None:
    """The two as one, if they are. `said` is the new one with the "and" or "no" before it."""
    text = f"{last.text} {said}"
    if len(text) > _MOST_JOINED or last.passage.repeated != new.passage.repeated:
        return None
    both = replace(last, text=text, unsure=last.unsure + new.unsure)
    if last.sort.raises and _TAKEN_BACK.match(said):
        return replace(both, sort=Sort.NEGATED)
    if last.sort in SILENCED and _GOES_ON.match(said) and last.text[-1].isalnum():
        return both
    if last.sort is Sort.DECISION and _EXPLAINS.match(new.text):
        return both
    if new.sort is Sort.DECISION and last.sort is Sort.REMARK and _IT.match(new.text):
        return replace(both, sort=Sort.DECISION)
    if _repeats(last, new):
        return replace(both, gist=new.gist, details=new.details)
    if _AGREES.match(new.text) and (last.sort.raises or last.sort in _ANTECEDENTS):
        return replace(both, sort=Sort.PROMISE, is_hearsay=False)
    adds = (new.details.days and not last.details.days) or (new.details.amount and not last.details.amount)
    if last.sort.raises and adds and _ADDS_DETAIL.match(new.text) and new.sort not in SILENCED:
        return replace(both, details=read(text))
    if _completes(last, new):
        gist = f"{last.text.rstrip(' .,')}: {new.gist}"
        return replace(both, sort=new.sort, details=_filled(new.details, last.details), gist=gist)
    return None


def _repeats(last: Statement, new: Statement) -> bool:
    """Whether the speaker began the same task again, after correcting its day."""
    slips = last.details.taken_back
    opening = last.gist.partition(slips[0])[0] if slips else ""
    is_same = bool(opening) and new.gist.startswith(opening + last.details.day_text)
    return is_same and last.sort is new.sort and new.details.days == last.details.days


def _completes(last: Statement, new: Statement) -> bool:
    """Whether the last one only names what the new one is about."""
    if new.sort is Sort.DEADLINE:
        return last.sort is Sort.REMARK and bool(_IT.match(new.text))
    if new.sort is not Sort.TASK:
        return False
    if last.sort.raises and _DOES_THAT.match(new.gist):
        return True
    is_debt = last.sort.raises and _OWED.match(last.text) and _PAYS.match(new.gist)
    is_lack = last.sort is Sort.TASK and last.gist == last.text and command_verb(last.text) is None
    return bool(_POINTS_BACK.match(new.gist) and (last.sort in _ANTECEDENTS or is_debt or is_lack))


def _filled(own: Details, earlier: Details) -> Details:
    dated, priced = own if own.days else earlier, own if own.amount else earlier
    return replace(dated, amount=priced.amount, currency=priced.currency, words=own.words + earlier.words)

"""Plain words in; a statement that is safe to store, its domain, its dates and its documents out."""

import re
import unicodedata
from dataclasses import dataclass

from rules.decisions.wording import is_about_a_decision
from rules.email.boundary import mentions_work
from rules.email.redaction import redact
from rules.errors import InputError
from rules.memory.dating import Dating
from rules.memory.fact import Document, Fact, FactDate, Role
from rules.plain_text import printable
from rules.records.settings import Work

LONGEST = 2000  # characters

# People note a secret more loosely than a service mails one, so here all the rest of the clause goes.
_NOTED_SECRET = re.compile(
    r"\b(?P<label>(?:password|passphrase|passcode|(?:safe|lock|padlock) combination"
    r"|(?:combination|pin)(?=[^,;]*\d)|recovery (?:key|code)|seed phrase)"
    r"(?: (?:for|to|of)(?: [^\s:,;]+){1,4}?)?(?: is:? | ?[:=] ?))"
    r"(?!(?:in|on|at|with|under|kept|stored|saved|written|due|valid|expir\w+|the same|not)\b"
    r"|\[\w+\](?:[,;.]|$))"
    r"(?:(?![,;.] ).)+",
    re.IGNORECASE,
)
_DOCUMENT_NUMBER = re.compile(r"\b(?=(?:[A-Za-z]*\d){6})[A-Za-z0-9]{6,}\b")
_PLACE = re.compile(
    r"[,;.]? ?\b(?:(?:it|which|and) (?:is|are) |it's |is |are )?(?:kept|stored|filed|located) "
    r"(?:in|at|on|with|under|inside) (?:the |my |our |a )?(?P<place>[^,;.]+)",
    re.IGNORECASE,
)
_VERB = re.compile(r"\s(?:expir|valid|is\b|are\b|due\b|issued|runs out|ends|renew|\[id\])", re.IGNORECASE)
_LEADS_TO_DATE = re.compile(
    r"(?:\b(?:is|on|by|in|at|for|the|before|until|till|am|le|el)\s+)+$", re.IGNORECASE
)
_LEADING = re.compile(r"^(?:remind me to|remember to|my|our|the) ", re.IGNORECASE)


@dataclass(frozen=True)
class Understood:
    statement: str
    domain: str
    subject: str
    dates: tuple[FactDate, ...]
    documents: tuple[Document, ...]
    sensitivity: tuple[str, ...]
    redacted: bool


def without_secrets(text: str) -> str:
    return redact(_NOTED_SECRET.sub(r"\g<label>[secret]", text)).text


def checked(text: str, work: Work) -> str:
    """Typed text that may be stored, or the reason why it may not."""
    if len(text) > LONGEST:
        raise InputError(f"That is longer than {LONGEST:,} characters. Nothing was stored. Split it up.")
    text = unicodedata.normalize("NFC", printable(text)).strip()
    if not any(map(str.isalnum, text)):
        raise InputError("There are no words to store. Put the text in quotes after the command.")
    if mentions_work(text, work):
        raise InputError(
            "That uses one of your work terms or quotes work mail, and cos stores nothing of your work. "
            "Reword it, or change the work settings."
        )
    return text


def understand(text: str, domain: str | None, dating: Dating, work: Work) -> Understood:
    typed = " ".join(checked(text, work).split())
    statement = without_secrets(typed)
    legal = domain in ("immigration", "legal") or dating.words.is_legal(statement)
    if legal:
        statement = _DOCUMENT_NUMBER.sub("[id]", statement)
    domain = domain or dating.words.domain(statement)
    decision = is_about_a_decision(statement, domain)
    dates = dating.dates(statement, legal=legal, diary=domain == "journal", decision=decision)
    subject = _subject(statement, dates)
    name = _LEADING.sub("", _VERB.split(subject)[0])
    return Understood(
        statement=statement,
        domain=domain,
        subject=subject,
        dates=dates,
        documents=tuple(
            Document(name=_capital(name), location=match["place"].strip())
            for match in _PLACE.finditer(statement)
            if not any(each.text in match["place"] for each in dates)
        ),
        sensitivity=("legal",) if legal else (domain,) if domain in ("health", "finance") else ("personal",),
        redacted=statement != typed,
    )


def rivals(new: Understood, old: Fact, dating: Dating) -> bool:
    """Whether they give one thing two expiry dates."""
    ours, theirs = (
        {each.days for each in dates if each.role is Role.DEADLINE} for dates in (new.dates, old.dates)
    )
    same_thing = _LEADING.sub("", new.subject).casefold() == _LEADING.sub("", old.subject).casefold()
    return bool(same_thing and ours and theirs and ours != theirs and dating.words.has("expiry", new.subject))


def _subject(statement: str, dates: tuple[FactDate, ...]) -> str:
    text = _PLACE.sub(lambda match: match[0] * any(each.text in match[0] for each in dates), statement)
    live = [each for each in dates if each.role is not Role.PAST]
    if len(live) == 1:
        before, _, after = text.rpartition(live[0].text)
        text = _LEADS_TO_DATE.sub("", before).rstrip(" ,:") + after
    return _capital(text.strip(" ,;:.-–") or statement)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:] if text[1:2].islower() else text

"""What sort of mail this is as a whole, which decides how far its sentences are believed."""

import re
from bisect import bisect_right
from itertools import compress

from rules.email.demands import is_left_unpaid, makes_demand
from rules.email.envelope import MailContent
from rules.email.opener import Opened
from rules.email.reading import Reading
from rules.email.relief import lifts_a_burden
from rules.email.sender import Sender
from rules.email.stance import asserted

_MARKETING_FROM, _LEADING, _MANY = 3, 2, 5
_LABEL_GAP, _GREETING_REACH = 12, 200  # characters
_ALL_CLEAR = ("no_action", "nothing_due", "autopay", "retraction")
_WANTS = (
    "request", "obliged", "still_owed", "due", "failed", "cancelled", "overdue", "call_us", "consequence",
    "not_you", "alternative",
)  # fmt: skip
_PUBLIC = ("authority", "court", "fine", "immigration", "public_office")
_GREETING = re.compile(
    r"""(?i: hi | hello | hey | dear | good\ \w+ | kia\ ora
           | hallo | guten\ \w+ | liebe[rs]? | sehr\ geehrter? | grüezi | moin
           | bonjour | salut | cher | chère | hola | estimad[oa] | querid[oa] | buen[oa]s\ \w+
        ) ,?\ [A-ZÀ-Ý]
      | [A-ZÀ-Ý][\w.]+ (?:\ [A-ZÀ-Ý][\w.]+){0,2} [,:]\s""",
    re.VERBOSE,
)


def message_facts(opened: Opened, content: MailContent, sender: Sender, *, numbered: bool) -> frozenset[str]:
    """What a pattern may ask of the whole message. `numbered` mail names an account or a reference."""
    reading = opened.reading
    person = sender.person and not opened.words.forwarded
    greeted = _is_greeted(opened.words.body)
    record = numbered or _is_record(reading)
    pitch = sender.markets or not reading.spans.keys().isdisjoint(("promotion", "editorial", "advert"))
    relieved = lifts_a_burden(reading)
    cleared = relieved or _gives_all_clear(reading)
    # An all-clear beside a plain demand is about something else.
    overruled = cleared and (makes_demand(reading) or is_left_unpaid(reading))
    facts = {
        "person": person,
        "organisation": not person,
        "official": sender.official,
        "public_body": sender.official or not opened.topics.isdisjoint(_PUBLIC),
        "service": sender.serves,
        "bulk": sender.bulk,
        "record": record,
        "individual": record or greeted or sender.serves,
        "reassured": reading.has("routine", *reading.subject) or (cleared and not overruled),
        "demand": overruled,
        "relief": relieved and not overruled,
        "pitch": pitch,
        "greeted": greeted,
        "markets": sender.markets,
        "broadcast": sender.bulk
        and not (record or sender.serves)
        and (pitch or "list_footer" in reading.spans),
        "marketing": pitch and _is_marketing(reading, sender, record=record, greeted=greeted),
        "chatty": person and "chat" in reading.spans,
        "attachment": bool(content.attachment_references),
    }
    return opened.topics.union(compress(facts, facts.values()))


def _is_greeted(body: str) -> bool:
    """A menu or a link to the web page may stand above the greeting."""
    first, *others = body.lstrip()[:_GREETING_REACH].split("\n\n")[:3]
    if _GREETING.match(f"{first}\n"):
        return True
    return any(each.endswith(",") and _GREETING.match(f"{each}\n") for each in others)


def _is_marketing(reading: Reading, sender: Sender, *, record: bool, greeted: bool) -> bool:
    """Whether it is a promotion or a newsletter. List headers can't decide alone: real bills carry them."""
    if "advert" in reading.spans:
        return True
    spans = reading.first(("promotion", "editorial"), 50)
    # Phrases that end together, such as "special offer" and "offer", are one.
    starts = {end: start for start, end in spans}
    ends = sorted(starts)
    # One word of the trade is often chance, and a notice's footer may supply all the others.
    if bisect_right(ends, reading.lead_end) < _LEADING and not sender.markets:
        return False
    wordings = len({reading.folded[start:end] for end, start in starts.items()})
    in_subject = bool(ends) and ends[0] <= reading.subject[1]
    # Real notices carry a shop's menu and offers too, but their subject is about the reader's own affair.
    listed = sender.bulk or "list_footer" in reading.spans
    own_subject = reading.has("you", *reading.subject) or (record and sender.serves)
    if not (in_subject or sender.markets) and (
        (own_subject and (record or sender.serves)) or (not listed and wordings < _MANY)
    ):
        return False
    if not wordings and "list_footer" not in reading.spans:
        return False  # news of a price rise may come from news@ too
    score = wordings + in_subject - 2 * record - 2 * sender.serves - 2 * sender.person
    if listed:
        score += 1 + 2 * sender.markets + (not greeted)
    return score >= _MARKETING_FROM


def _is_record(reading: Reading) -> bool:
    """Whether it shows a masked number, a sum due or a payment, as only mail about an account does."""
    labels = reading.first(("still_owed", "own_payment"), 5)
    return "••" in reading.text or any(reading.amounts((end, end + _LABEL_GAP)) for _, end in labels)


def _gives_all_clear(reading: Reading) -> bool:
    """Whether it says with no "if" that the reader need do nothing."""
    square = "all_square" in reading.spans and reading.spans.keys().isdisjoint(_WANTS)
    for span in reading.first(_ALL_CLEAR + ("all_square",) * square, 5):
        sentence = reading.sentence(span[0])
        switched_off = reading.says(sentence, "autopay") and reading.says(
            sentence, "negation", "removed", "set_up"
        )
        if not (switched_off or reading.says(sentence, "condition", "failed")) and asserted(
            reading, span, sentence
        ):
            return True
    return False

"""Separates what a message says from the history that it quotes. A forwarded message is not history."""

import re
import unicodedata
from itertools import islice
from typing import NamedTuple

from rules.email.columns import as_labelled_lines
from rules.plain_text import is_latin_1

_REPLY_PREFIX = re.compile(r"(?i)\s*(?:\[[^\]]{1,30}\]\s*)?(?:re|aw|antw|rép|sv)\s?(?:\[\d+\])?:")
_FORWARD_PREFIX = re.compile(r"(?i)\s*(?:\[[^\]]{1,30}\]\s*)?(?:fwd?|wg|tr|rv|reenv)\s?:")
_FORWARD_LINE = re.compile(
    r"(?i)[-_ >]*(?:(?:begin )?forwarded message|(?:anfang der )?weitergeleitete\w* (?:nachricht|e-mail)"
    r"|(?:début du )?message (?:transféré|réexpédié)|(?:inicio del )?mensaje reenviado)"
)
_HISTORY_LINE = re.compile(
    r"(?i)[-_ ]{2,}(?:original[ -](?:message|nachricht)|ursprüngliche nachricht|message d.origine"
    r"|mensaje original)"
)
# How a help desk heads the thread below its answer.
_THREAD_LINE = re.compile(
    r"(?i)[-_ ]*(?:previous (?:messages|comments)|your (?:original )?message(?: of .{5,20})?"
    r"|bisheriger verlauf|messages précédents|mensajes anteriores)[-_: ]*$"
)
_TICKET = re.compile(r"(?i)[-#\s]*(?:please )?(?:type your )?reply above this line.*")
_RULE_OFF = re.compile(r"\n-{8,}\n")
_COMMENT_HEAD = re.compile(r"(?m)^[^\n,]{2,40}, [^\n]{5,20} \d{4}, \d\d?:\d\d[^\n.]{0,12}$")  # who, and when
_ATTRIBUTION = re.compile(r"(?i)(?:\bwrote|\bschrieb\b.{0,120}|\ba écrit|\bescribió) ?:$")
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El) .{0,60}\d")
_HEADER = re.compile(
    r"(?i)\*?(?:(?P<sender>from|von|de)|(?P<subject>subject|betreff|objet|asunto)"
    r"|sent|date|to|cc|reply-to|gesendet|datum|an|envoyé|à|pour|enviado(?: el)?|fecha|para) ?:\*? ?"
)
_ORIGIN = re.compile(r"\n[> *]{0,6}(?:From|Von|De) ?:[^\n@]{0,120}?([\w.+-]{1,64}@[\w.-]{1,100}\w)")
_FIRST_SENT = re.compile(
    r"\n[> *]{0,6}(?:Date|Sent|Datum|Gesendet|Envoyé|Enviado(?: el)?|Fecha) ?:([^\n]{6,80})"
)
# The end of a line that a mail program broke: a long one, not followed by a bullet or a label.
_WRAP = re.compile(r"\n(?![\n*•-])(?<!\n\n)(?<=[^\n]{55}\n)(?![A-ZÀ-Ý][^\n:.]{1,24}: )")
_MARK = re.compile(r"\n(?:>|--|__|(?<=:\n)|\*?From:|Von:|De ?:)")
_ODD_SPACES = ("\t", "\r", "\xa0", "\u202f", "\u2009", "  ")
_SPACE_AT_BREAK = re.compile(r"\n(?: |(?<= \n))")
_LEADER = re.compile(r"(?<=[\w)]) {0,3}\.{4,80}(?!\.) {0,3}(?=[^\n\d]{0,12}\d)")  # "To pay ....... £31.62"
_LONGEST_GREETING = 250  # characters
_INVISIBLE = ("\xad", "\u200b", "\u200c", "\u200d", "\u2060", "\ufeff", "\u034f")


class OwnWords(NamedTuple):
    subject: str
    body: str
    forwarded: bool
    reply: bool
    origin: str = ""  # the address that first sent a forwarded message
    first_sent: str = ""  # its date, as the forwarding program wrote it
    covering_note: str = ""  # what the forwarder wrote above it


def own_words(subject: str, text: str) -> OwnWords:
    subject, text = " ".join(_tidy(subject).split()), as_labelled_lines(_tidy(text))
    reply, forwarded = bool(_REPLY_PREFIX.match(subject)), bool(_FORWARD_PREFIX.match(subject))
    if reply and (ticket := _TICKET.match(text)):
        text = _newest_comment(text[ticket.end() :])
    padded = f"\n{text}\n"
    if reply or _MARK.search(padded):
        own, forwarded = _without_history(text.split("\n"), forwarded, reply)
        origin = _ORIGIN.search(padded) if forwarded else None
        words = OwnWords(subject, _WRAP.sub(" ", own), forwarded, reply)
        if origin is None:
            return words
        sent = _FIRST_SENT.search(padded, origin.end(), origin.end() + 600)
        return words._replace(
            origin=origin[1].lower(),
            first_sent=sent[1] if sent else "",
            covering_note=padded[: origin.start()],
        )
    return OwnWords(subject, _WRAP.sub(" ", text), forwarded, reply)


def bare_subject(subject: str) -> str:
    """Without its Re: and Fwd:."""
    at = 0
    while prefix := _REPLY_PREFIX.match(subject, at) or _FORWARD_PREFIX.match(subject, at):
        at = prefix.end()
    return subject[at:].strip()


def _tidy(text: str) -> str:
    """Composed accents and single spaces, so that a phrase has one spelling."""
    if not is_latin_1(text):
        text = unicodedata.normalize("NFC", text)
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
    if "...." in text:
        text = _LEADER.sub(": ", text)
    if any(map(text.__contains__, _ODD_SPACES)) or _SPACE_AT_BREAK.search(text):
        return "\n".join(" ".join(line.split()) for line in text.splitlines())
    return text


def _newest_comment(text: str) -> str:
    """A help desk heads its comments or rules them off, the newest first. Its greeting may come before."""
    if heads := list(islice(_COMMENT_HEAD.finditer(text), 1, 2)):
        return text[: heads[0].start()]
    parts = _RULE_OFF.split(text, 2)
    return parts[0] if len(parts[0]) > _LONGEST_GREETING else "\n".join(parts[:2])


def _without_history(lines: list[str], forwarded: bool, reply: bool) -> tuple[str, bool]:
    kept: list[str] = []
    in_headers = False
    for number, line in enumerate(lines):
        if not reply and _FORWARD_LINE.match(line):
            forwarded = in_headers = True
        elif forwarded:
            line = line.lstrip("> ")
            header = _HEADER.match(line)
            in_headers = bool(header and (in_headers or header["sender"])) or (in_headers and not line)
            # The forwarded mail's own date and recipients bind nobody, but its subject is content.
            if not (header and in_headers):
                kept.append(line)
            elif header["subject"]:
                kept += ["", line[header.end() :], ""]
        elif _HISTORY_LINE.match(line) or (
            reply
            and (_starts_headers(lines, number) or _FORWARD_LINE.match(line) or _THREAD_LINE.match(line))
        ):
            break
        elif _is_attribution(line, kept):
            if not _ATTRIBUTION_START.match(line):
                del kept[-1:]
            # Only quoting with > leaves room for answers between or below the quoted lines.
            if not any(later.startswith(">") for later in lines[number + 1 : number + 4]):
                break
        elif not line.startswith(">"):
            kept.append(line)
    return "\n".join(kept), forwarded


def _starts_headers(lines: list[str], number: int) -> bool:
    first = _HEADER.match(lines[number])
    return bool(first and first["sender"]) and any(map(_HEADER.match, lines[number + 1 : number + 3]))


def _is_attribution(line: str, kept: list[str]) -> bool:
    if not line.endswith(":") or not _ATTRIBUTION.search(line[-200:]):
        return False
    return bool(_ATTRIBUTION_START.match(line) or (kept and _ATTRIBUTION_START.match(kept[-1])))

"""The word lists of words.toml, compiled."""

import re
from collections.abc import Mapping

DEFAULT_DOMAIN = "admin"
KNOWN_DOMAINS = (
    *(DEFAULT_DOMAIN, "immigration", "finance", "health", "relationships"),
    *("learning", "hobbies", "journal", "decisions"),
)


def _pattern(listed: str) -> re.Pattern[str]:
    phrases = sorted((phrase.strip() for phrase in listed.split(",")), key=len, reverse=True)
    choices = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in phrases)
    return re.compile(rf"\b(?:{choices})\b", re.IGNORECASE)


class Words:
    def __init__(self, pack: Mapping[str, Mapping[str, str]]) -> None:
        self._cues, self._marks, self._domains = (
            {name: _pattern(listed) for name, listed in pack[table].items()}
            for table in ("cues", "marks", "domains")
        )

    def cue(self, before: str, after: str) -> str | None:
        """The last cue before a date or, with none, the first after it. "Was due" beats "due"."""
        ahead = [
            (match.end(), len(match[0]), name)
            for name, pattern in self._cues.items()
            for match in pattern.finditer(before)
        ]
        behind = [
            (-match.start(), len(match[0]), name)
            for name, pattern in self._cues.items()
            if (match := pattern.search(after))
        ]
        return max(ahead or behind)[2] if ahead or behind else None

    def has(self, mark: str, text: str) -> bool:
        return bool(self._marks[mark].search(text))

    def opens(self, mark: str, text: str) -> bool:
        return bool(self._marks[mark].match(text))

    def without(self, mark: str, text: str) -> str:
        return self._marks[mark].sub("…", text)

    def is_legal(self, text: str) -> bool:
        return self.has("legal", self._marks["not_legal"].sub("", text))

    def domain(self, text: str) -> str:
        named = (name for name, pattern in self._domains.items() if pattern.search(text))
        # A Visa card is no visa.
        bank_card = self.has("not_legal", text) and not self.is_legal(text)
        return next((name for name in named if not (bank_card and name == "immigration")), DEFAULT_DOMAIN)

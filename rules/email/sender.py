"""Who wrote: a person, an organisation or an authority, and whether to believe it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rules.email.envelope import MailContent
from rules.email.pack import Senders
from rules.email.phrases import fold
from rules.plain_text import one_line

# Labels under which a country registers names, as in example.co.uk.
_SHARED_LABELS = frozenset(
    {
        "ac",
        "asn",
        "co",
        "com",
        "edu",
        "gc",
        "go",
        "gob",
        "gouv",
        "gov",
        "govt",
        "gv",
        "ltd",
        "me",
        "ne",
        "net",
        "nhs",
    }
    | {"or", "org", "police", "sch"}
)
_RESERVED_ENDINGS = frozenset({"example", "test", "invalid"})
# Country endings that are sold to anyone, and so say nothing about who holds a name under them.
_OPEN_ENDINGS = frozenset({"cc", "cf", "cn", "co", "ga", "gq", "ml", "pw", "ru", "su", "tk", "to", "ws"})
_COMMENT = re.compile(r"\([^()]*\)")
_RESULT = re.compile(r"\s*(dmarc|dkim|arc|spf)\s*=\s*(\w+)")
_DMARC_PASSED = re.compile(r";\s*dmarc=pass\b")
_VOUCHED_DOMAIN = re.compile(r"(?:header\.[di]|smtp\.mailfrom)\s*=\s*\"?(?:[^\s@]{0,64}@)?([\w.-]+)")
_NAMED_ADDRESS = re.compile(r"@([\w-]+(?:\.[\w-]+)+)")


class Sender(NamedTuple):
    name: str
    issuer: str
    domain: str
    person: bool
    official: bool
    bulk: bool
    markets: bool  # its address is of the kind that sends offers and news
    serves: bool  # its address is of the kind that sends bills and notices
    authenticated: bool
    doubt: str  # a reason code, when it may not be who it says


def registered_domain(host: str) -> str:
    labels = host.strip(".").split(".")
    country = len(labels[-1]) == 2 or labels[-1] in _RESERVED_ENDINGS
    return ".".join(
        labels[-3:] if len(labels) > 2 and country and labels[-2] in _SHARED_LABELS else labels[-2:]
    )


def is_listed(address: str, entries: Iterable[str]) -> bool:
    """Whether a list of addresses and domains holds this address. A domain covers those below it."""
    for entry in entries:
        wanted = entry.strip().lower().lstrip("*@.")
        if address == wanted or f".{address.rpartition('@')[2]}".endswith(f".{wanted}"):
            return True
    return False


class SenderReader:
    def __init__(self, known: Senders) -> None:
        self._known = known
        self._roles = frozenset(known.role_words + known.service_words + known.marketing_words)
        self._long_service_words = tuple(word for word in known.service_words if len(word) > 6)
        self._official = frozenset(known.official_domains)
        self._brands = {" ".join(fold(name).split()): labels for name, labels in known.well_known.items()}
        self._by_address = lru_cache(maxsize=2048)(self._described)  # most mail is from a few senders

    def read(self, content: MailContent) -> Sender:
        headers = {name.lower(): value.lower() for name, value in content.list_headers.items()}
        automated = headers.pop("auto-submitted", "no") != "no"
        sender = self._by_address(content.sender, content.sender_name, bool(headers), automated)
        failed, passed = _authentication(content.authentication_results, sender.domain)
        if failed:
            return sender._replace(doubt="failed_authentication")
        return sender._replace(authenticated=True) if passed and not sender.doubt else sender

    def _described(self, address: str, name: str, bulk: bool, automated: bool) -> Sender:
        local, _, host = address.rpartition("@")
        domain = registered_domain(host)
        local_words = fold(local).replace("0", " ").split()
        name_words = fold(name[:200]).split()
        official = self._is_official(domain)
        provider = domain.partition(".")[0] in self._known.personal_providers
        role = not self._roles.isdisjoint(local_words + name_words)
        named = _named(local_words, name_words)
        house_name = len(name_words) > 3 or any(word in domain for word in name_words if len(word) > 3)
        person = not (bulk or automated) and (provider or (not role and (named or not house_name)))
        borrowed = not official and self._borrows_name(name, name_words, domain)
        issuer = address if provider or (person and named and not official) else domain
        if domain in self._known.platforms:
            issuer = f"{' '.join(word for word in name_words if word not in self._roles)}@{domain}"
        return Sender(
            name=one_line(name, 40) or (address if person else domain) or "Unknown sender",
            issuer=issuer,
            domain=domain,
            person=person,
            official=official,
            bulk=bulk,
            markets=any(
                word in self._known.marketing_words for word in [*local_words, host.partition(".")[0]]
            ),
            serves=official
            or any(
                word in self._known.service_words or word.endswith(self._long_service_words)
                for word in local_words
            ),
            authenticated=False,
            doubt="borrowed_name" if borrowed else "",
        )

    def _is_official(self, domain: str) -> bool:
        *_, second, last = ["", *domain.split(".")]
        country = (len(last) == 2 and last not in _OPEN_ENDINGS) or last in _RESERVED_ENDINGS
        return (
            last in ("gov", "mil")
            or domain in self._official
            or (country and second in self._known.official_labels)
        )

    def _borrows_name(self, name: str, words: list[str], domain: str) -> bool:
        label, last = domain.partition(".")[0], domain.rpartition(".")[2]
        # "PayPal Support" claims the name; "Apple Tree Nursery" doesn't.
        spans = [(start, end) for start in range(min(len(words), 3)) for end in range(start + 1, start + 6)]
        for start, end in spans:
            labels = self._brands.get(" ".join(words[start:end]))
            if labels is not None and self._roles.issuperset(words[:start] + words[end:]):
                usual = last in ("com", *_RESERVED_ENDINGS) or (len(last) == 2 and last not in _OPEN_ENDINGS)
                own = (*labels, "".join(words[start:end]), "-".join(words[start:end]))
                return not (domain in labels or (usual and label in own) or label == "example")
        shown = _NAMED_ADDRESS.search(name[:200].lower())
        claimed = registered_domain(shown[1]) if shown else domain
        return claimed != domain and (claimed.partition(".")[0] in self._brands or self._is_official(claimed))


def _named(local_words: list[str], name_words: list[str]) -> bool:
    """Whether the address is made from the writer's name, as a person's is and a department's isn't."""
    local = "".join(local_words)
    return len(name_words) < 4 and any(word in local for word in name_words if len(word) > 2)


def _authentication(header: str, domain: str) -> tuple[bool, bool]:
    """Whether the top Authentication-Results says that the sender failed, and whether that it passed."""
    if not header:
        return False, False
    verdicts: set[str] = set()
    header = _COMMENT.sub(" ", header[:4000].lower())
    if "fail" not in header and _DMARC_PASSED.search(f";{header}"):
        return False, True
    for clause in header.split(";"):
        if result := _RESULT.match(clause):
            vouched = _VOUCHED_DOMAIN.search(clause)
            if result[1] in ("dmarc", "arc") or (vouched and registered_domain(vouched[1]) == domain):
                verdicts.add(f"{result[1]}={result[2]}")
    failed = "dmarc=fail" in verdicts and verdicts.isdisjoint({"dkim=pass", "arc=pass"})
    return failed, not failed and not verdicts.isdisjoint({"dmarc=pass", "dkim=pass", "spf=pass"})

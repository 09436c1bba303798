"""Laying a picture out as a brief: warnings first, news in full, and what is unchanged in a line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from export.inference_wording import inference_lines
from export.item_wording import Wording
from export.picture import Picture
from rules.contacts.receipts import is_grouped
from rules.items.corrections import mail_links
from rules.items.disagreeing import DISAGREEMENT, NOT_IN_CALENDAR
from rules.items.item import Item, State
from rules.plain_text import counted, one_line
from rules.records.base import Visibility
from rules.records.envelope import Citation
from rules.records.finding import Kind
from rules.records.note import SenderNotes
from rules.records.publication import Brief, BriefSection, Entry, Link, PublishedQuestion
from rules.relationships.keeping import KEPT

# How much is spelt out before the rest is counted. No limit applies to act items or legal ones.
_NEW_REVIEW = 10
_UNCHANGED_REVIEW = 6
_SENDERS = 12
_UNJUDGED = 200
_HINTS = {
    "possibly_paid": "possibly paid",
    DISAGREEMENT: "dates differ",
    NOT_IN_CALENDAR: "not in your calendar",
}


def links_of(item: Item, picture: Picture) -> tuple[Link, ...]:
    addresses = picture.settings.addresses
    return mail_links(item.id, item.handle, addresses[0]) if addresses else ()


class Composer:
    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._words = Wording(picture.at, picture.settings.zone)

    def brief(self) -> Brief:
        picture = self._picture
        sections = [
            BriefSection(
                heading="Warnings", tone="warning", entries=_plain(each.text for each in picture.warnings)
            ),
            BriefSection(heading="Act", tone="act", entries=tuple(self._act())),
            BriefSection(heading="Not judged yet", tone="review", entries=tuple(self._unjudged())),
            BriefSection(heading="Review", tone="review", entries=tuple(self._review())),
            BriefSection(heading="Raised by the model", tone="review", entries=tuple(self._raised())),
            *self._bulletins(once=False),
            BriefSection(heading="Coming up", entries=tuple(map(self._full, self._announced()))),
            BriefSection(heading="Closed", entries=tuple(map(self._closed, picture.just_closed()))),
            BriefSection(heading="Questions", entries=tuple(map(_question, picture.questions))),
            *self._bulletins(once=True),
            BriefSection(heading="New, no action found", entries=tuple(self._notes())),
        ]
        sections = [section for section in sections if section.entries]
        unchanged = self._unchanged_lines()
        if unchanged and not sections and not picture.set_aside:
            coverage = f"Coverage confirmed through {self._through()}."
            return Brief(
                title="", sections=(BriefSection(heading="", entries=_plain([*unchanged, coverage])),)
            )
        if unchanged:
            sections.insert(0, BriefSection(heading="", entries=_plain(unchanged)))
        sections.append(BriefSection(heading="System", entries=_plain(self._system())))
        name = "Emergency personal brief" if picture.emergency else "Personal brief"
        return Brief(title=f"{name.upper()} — {self._words.stamp()}", sections=tuple(sections))

    def headline(self) -> str:
        picture = self._picture
        act, review = picture.open_at(Visibility.ACT), picture.open_at(Visibility.REVIEW)
        lines = [
            *(
                self._words.line(item)
                for item in sorted(act, key=lambda item: not picture.has_news(item))[:1]
            ),
            *(warning.text for warning in picture.warnings),
            *(self._words.line(item) for item in review if picture.has_news(item)),
            *self._unchanged_lines(),
            f"Nothing to act on. {counted(len(review), 'item')} to review.",
        ]
        return one_line(lines[0], 240)

    def _unchanged_lines(self) -> list[str]:
        picture = self._picture
        news = picture.just_closed() or any(item.is_live and picture.has_news(item) for item in picture.items)
        if news or picture.warnings or not picture.confirmed:
            return []
        # That the operator's own notes have not changed is news to nobody, unless there is no other.
        sourced = [domain for domain in picture.domains if not domain.is_built_in]
        daily = [domain for domain in sourced if not domain.is_slow]
        return [domain.unchanged for domain in daily or sourced or picture.domains[:1]]

    def _act(self) -> Iterator[Entry]:
        stale: dict[bool, list[Item]] = {True: [], False: []}
        for item in self._picture.open_at(Visibility.ACT):
            if self._picture.has_news(item):
                yield self._full(item)
            elif item.long_overdue:
                stale[item.kind is Kind.BILL].append(item)
            else:
                yield self._short(item)
        for heading, items in (("No receipt seen", stale[True]), ("Still open", stale[False])):
            if items:
                lines = (
                    f"{self._words.line(item).removesuffix(', no receipt seen')} [{item.id}]"
                    for item in items
                )
                yield Entry(text=f"{heading}: {'; '.join(lines)}.")

    def _review(self) -> Iterator[Entry]:
        items = [item for item in self._picture.open_at(Visibility.REVIEW) if not item.lead.finding.inferred]
        public = [item for item in items if is_grouped(item)]
        items = [item for item in items if not is_grouped(item)]
        attached = [item for item in items if item.kind is Kind.ATTACHMENT]
        rest = [item for item in items if item.kind is not Kind.ATTACHMENT]
        news = [item for item in rest if self._picture.has_news(item)]
        unchanged = [item for item in rest if not self._picture.has_news(item)]
        yield from map(self._full, news[:_NEW_REVIEW])
        yield from map(self._short, news[_NEW_REVIEW:])
        beyond = [item for item in unchanged[_UNCHANGED_REVIEW:] if item.kind is not Kind.LEGAL]
        left_out = {item.id for item in beyond}
        yield from (self._short(item) for item in unchanged if item.id not in left_out)
        if beyond:
            yield Entry(text=f"{len(beyond)} more, unchanged, from {_senders_of(beyond)}. See: cos items")
        if len(attached) == 1:
            yield self._short(attached[0])
        elif attached:
            senders = _senders_of(attached)
            yield Entry(text=f"{len(attached)} messages with attachments, from {senders}. See: cos items")
        if public:
            count, senders = counted(len(public), "item"), _senders_of(public)
            yield Entry(text=f"{count} from public senders: {senders}. See: cos items")

    def _raised(self) -> Iterator[Entry]:
        """Apart from the rest, so that a model can't push a line of the rules out of the brief."""
        picture = self._picture
        items = [item for item in picture.open_at(Visibility.REVIEW) if item.lead.finding.inferred]
        items.sort(key=lambda item: not picture.has_news(item))
        for item in items[:_UNCHANGED_REVIEW]:
            yield self._full(item) if picture.has_news(item) else self._short(item)
        if beyond := items[_UNCHANGED_REVIEW:]:
            yield Entry(text=f"{len(beyond)} more, from {_senders_of(beyond)}. See: cos items")

    def _bulletins(self, *, once: bool) -> list[BriefSection]:
        lines: dict[str, list[str]] = {}
        for bulletin in chain.from_iterable(self._picture.bulletins.values()):
            if bulletin.once == once:
                lines.setdefault(bulletin.heading, []).extend(bulletin.lines)
        return [BriefSection(heading=heading, entries=_plain(each)) for heading, each in lines.items()]

    def _announced(self) -> list[Item]:
        picture = self._picture
        return [item for item in picture.items if item.state is State.UPCOMING and picture.has_news(item)]

    def _full(self, item: Item) -> Entry:
        details = (*item.remarks, self._words.source(item.lead.finding.source_citation))
        details += tuple(map(self._words.source, _other_sources(item)))
        details += tuple(inference_lines(item, self._picture.inferences))
        return self._short(item).model_copy(update={"details": details})

    def _short(self, item: Item) -> Entry:
        # A caution must not drop out of sight merely because it has been read once.
        cautions = item.remarks if item.lead.finding.capped else ()
        hint = "".join(f" ({words})" for reason, words in _HINTS.items() if reason in item.reasons)
        text = self._words.line(item) + hint
        return Entry(text=text, item_id=item.id, details=cautions[:1], links=links_of(item, self._picture))

    def _closed(self, item: Item) -> Entry:
        assert item.closed_by
        how = "Paid" if item.closed_by.finding.payment else "Answered"
        how = "Sent" if item.closed_by.finding.rule_id == KEPT else how
        source = self._words.source(item.closed_by.finding.source_citation)
        return Entry(
            text=f"{how} — {self._words.line(item, dated=False)}", item_id=item.id, details=(source,)
        )

    def _unjudged(self) -> Iterator[Entry]:
        unjudged = self._picture.unjudged
        for citation in unjudged[-_UNJUDGED:]:
            yield Entry(text=f'{one_line(citation.sender, 80)}: "{one_line(citation.subject, 100)}"')
        if len(unjudged) > _UNJUDGED:
            yield Entry(text=f"{counted(len(unjudged) - _UNJUDGED, 'earlier message')} also await the rules.")

    def _notes(self) -> Iterator[Entry]:
        notes = self._picture.notes
        if not notes:
            return
        # The rare sender is the one worth a glance, so the newsletters are what gets counted.
        ordered = sorted((each for each in notes if not each.grouped), key=lambda each: len(each.subjects))
        details = [_sender_line(each) for each in ordered[:_SENDERS]]
        if rest := ordered[_SENDERS:]:
            total = sum(len(each.subjects) for each in rest)
            details.append(f"{total:,} more from {counted(len(rest), 'other sender')}. See: cos notes")
        if public := [each for each in notes if each.grouped]:
            names = Counter({one_line(each.name or each.sender, 30): len(each.subjects) for each in public})
            total = sum(len(each.subjects) for each in public)
            details.append(f"{total:,} from public senders: {_commonest(names)}. See: cos notes")
        yield Entry(text=f"{counted(self._picture.note_count, 'message')}:", details=tuple(details))

    def _system(self) -> Iterator[str]:
        domains = self._picture.domains
        also = [each for each in domains[1:] if each.confirmed and not each.is_mail] * (len(domains) > 2)
        for domain in (each for each in domains if each not in also):
            through = self._words.moment(domain.covered_through) if domain.covered_through else None
            if domain.confirmed:
                yield f"{domain.label} coverage confirmed through {through}."
            else:
                last = f" Last proven: {through}." if through else ""
                yield f"{domain.label} coverage is unconfirmed.{last}"
        if also:
            yield f"Also confirmed: {', '.join(each.label.lower() for each in also)}."
        if not self._picture.domains:
            yield "Coverage is unconfirmed."
        for phrase, count in self._picture.set_aside.items():
            yield f"{counted(count, 'message')} {phrase}."

    def _through(self) -> str:
        picture = self._picture
        proven = min(filter(None, (each.covered_through for each in picture.domains)), default=picture.at)
        return Wording(picture.covered_through or proven, self._words.zone).stamp()


def _plain(lines: Iterable[str]) -> tuple[Entry, ...]:
    return tuple(Entry(text=line) for line in lines)


def _other_sources(item: Item) -> list[Citation]:
    """The newest record of each domain but the lead's."""
    others = {piece.finding.domain: piece.finding.source_citation for piece in item.evidence}
    return [citation for domain, citation in others.items() if domain != item.lead.finding.domain]


def _question(question: PublishedQuestion) -> Entry:
    return Entry(text=question.text, details=(f"If you want to answer: cos answer {question.id} TEXT",))


def _sender_line(notes: SenderNotes) -> str:
    more = f" and {len(notes.subjects) - 1} more" if len(notes.subjects) > 1 else ""
    name = one_line(notes.name or notes.sender, 40) or "Unknown sender"
    return f'{name}: "{one_line(notes.subjects[-1], 60)}"{more}'


def _senders_of(items: Sequence[Item]) -> str:
    citations = (item.lead.finding.source_citation for item in items)
    return _commonest(
        Counter(one_line(each.sender_name or each.sender, 30) or "unknown" for each in citations)
    )


def _commonest(names: Counter[str]) -> str:
    shown = ", ".join(name for name, _ in names.most_common(4))
    return f"{shown} and {counted(len(names) - 4, 'other')}" if len(names) > 4 else shown

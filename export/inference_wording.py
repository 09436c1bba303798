"""How a model's verified additions are put into words: always named as inference, and beside their quote."""

from collections.abc import Iterable, Iterator

from rules.enrichment.labels import MEANINGS, can_be_raised
from rules.items.item import Item
from rules.plain_text import one_line
from rules.records.candidate import Addition, Feature


def inference_lines(item: Item, additions: Iterable[Addition]) -> Iterator[str]:
    lead = item.lead.finding
    for addition in additions:
        if addition.source_id != lead.source_id or lead.inferred:
            continue
        text, quote = one_line(addition.text, 300), one_line(addition.quote, 240)
        if addition.task is Feature.DRAFTS:
            yield f"Model inference: a draft reply, which nothing can send. See: cos draft {item.id}"
        elif addition.task is Feature.SUMMARIES:
            yield (
                f'Model inference: "{quote}"'
                if text == quote
                else f'Model inference: {text} (from "{quote}")'
            )
        elif not can_be_raised(lead):
            yield f'Model inference: it {MEANINGS[text]} (from "{quote}")'

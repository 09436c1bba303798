"""Putting windows to the language model, newest first. An answer is stored the moment it has been gated."""

import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from resources.home import Home
from resources.models.consultation import Consultation, Enquiry
from resources.models.exchanges import Exchanges
from resources.personal_model.feeds import Intake, lexicon
from resources.personal_model.store import Store, answers
from rules.personal_model import prompt
from rules.personal_model.delta import Claim, Delta, Window
from rules.records.base import Record
from rules.records.run import Run
from rules.records.settings import Settings
from rules.records.usage import CallResult

_MOST_WINDOWS = 200
_LOOKS_BACK = timedelta(days=30)  # from the newest window
_SHARE_OF_CAPS = Decimal("0.5")  # the rest is left for the briefs
# Asking again would only bring the same again.
_FINAL = (CallResult.MALFORMED, CallResult.TRUNCATED, CallResult.REJECTED)


class Consulted(Record):
    answered: int = 0
    trouble: str = ""


def unasked(store: Store, deltas: Sequence[Delta]) -> list[Delta]:
    answered = {each.window for each in store.standing_answers(deltas)}
    askable = sorted((each for each in deltas if each.askable), key=lambda each: each.at, reverse=True)
    waiting = (
        each
        for each in askable
        if each.window not in answered and (each.domain or askable[0].at - each.at <= _LOOKS_BACK)
    )
    return [each for each in waiting if _shown(each, store.settings)][:_MOST_WINDOWS]


def consult(home: Home, settings: Settings, windows: Sequence[Delta], at: datetime) -> Consulted:
    exchanges = Exchanges(home, "delta-exchanges")
    exchanges.charge_interrupted()
    run = Run(run_id=f"model-{at:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}", at=at, trigger="model")
    consultation = Consultation(home, settings, run, time.monotonic() + settings.model.seconds, exchanges)
    results = list(_results(consultation, Intake(home, settings), windows))
    troubles = (each.text for each in consultation.troubles)
    return Consulted(answered=results.count(CallResult.ANSWERED), trouble=" ".join(troubles))


def _results(consultation: Consultation, intake: Intake, windows: Sequence[Delta]) -> Iterator[CallResult]:
    for window in windows:
        if consultation.has_used(_SHARE_OF_CAPS):
            return
        exchange = consultation.put(_enquiry(intake, window), intake.settings.model.name.strip())
        if exchange is None:
            return
        if exchange.usage.result in _FINAL:
            _store(intake, window, [])
        yield exchange.usage.result


def _shown(delta: Delta, settings: Settings) -> list[str]:
    return prompt.shown_lines(delta, frozenset(settings.assistant.hidden_domains), lexicon())


def _enquiry(intake: Intake, delta: Delta) -> Enquiry:
    def take(content: str) -> tuple[()] | None:
        claims = prompt.read_claims(content, delta, lexicon())
        if claims is None:
            return None
        _store(intake, delta, claims)
        return ()

    lines = _shown(delta, intake.settings)
    fields = prompt.shown_fields(delta, lines)
    messages, schema = prompt.chat_messages(fields), prompt.answer_schema(lines)
    return Enquiry(
        delta.source_id,
        (prompt.TASK,),
        prompt.PROMPT_VERSION,
        fields,
        messages,
        schema,
        prompt.REPLY_TOKENS,
        take,
    )


def _store(intake: Intake, asked: Delta, claims: Sequence[Claim]) -> None:
    lines = tuple(_shown(asked, intake.settings))
    window = Window(asked.window, asked.feed, asked.source_id, asked.at, lines, domain=asked.domain)
    origin = {"model": intake.settings.model.name.strip(), "answers": asked.question}
    answers(intake.home).append(intake.gates.delta(window, claims).model_copy(update=origin))

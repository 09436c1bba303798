"""One run's calls to the model server: each message once, within the caps and the time budget."""

import secrets
import time
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from resources.alerts import raise_alert
from resources.home import Home
from resources.models.chat import ChatServer, Reply
from resources.models.exchanges import Exchange, Exchanges, usage_ledger
from resources.models.route import check_model_name, find_route
from rules.enrichment.caps import Cap, caps_on
from rules.enrichment.model_input import ModelInput
from rules.enrichment.prompt import PROMPT_VERSION, answer_schema, chat_messages, read_answer, reply_tokens
from rules.errors import CosError
from rules.records.base import Notice, sha256
from rules.records.candidate import Addition, Feature
from rules.records.run import Disclosure, Run
from rules.records.settings import Settings
from rules.records.usage import CallResult, Usage

_CAUSES = {
    CallResult.TRUNCATED: "Its answer was cut short. Choose a model that answers without thinking aloud.",
    CallResult.MALFORMED: "Its answer was not the JSON that was asked for. Check model.url and model.name.",
    CallResult.REJECTED: "It rejected the request (HTTP {status}). It needs schemas and a 4,096 context.",
    CallResult.REFUSED: "It answered HTTP {status}. Check model.url, model.name and model.api_key_file.",
    CallResult.RATE_LIMITED: "It is limiting requests (HTTP 429).",
    CallResult.SERVER_ERROR: "It failed with HTTP {status}. See its own log.",
    CallResult.TIMED_OUT: "It did not answer in time. Choose a smaller model, or raise model.seconds.",
    CallResult.INTERRUPTED: "It broke off the connection. See its own log.",
}
# These may be one message's own trouble. After any other failure, the model is left alone for the run.
_PASSING = (CallResult.TRUNCATED, CallResult.MALFORMED, CallResult.REJECTED, CallResult.SERVER_ERROR)
_MOST_IN_A_ROW = 3
_TEMPLATE_TOKENS = 200  # what a server's chat template may add


class Enquiry(NamedTuple):
    """One request. `take` is handed the answer before the call is recorded as over: None means malformed."""

    source_id: str
    tasks: tuple[str, ...]
    prompt_version: str
    fields: dict[str, str]
    messages: list[dict[str, str]]
    schema: dict[str, Any]
    reply_tokens: int
    take: Callable[[str], Sequence[Addition] | None]


class Consultation:
    def __init__(
        self, home: Home, settings: Settings, run: Run, deadline: float, exchanges: Exchanges | None = None
    ) -> None:
        self._home, self._settings, self._run, self._deadline = home, settings, run, deadline
        self._exchanges = exchanges or Exchanges(home)
        self._strikes: dict[str, int] = {}
        self._answering: set[str] = set()
        self._troubles: dict[str, Notice] = {}  # by model
        self._rate_limited = False

    @property
    def troubles(self) -> list[Notice]:
        return list(dict.fromkeys(self._troubles.values()))

    def has_used(self, share: Decimal) -> bool:
        """Whether more than this share of any cap is gone."""
        return any(cap.used > cap.limit * share for cap in self._caps)

    def ask(self, shown: ModelInput, tasks: Sequence[Feature], name: str) -> Exchange | None:
        enquiry = Enquiry(
            shown.source_id,
            tuple(tasks),
            PROMPT_VERSION,
            shown.fields(),
            chat_messages(shown, tasks),
            answer_schema(shown, tasks),
            reply_tokens(tasks),
            lambda content: read_answer(content, shown.source_id, tasks),
        )
        return self.put(enquiry, name)

    def put(self, enquiry: Enquiry, name: str) -> Exchange | None:
        """None when nothing was sent. No other model is ever asked in place of `name`."""
        given_up = self._rate_limited or self._strikes.get(name, 0) >= _MOST_IN_A_ROW
        if given_up or time.monotonic() >= self._deadline:
            return None
        try:
            check_model_name(self._settings.model, name)
            return self._call(enquiry, name)
        except CosError as error:
            self._strikes[name] = _MOST_IN_A_ROW
            self._troubles[name] = Notice(code=error.code, text=str(error))
            return None

    @cached_property
    def _server(self) -> ChatServer:
        model = self._settings.model
        return ChatServer(find_route(model, self._deadline - time.monotonic()), model)

    @cached_property
    def _caps(self) -> list[Cap]:
        today = self._run.at.astimezone(self._settings.zone).date()
        return caps_on(today, self._settings, usage_ledger(self._home))

    def _call(self, enquiry: Enquiry, name: str) -> Exchange | None:
        body = self._server.request(name, enquiry.messages, enquiry.schema, enquiry.reply_tokens)
        begun = self._worst_case(enquiry, name, body)
        if full := next((cap for cap in self._caps if not cap.admits(begun.usage)), None):
            self._strikes[name] = _MOST_IN_A_ROW
            self._alert(full, 100)
            return None
        started = time.monotonic()
        reply = self._server.post(body, self._deadline, lambda: self._exchanges.begin(begun))
        exchange = self._outcome(begun, reply, enquiry, time.monotonic() - started)
        self._exchanges.finish(exchange)
        for cap in self._caps:
            cap.used += cap.share_of(exchange.usage)
            if percent := cap.percent_reached:
                self._alert(cap, percent)
        self._note(name, exchange.usage.result, reply.status)
        return exchange

    def _worst_case(self, enquiry: Enquiry, name: str, body: bytes) -> Exchange:
        """No token is shorter than a byte, so a call that fits at this price can't pass a cap."""
        disclosure = Disclosure(
            source_id=enquiry.source_id,
            model=name,
            prompt_version=enquiry.prompt_version,
            fields={field: sha256(value) for field, value in enquiry.fields.items()},
            request_sha256=sha256(body),
        )
        usage = Usage(
            call_id=secrets.token_hex(8),
            run_id=self._run.run_id,
            at=self._run.at,
            source_id=enquiry.source_id,
            model=name,
            tasks=enquiry.tasks,
            result=CallResult.INTERRUPTED,
            currency=self._settings.model.currency,
            estimated=True,
            **self._priced(len(body) + _TEMPLATE_TOKENS, enquiry.reply_tokens),
        )
        return Exchange(disclosure=disclosure, usage=usage)

    def _outcome(self, begun: Exchange, reply: Reply, enquiry: Enquiry, seconds: float) -> Exchange:
        usage, result, additions = begun.usage, reply.result, None
        if result is CallResult.ANSWERED:
            additions = enquiry.take(reply.content)
            result = CallResult.MALFORMED if additions is None else result
        update: dict[str, object] = {"result": result, "seconds": round(seconds, 3)}
        if reply.tokens or result in (CallResult.REJECTED, CallResult.REFUSED, CallResult.RATE_LIMITED):
            update |= {"estimated": False, **self._priced(*reply.tokens or (0, 0))}
        origin = {"model": usage.model, "prompt_version": enquiry.prompt_version, "made_at": usage.at}
        return Exchange(
            disclosure=begun.disclosure,
            usage=usage.model_copy(update=update),
            answered_by=reply.answered_by,
            additions=tuple(each.model_copy(update=origin) for each in additions or ()),
        )

    def _priced(self, read: int, written: int) -> dict[str, Any]:
        model = self._settings.model
        cost = (read * model.input_price + written * model.output_price) / Decimal(1_000_000)
        return {"input_tokens": read, "output_tokens": written, "cost": cost}

    def _alert(self, cap: Cap, percent: int) -> None:
        raise_alert(self._home, self._run.at, *cap.alert(percent))

    def _note(self, name: str, result: CallResult, status: int) -> None:
        """A model that works is not reported for one bad answer, or for having more mail than time."""
        if result is CallResult.ANSWERED:
            self._answering.add(name)
            self._strikes[name] = 0
            self._troubles.pop(name, None)
            return
        self._rate_limited = result is CallResult.RATE_LIMITED
        self._strikes[name] = self._strikes.get(name, 0) + 1 if result in _PASSING else _MOST_IN_A_ROW
        given_up = self._strikes[name] >= _MOST_IN_A_ROW and result is not CallResult.TIMED_OUT
        if given_up or name not in self._answering:
            self._troubles[name] = Notice(
                code="model_unavailable", text=_CAUSES[result].format(status=status)
            )

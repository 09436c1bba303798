"""Texts as vectors, from the configured server if it is to make them, or else from the embedded model."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from resources.home import Home
from resources.models.chat import ChatServer, Reply
from resources.models.embedded import FILES, REPOSITORY, Encoder, labeller_folder
from resources.models.exchanges import usage_ledger
from resources.models.route import check_model_name, find_route
from rules.enrichment.caps import Cap, caps_on
from rules.errors import CosError
from rules.records.settings import Settings
from rules.records.usage import CallResult, Usage

Vectors = NDArray[np.float32]
_TASK = "embeddings"
_MOST_BYTES = 8 * 1024 * 1024
_SHARE_OF_CAPS = Decimal("0.5")  # the rest is left for the briefs


class Embedder(Protocol):
    name: str  # vectors of two names can't be compared
    is_server: bool

    def vectors(self, texts: Sequence[str], seconds: float) -> Vectors:
        """One row of length 1 for each text."""


class Spent(CosError):
    """The caps leave no room for the request."""


def embedder_of(home: Home, settings: Settings, at: datetime | None) -> Embedder | None:
    """A server's use is dated and capped, so it is not asked without an instant."""
    model = settings.model
    if not model.embeddings:
        return None
    if model.url and model.embeddings_name.strip():
        return _Server(home, settings, at) if at else None
    folder = labeller_folder(home, model)
    return _Embedded(folder) if all((folder / name).is_file() for name in FILES) else None


_encoder = lru_cache(maxsize=1)(Encoder)


class _Embedded:
    is_server = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.name = f"{REPOSITORY} {[(folder / name).stat().st_size for name in FILES]}"

    def vectors(self, texts: Sequence[str], seconds: float) -> Vectors:
        return _encoder(self._folder).vectors(texts)


class _Server:
    is_server = True

    def __init__(self, home: Home, settings: Settings, at: datetime) -> None:
        self._home, self._settings, self._at = home, settings, at
        self._model = settings.model.embeddings_name.strip()
        self.name = f"{self._model} at {settings.model.url}"

    def vectors(self, texts: Sequence[str], seconds: float) -> Vectors:
        model, started = self._settings.model, time.monotonic()
        check_model_name(model, self._model)
        server = ChatServer(find_route(model, seconds), model)
        body = json.dumps({"model": self._model, "input": list(texts)}).encode()
        worst = self._usage(len(body))  # no token is shorter than a byte
        if not all(replace(cap, limit=cap.limit * _SHARE_OF_CAPS).admits(worst) for cap in self._caps):
            raise Spent("Half of a model cap is used, and the rest is kept for the briefs.", "model_cap")
        answer = server.send("embeddings", body, started + seconds, lambda: None, _MOST_BYTES)
        if isinstance(answer, Reply):
            vectors, tokens, result = None, 0 if answer.status else None, answer.result
        else:
            vectors, tokens = _read(answer, len(texts))
            result = CallResult.MALFORMED if vectors is None else CallResult.ANSWERED
        outcome = {
            "result": result,
            "estimated": tokens is None,
            "seconds": round(time.monotonic() - started, 3),
        }
        usage = (worst if tokens is None else self._usage(tokens)).model_copy(update=outcome)
        usage_ledger(self._home).append(usage)
        for cap in self._caps:
            cap.used += cap.share_of(usage)
        if vectors is None:
            raise CosError(
                f"The server gave no embeddings ({result.replace('_', ' ')}). "
                "Check model.url and model.embeddings_name.",
                "model_unavailable",
            )
        return vectors

    @cached_property
    def _caps(self) -> list[Cap]:
        today = self._at.astimezone(self._settings.zone).date()
        return caps_on(today, self._settings, usage_ledger(self._home))

    def _usage(self, tokens: int) -> Usage:
        model = self._settings.model
        return Usage(
            call_id=secrets.token_hex(8),
            run_id=f"model-{_TASK}",
            at=self._at,
            source_id="",
            model=self._model,
            tasks=(_TASK,),
            result=CallResult.INTERRUPTED,
            input_tokens=tokens,
            output_tokens=0,
            cost=tokens * model.input_price / Decimal(1_000_000),
            currency=model.currency,
        )


def _read(data: bytes, count: int) -> tuple[Vectors | None, int | None]:
    """The vectors, if they are sound, and the tokens, if the server counted them."""
    try:
        body = json.loads(data)
        rows = sorted(body["data"], key=lambda row: row.get("index", 0))
        with np.errstate(all="ignore"):
            vectors = np.array([row["embedding"] for row in rows], dtype=np.float32)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        tokens = (body.get("usage") or {}).get("prompt_tokens")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return None, None
    is_sound = vectors.ndim == 2 and len(vectors) == count and vectors.any() and np.isfinite(vectors).all()
    return vectors if is_sound else None, tokens if type(tokens) is int and 0 < tokens < _MOST_BYTES else None

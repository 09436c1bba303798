"""Labels with no server: each sentence takes the label of the example nearest to it in meaning."""

import json
import os
import tomllib
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from resources.files import typed_path
from resources.home import Home
from rules.enrichment.labels import NOTHING
from rules.enrichment.model_input import ModelInput
from rules.enrichment.tasks import EMBEDDED
from rules.errors import CosError
from rules.records.base import sha256
from rules.records.candidate import Addition, Feature
from rules.records.settings import Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER, _WEIGHTS = FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_TRUNCATION = {"direction": "Right", "max_length": 96, "strategy": "LongestFirst", "stride": 0}
_FEWEST_WORDS = 5


def labeller_folder(home: Home, model: Model) -> Path:
    return typed_path(model.embedded_folder) if model.embedded_folder else home.embedded_model


def fetch_labeller(folder: Path) -> None:
    """Only on the operator's command."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise _extra_missing() from None
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, local_dir=folder, token=False)
    except Exception as error:
        raise CosError(
            f"{REPOSITORY} could not be fetched ({type(error).__name__}). Try again when online, or put its "
            f"{' and '.join(FILES)} in a folder and set model.embedded_folder.",
            "labeller_not_fetched",
        ) from None


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise _extra_missing() from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            # faster-whisper holds tokenizers below 1.0. The file is all that both versions set up alike.
            stated = json.loads((folder / _TOKENIZER).read_bytes())
            tokenizer = Tokenizer.from_str(json.dumps(stated | {"padding": None, "truncation": _TRUNCATION}))
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self._session = onnxruntime.InferenceSession(folder / _WEIGHTS, options, ["CPUExecutionProvider"])
        except Exception:  # onnxruntime's errors have no other base
            raise CosError(
                f"The embedded labeller is missing from {folder}, or damaged. Run: cos fetch-labeller",
                "model_unavailable",
            ) from None

    def vectors(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One text at a time: the weights are quantized, so a batch would change each of its members."""
        import numpy as np

        vectors = []
        for text in texts:
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            mean = self._session.run(None, feed)[0][0].mean(axis=0)
            vectors.append(mean / np.linalg.norm(mean))
        return np.array(vectors, dtype=np.float32)


class EmbeddedLabeller:
    def __init__(self, folder: Path) -> None:
        self._vectors = Encoder(folder).vectors
        source = (files("rules.enrichment") / "examples.toml").read_text(encoding="utf-8")
        pack = tomllib.loads(source)
        self._version, self._nearness = sha256(source)[:12], pack["nearness"]
        self._margin, self._bulk_margin = pack["margin"], pack["bulk_margin"]
        examples = [(label, text) for label, lines in pack["examples"].items() for text in lines]
        self._labels = [label for label, _ in examples]
        self._examples = self._vectors([text for _, text in examples])

    def additions(self, shown: ModelInput, at: datetime) -> list[Addition]:
        """One label at most, for the sentence that is most clearly nearer to an ask than to routine mail."""
        sentences = [each for each in shown.body if len(each.split()) >= _FEWEST_WORDS]
        if not sentences:
            return []
        routine = [label == NOTHING for label in self._labels]
        likeness = self._vectors(sentences) @ self._examples.T
        innocence = likeness[:, routine].max(axis=1)
        likeness[:, routine] = -1
        nearness = likeness.max(axis=1)
        margins = (nearness - innocence) * (nearness >= self._nearness)
        best = int(margins.argmax())
        if margins[best] < (self._bulk_margin if shown.bulk else self._margin):
            return []
        addition = Addition(
            source_id=shown.source_id,
            task=Feature.LABELS,
            text=self._labels[likeness[best].argmax()],
            quote=sentences[best],
            model=EMBEDDED,
            prompt_version=self._version,
            made_at=at,
        )
        return [addition]


def _extra_missing() -> CosError:
    return CosError(
        'The embedded labeller needs an extra. Install it with: pip install "personal-cos[labeller]"',
        "model_unavailable",
    )

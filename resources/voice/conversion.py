"""Whisper's published weights, rewritten as the 8-bit model that faster-whisper loads.

CTranslate2's own converter needs PyTorch, which is ten times the size of the model.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file


class _Weights:
    def __init__(self, path: Path) -> None:
        self._tensors = {name.removeprefix("model."): each for name, each in load_file(path).items()}

    def __getitem__(self, name: str) -> Any:
        return self._tensors[f"{name}.weight"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several are stacked into one. Whisper's keys have no bias."""
        biases = (self._tensors.get(f"{name}.bias", np.zeros(len(self[name]), np.float32)) for name in names)
        spec.weight, spec.bias = np.concatenate([self[name] for name in names]), np.concatenate(list(biases))

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[name], self._tensors[f"{name}.bias"]

    def attention(self, spec: Any, name: str, *stacks: str) -> None:
        for linear, letters in zip(spec.linear[:-1], stacks, strict=True):
            self.linear(linear, *(f"{name}.{letter}_proj" for letter in letters))
        self.linear(spec.linear[-1], f"{name}.out_proj")
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def half(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self[f"{name}.embed_positions"]
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            place = f"{name}.layers.{number}"
            self.attention(layer.self_attention, f"{place}.self_attn", "qkv")
            if name == "decoder":
                self.attention(layer.attention, f"{place}.encoder_attn", "q", "kv")
            self.linear(layer.ffn.linear_0, f"{place}.fc1")
            self.linear(layer.ffn.linear_1, f"{place}.fc2")
            self.norm(layer.ffn.layer_norm, f"{place}.final_layer_norm")


def convert(published: Path, folder: Path) -> None:
    shape, generation, tokenizer = (
        json.loads((published / f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )
    weights = _Weights(published / "model.safetensors")
    spec = WhisperSpec(
        *(
            shape[f"{half}_{part}"]
            for half in ("encoder", "decoder")
            for part in ("layers", "attention_heads")
        )
    )
    weights.half(spec.encoder, "encoder")
    weights.half(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens"]

    ids = tokenizer["model"]["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True)
    spec.save(str(folder))
    shutil.copy(published / "tokenizer.json", folder)

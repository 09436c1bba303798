"""Where the speech model is, why it can't be used, and fetching it."""

import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from resources.files import typed_path
from resources.home import Home
from rules.errors import CosError

if TYPE_CHECKING:
    from rules.records.settings import Voice

SIZES = ("tiny", "base", "small")
_PUBLISHED = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_NEEDED = ("model.bin", "tokenizer.json")  # without the second, faster-whisper would go to the network
_INSTALL = 'pip install "personal-cos[voice]"'


def model_folder(home: Home, voice: "Voice") -> Path:
    return typed_path(voice.model_folder) if voice.model_folder else home.speech_model


def hindrance(home: Home, voice: "Voice") -> str | None:
    """Why no audio can be transcribed, and the fix."""
    if not _is_installed():
        return f"faster-whisper is not installed. Run: {_INSTALL} && cos voice fetch-model"
    folder = model_folder(home, voice)
    if all((folder / name).is_file() for name in _NEEDED):
        return None
    if voice.model_folder:
        return f"{folder} has no speech model ({' and '.join(_NEEDED)}). Correct voice.model_folder"
    return "there is no speech model yet. Run: cos voice fetch-model"


def fetch_model(folder: Path, size: str) -> None:
    """Only on the operator's command. A model that is there stays until the new one is whole."""
    if not _is_installed():
        raise CosError(f"Transcribing needs an extra. Install it with: {_INSTALL}", "voice_extra_missing")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    from resources.voice.conversion import convert

    repository = f"openai/whisper-{size}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-") as scratch:
        published, converted = Path(scratch, "published"), Path(scratch, "converted")
        try:
            for name in _PUBLISHED:
                hf_hub_download(repository, name, local_dir=published, token=False)
        except Exception as error:
            raise CosError(
                f"{repository} could not be fetched ({type(error).__name__}). Try again when online, or set "
                "voice.model_folder to a faster-whisper model that you have.",
                "speech_model_not_fetched",
            ) from None
        convert(published, converted)
        shutil.rmtree(folder, ignore_errors=True)
        converted.rename(folder)


def _is_installed() -> bool:
    return find_spec("faster_whisper") is not None

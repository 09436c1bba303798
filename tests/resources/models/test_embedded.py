import sys
from importlib.util import find_spec

import pytest

from resources.models.embedded import fetch_labeller
from rules.errors import CosError
from tests.support.enriched import model_warnings, note, usage, use_model, verification

ASK = "The books that you took out of the library have still to be returned."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    for name in ("huggingface_hub", "onnxruntime", "tokenizers"):
        if not find_spec(name):
            pytest.skip("the labeller extra is not installed")
    kept = tmp_path_factory.mktemp("labeller")
    try:
        fetch_labeller(kept)
    except CosError:
        pytest.skip("the model hub can't be reached")
    return kept


def test_it_labels_an_ask_and_not_chat_and_no_server_sees_either(installation, model_server, folder):
    use_model(installation, model_server, model__embedded=True, model__embedded_folder=str(folder))
    installation.deliver(note("Shelf news", f"The beans came up well this year. {ASK}"))
    installation.deliver(note("Garden news", "The beans came up well this year. It was good to see you all."))
    installation.run()
    assert [(each.text, each.quote) for each in verification(installation).additions] == [("deadline", ASK)]
    assert (model_server.connections, usage(installation)) == (0, [])


def test_a_run_never_fetches_it_and_never_falls_back_on_the_server(installation, model_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    use_model(installation, model_server, model__embedded=True)
    installation.deliver(note())
    assert not installation.run()["emergency"]
    [warning] = model_warnings(installation)
    assert "cos fetch-labeller" in warning or "personal-cos[labeller]" in warning
    assert model_server.connections == 0


def test_without_the_extra_the_command_says_how_to_get_it(installation, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    result = installation.cos("fetch-labeller")
    assert (result.exit_code, "personal-cos[labeller]" in result.stderr) == (1, True)

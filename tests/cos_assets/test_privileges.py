from pathlib import Path

import pytest

from cos_assets.privileges import confinement_of
from resources.home import Home
from rules.records.run import Stage
from rules.records.settings import Model, Settings, Source

HOME = Home(Path("/data"))
SOURCES = {
    "one": Source(kind="imap", host="imap.example.net", password_file="/keys/one"),
    "two": Source(kind="imap", host="imap.example.org", port=143, password_file="/keys/two"),
    "old": Source(kind="mail-folder", path="/mail"),
}
EVERY_SECRET = {"/keys/one", "/keys/two", "/keys/model", "/run/credentials/cos"}


@pytest.fixture(autouse=True)
def _injected(monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", "/run/credentials/cos")


def terms(stage, url="", sources=SOURCES):
    settings = Settings(sources=SOURCES, model=Model(url=url, api_key_file="/keys/model"))
    confinement = confinement_of(stage, HOME, settings, sources)
    return confinement.ports, EVERY_SECRET - set(map(str, confinement.hidden))


@pytest.mark.parametrize("stage", [Stage.RULES, Stage.VERIFICATION, Stage.BRIEFS])
def test_judging_and_publishing_get_no_port_and_no_secret(stage):
    assert terms(stage, "http://127.0.0.1:11434/v1") == ((), set())


def test_the_collector_gets_its_ports_and_passwords_but_not_the_model_key():
    assert terms(Stage.SOURCE) == ((143, 993), EVERY_SECRET - {"/keys/model"})


def test_a_collector_of_files_gets_no_network_and_no_password():
    assert terms(Stage.SOURCE, sources={"old": SOURCES["old"]}) == ((), set())


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", ((), set())),
        ("http://127.0.0.1:11434/v1", ((11434,), {"/keys/model"})),
        ("https://model.example/v1", ((443,), {"/keys/model"})),
        ("http://model.example/v1", ((80,), {"/keys/model"})),
    ],
)
def test_the_enricher_gets_the_models_port_and_key_only_if_there_is_a_model(url, expected):
    assert terms(Stage.CANDIDATES, url) == expected

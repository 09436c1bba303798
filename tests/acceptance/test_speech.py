"""Real speech through the real model. It is fetched from the model hub."""

import json
from datetime import timedelta
from importlib.util import find_spec

import dagster as dg
import pytest
from filelock import FileLock

from cos_assets import transcription
from cos_assets.transcription import transcribe_quietly
from cos_assets.transcription_job import transcription_job
from resources.config import load_config
from resources.processes import Failure
from resources.voice.files import waiting_audio
from resources.voice.model import fetch_model
from rules.errors import CosError
from rules.records.settings import Voice, Work
from sensors.memos import new_memos_sensor
from tests.support.installation import NOW
from tests.support.memos import add_memo, all_facts
from tests.support.speech import SAMPLE, encode

pytestmark = pytest.mark.skipif(not find_spec("faster_whisper"), reason="the voice extra is not installed")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech") / "tiny"
    try:
        fetch_model(folder, "tiny")
    except CosError:
        pytest.skip("the model hub can't be reached")
    return folder


@pytest.fixture
def listener(installation, model):
    installation.configure(voice__model_folder=str(model), voice__threads=1, voice__language="en")
    return installation


def settings_of(installation):
    return load_config(installation.home).settings


def test_speech_becomes_a_cited_bill_and_a_decision_while_a_run_holds_its_lock(listener, tmp_path):
    sound = encode(SAMPLE, tmp_path / "a.m4a", creation_time="2026-07-21T23:00:00Z").read_bytes()
    memo = add_memo(listener, "walk.m4a", sound)
    with FileLock(listener.home.lock("run")):
        assert transcription_job(listener.home).execute_in_process().success
    (item,) = listener.run()["items"]
    assert (item["due"], item["amount"]) == ("2026-07-24", "84")
    assert item["sources"][0]["subject"] == "walk.m4a at 0:00"
    (fact,) = all_facts(listener)
    assert (fact.domain, fact.source.source_id[-16:]) == ("decisions", "walk.m4a at 0:07")
    assert listener.files_holding("password is [secret]")
    assert listener.files_holding("lephant") == []
    assert memo.read_bytes() == sound


@pytest.mark.parametrize("suffix", [".mp3", ".wav"])
def test_the_other_formats_are_heard_whatever_the_charset_of_their_tags(model, tmp_path, suffix):
    from resources.voice.hearing import hear

    memo = encode(SAMPLE, tmp_path / f"a{suffix}", title="cafe-bills")
    memo.write_bytes(memo.read_bytes().replace(b"cafe-bills", b"caf\xe9-bills"))
    heard = hear(memo, model, Voice(threads=1, language="en"), Work())
    assert "electricity bill" in heard.passages[0].text


def test_long_audio_is_heard_in_pieces_that_end_in_pauses_and_keep_their_times(model, monkeypatch):
    from resources.voice import hearing

    monkeypatch.setattr(hearing, "_PIECE", 8 * 16_000)
    monkeypatch.setattr(hearing, "_SEARCHED", 2 * 16_000)
    heard = hearing.hear(SAMPLE, model, Voice(threads=1, language="en"), Work())
    assert (heard.passages[-1].text[:14], heard.passages[-1].second) == ("I have decided", 7)


def test_what_is_not_audio_is_named_and_not_tried_at_every_run(listener):
    add_memo(listener, "list.m4a", f"ffconcat version 1.0\nfile {SAMPLE}\n")
    refused = listener.cos("voice", "transcribe", "--json")
    assert (refused.exit_code, json.loads(refused.stdout)[0]["name"]) == (1, "list.m4a")
    assert waiting_audio(listener.home, settings_of(listener)) == []
    assert any("it is not audio" in each["text"] for each in listener.run()["warnings"])


def test_audio_that_is_too_long_for_a_runs_budget_goes_on_waiting(listener):
    add_memo(listener, "walk.ogg", SAMPLE.read_bytes())
    assert transcribe_quietly(listener.home, settings_of(listener), 2) == 0
    assert len(waiting_audio(listener.home, settings_of(listener))) == 1


def test_a_transcriber_that_keeps_dying_is_tried_three_times_and_then_told_of(listener, monkeypatch):
    tries = []
    died = Failure(code="crashed", cause="it ended with signal 9")
    monkeypatch.setattr(transcription, "ask_child", lambda *_, **__: tries.append(1) or died)
    add_memo(listener, "walk.ogg", SAMPLE.read_bytes())
    for _ in range(5):
        transcribe_quietly(listener.home, settings_of(listener))
    assert len(tries) == 3
    assert any("signal 9" in each["text"] for each in listener.run()["warnings"])


def test_the_sensor_waits_until_a_file_has_stopped_growing(listener):
    sensor, context, sound = new_memos_sensor(listener.home), dg.build_sensor_context(), SAMPLE.read_bytes()
    started = []
    for size in (5000, len(sound), len(sound)):
        add_memo(listener, "walk.ogg", sound[:size], saved=NOW - timedelta(days=1))
        started.append(isinstance(sensor(context), dg.RunRequest))
    assert started == [False, False, True]

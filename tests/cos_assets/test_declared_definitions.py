from dataclasses import replace

from cos_assets.definitions import build_definitions
from cos_assets.domains import DOMAINS
from tests.support.other_sources import OtherSources


def test_a_domains_own_job_and_sensor_come_from_its_declaration(installation, monkeypatch):
    def defined():
        graph = build_definitions(installation.home)
        paces = [each.minimum_interval_seconds for each in graph.sensors if each.name == "new_memos"]
        return paces, "transcription" in {job.name for job in graph.jobs}

    assert defined() == ([900], True)
    OtherSources(installation).folder("voice")
    assert defined() == ([30], True)
    monkeypatch.setitem(DOMAINS, "voice", replace(DOMAINS["voice"], jobs=(), sensors=()))
    assert defined() == ([], False)

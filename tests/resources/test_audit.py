import pytest

from resources.artefacts import Chain
from resources.audit import spot_check
from resources.home import Home
from rules.records.run import ArtefactRef


@pytest.mark.parametrize("length", [1, 6, 7, 18, 19, 50])
def test_the_rolling_audit_comes_round_to_every_artefact(tmp_path, length):
    home, audited, checked = Home(tmp_path), {}, set()
    missing = [
        ArtefactRef(chain="briefs", sequence=n + 1, path=f"artefacts/{n}", sha256="") for n in range(length)
    ]
    Chain(home, "briefs").links.append(*missing)
    for _ in range(2):
        checked.clear()
        for _ in range(4):
            breaches, audited = spot_check(home, audited)
            assert len(breaches) == min(length, 18)
            checked.update(breach.subject for breach in breaches)
        assert len(checked) == length

from cos_assets.doctor import stored
from cos_assets.doctor.checkup import Checkup
from resources.config import load_config
from resources.ledger import Ledger
from rules.records.usage import USAGE_LEDGER, Usage
from tests.support.installation import NOW


def statuses(check, installation):
    return [each.status for each in check(Checkup(installation.home, load_config(installation.home), NOW))]


def test_damage_is_told_by_the_doctor_and_when_it_is_backed_up(installation, tmp_path):
    installation.run()
    assert statuses(stored.artefacts, installation) == ["ok"]
    next(installation.home.artefacts.rglob("envelopes.jsonl")).write_text("changed")
    assert statuses(stored.artefacts, installation) == ["problem"]
    assert "this backup holds too" in installation.cos("backup", "export", tmp_path / "backup.tar").stderr


def test_a_model_is_healthy_only_while_its_last_call_was_answered(installation):
    assert statuses(stored.model, installation) == ["ok"]
    installation.configure(model__url="http://127.0.0.1:9/v1", model__name="small")
    seen = statuses(stored.model, installation)
    for result in ("answered", "malformed"):
        names = dict.fromkeys(("call_id", "run_id", "source_id", "model"), "x")
        call = Usage(**names, at=NOW, tasks=(), result=result, input_tokens=1, output_tokens=1)
        Ledger(installation.home.ledger(USAGE_LEDGER), Usage).append(call)
        seen += statuses(stored.model, installation)
    assert seen == ["advice", "ok", "advice"]

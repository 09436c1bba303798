import json
from datetime import timedelta

from tests.support.installation import NOW


def test_a_moved_fact_keeps_its_day_and_its_item_until_it_is_forgotten(installation):
    def cos(hours, *arguments):
        at = (NOW + timedelta(hours=hours)).isoformat()
        assert installation.cos(*arguments, "--at", at).exit_code == 0
        return installation.run(NOW + timedelta(hours=hours, minutes=1))["items"]

    def facts():
        listed = json.loads(installation.cos("memory", "list", "--json").stdout)
        return {each["domain"]: each["fact_id"] for each in listed}

    [item] = cos(0, "remember", "the form is due in 3 days", "--domain", "health")
    for hours, old, new in ((24, "health", "admin"), (25, "admin", "health")):
        [moved] = cos(hours, "memory", "move", facts()[old], new)
        assert (list(facts()), moved["id"], moved["due"]) == ([new], item["id"], "2026-08-01")
    assert cos(26, "memory", "forget", facts()["health"]) == []

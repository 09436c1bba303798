from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

from tests.support.installation import NOW
from tests.support.messages import OPERATOR, message
from tests.support.samples import failed_payment


def test_a_correction_by_mail_is_acknowledged_in_one_brief(installation):
    installation.deliver(failed_payment(1, NOW - timedelta(hours=2)))
    [item] = installation.run()["items"]
    [subject] = parse_qs(urlsplit(item["links"][0]["url"]).query)["subject"]
    installation.deliver(message(subject, sender=OPERATOR, date=NOW + timedelta(minutes=5)), "Sent")

    assert installation.run(NOW + timedelta(hours=1))["items"] == []
    assert f"CORRECTED BY MAIL\nDone: {item['title']} [{item['id']}]" in installation.brief()
    installation.run(NOW + timedelta(hours=2))
    assert "CORRECTED" not in installation.brief()

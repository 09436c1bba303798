import pytest

from resources.no_send import scan
from tests.support.planted_packages import plant


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    return tmp_path / "site"


def findings(folders=()):
    return [f"{breach.subject} {breach.reason}" for breach in scan(folders, "product")]


def in_a_file(site, name, source):
    plant(site, "product")
    (site / "ours").mkdir()
    (site / "ours" / name).write_text(source)
    return findings([site / "ours"])


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("a.py", "import smtplib", "imports smtplib"),
        ("a.py", "def later():\n    import os, smtplib as post", "imports smtplib"),
        ("a.py", "from slack_sdk.web import WebClient", "imports slack_sdk"),
        ("a.py", "from django.core import (\n    mail,\n)", "imports django.core.mail"),
        ("a.py", "importlib.import_module(\n    'aiosmtplib'\n)", "imports aiosmtplib"),
        ("a.py", "from dagster._utils.alert import send_email_via_ssl", "imports dagster._utils.alert"),
        ("a.py", "dg.make_email_on_run_failure_sensor()", "names make_email_on_run_failure_sensor"),
        ("a.py", "logging.handlers.SMTPHandler()", "names SMTPHandler"),
        ("a.py", "run(['/usr/sbin/sendmail', '-t'])", "names bin/sendmail"),
        ("a.toml", "scope = 'https://www.googleapis.com/auth/gmail.send'", "names auth/gmail.send"),
        ("a.js", "new Request('https://api.telegram.org/bot')", "names api.telegram.org"),
        ("a.sh", "termux-sms-send -n 1 hello", "names termux-sms-send"),
    ],
)
def test_a_planted_way_to_send_is_found(site, name, source, reason):
    assert in_a_file(site, name, source) == [f"ours/{name} {reason}"]


def test_reading_mail_and_talking_about_sending_are_not_sending(site):
    source = "import email, imaplib, slackline\nfrom . import resend\n# no smtplib here\nslack = 'telegram'"
    assert in_a_file(site, "a.py", source) == []


def test_a_sending_dependency_is_found_by_name_by_its_code_and_by_what_it_needs(site):
    requires = ["Slack_SDK>=3", "tidy[fast]; extra == 'more'", "wrapper", "twilio; extra == 'dev'", "absent"]
    plant(site, "product", requires=requires)
    plant(site, "tidy", source="import smtplib", requires=["boto3; extra == 'aws'"])
    plant(site, "wrapper", requires=["yagmail>=0.1"])
    assert findings() == [
        "slack-sdk is a sending library",
        "tidy.py imports smtplib",
        "wrapper needs yagmail",
    ]

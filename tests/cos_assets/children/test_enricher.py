"""What leaves for a model server, as a recording one receives it."""

import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

import pytest

from cos_assets import stages
from rules.records.base import sha256
from rules.records.run import Stage, Window
from tests.support.enriched import (
    BILL,
    QUESTION,
    model_warnings,
    newest,
    note,
    usage,
    use_model,
    verification,
    without_verifier,
)
from tests.support.installation import NOW, WORK_DOMAIN, in_this_process
from tests.support.messages import OPERATOR
from tests.support.model_server import ModelServer, answering, failing, honest, raising, silent

LATER = NOW + timedelta(hours=4)
KEY = "kq7Zp2Lm9Xw4Rt6Yb1Nc"


def cap_alerts(installation):
    return [code for code in installation.warning_codes() if code.startswith("model_cap")]


@contextmanager
def enricher_process(installation, **how):
    """The enricher in a process of its own, which prints its modules when it has finished."""
    script = (
        "import sys; from cos_assets.children.enricher import Task, enrich;"
        "enrich(Task.model_validate_json(sys.argv[1])); print(*sys.modules)"
    )
    with stages.begin(installation.home, NOW) as task:
        for stage in (Stage.SOURCE, Stage.RULES):
            stages.run_stage(task, stage, "email", in_this_process)
        request = task.model_copy(update={"domain": "email"}).model_dump_json()
        with subprocess.Popen([sys.executable, "-c", script, request], **how) as child:
            yield child


def test_with_no_model_the_enricher_loads_no_client(installation):
    installation.deliver(BILL)
    with enricher_process(installation, stdout=subprocess.PIPE, text=True) as child:
        loaded = child.stdout.read().split()
    assert not {"resources.models", "http.client", "numpy", "rules.email.judge"} & set(loaded)
    assert newest(installation, "candidates").manifest.summary.counts == {"candidates": 1}


def test_only_redacted_personal_mail_is_sent_and_the_manifest_says_what(installation, model_server):
    use_model(installation, model_server)
    text = (
        "Your verification code is 482913. Card 4111 1111 1111 1111 is on file. "
        "See https://plots.example/reset?token=hush or write to sam@plots.example."
    )
    installation.deliver(BILL)
    installation.deliver(note("Club", text))
    installation.deliver(note("Seeds", attachments={"seeds.txt": b"marmot"}))
    installation.deliver(note("Roadmap", "Ocelot.", sender=f"boss@{WORK_DOMAIN}"))
    installation.deliver(note("Mixed", "Tapir.", to=[OPERATOR, f"boss@{WORK_DOMAIN}", "pal@pals.example"]))
    installation.deliver(note("Your passport renewal", "Your passport number is PA1234567. Narwhal."))
    installation.deliver(note("Prize", "Wombat."), "Junk")
    installation.deliver(note("Mine", "Quokka.", sender=OPERATOR, to="pal@pals.example"), "Sent")
    installation.run()

    assert sorted(model_server.subjects) == ["Club", "Payment unsuccessful", "Seeds"]
    received = b"".join(request.raw for request in model_server.requests).decode().lower()
    kept_back = "482913,4111 1111,hush,@,marmot,ocelot,tapir,pa1234567,narwhal,wombat,quokka"
    assert [word for word in kept_back.split(",") if word in received] == []
    listed = newest(installation, "candidates").manifest.summary.model_inputs
    assert [(each.request_sha256, each.fields) for each in listed] == [
        (sha256(request.raw), {name: sha256(value) for name, value in request.fields.items()})
        for request in model_server.requests
    ]


def test_no_new_mail_means_not_even_a_connection(installation, model_server):
    use_model(installation, model_server)
    installation.deliver(BILL)
    installation.run()
    installation.deliver(BILL, "Bills")
    installation.run(LATER)
    assert model_server.connections == len(usage(installation)) == 1


def test_a_backlog_judged_again_uses_the_answer_it_had(installation, model_server):
    use_model(installation, model_server)
    model_server.behaviour = answering(raising)
    installation.deliver(note())
    assert installation.run(launch=without_verifier)["emergency"]
    installation.configure(model__name="another")
    installation.run(LATER)
    assert len(model_server.requests) == 1
    assert [each.model for each in verification(installation).additions] == ["tiny"]


def test_a_message_whose_run_was_killed_is_charged_and_not_sent_again(installation, model_server):
    use_model(installation, model_server)
    model_server.behaviour = silent
    installation.deliver(BILL)
    with enricher_process(installation) as child:
        model_server.received.wait(60)
        child.kill()
    assert installation.run(LATER)["counts"]["act"] == 1
    installation.run(LATER + timedelta(hours=1))
    [row] = usage(installation)
    assert len(model_server.requests) == 1
    assert (row.result, row.estimated) == ("interrupted", True)
    assert row.tokens > len(model_server.requests[0].raw)


def test_history_calls_no_model(installation, model_server):
    use_model(installation, model_server)
    installation.deliver(BILL)
    with stages.begin(installation.home, NOW, history=Window(start=NOW - timedelta(days=5), end=NOW)) as task:
        outcomes = stages.run_domains(task, in_this_process)
    assert outcomes["email", Stage.CANDIDATES].artefact.manifest.summary.counts["candidates"] == 1
    assert model_server.connections == 0


def test_a_task_stays_with_its_model_when_that_one_fails(installation, model_server):
    use_model(installation, model_server, model__labels_name="gone", model__drafts_name="writer")
    installation.configure(features__draft_generation_observe=True)
    model_server.behaviour = lambda request: (
        failing(404) if request.body["model"] == "gone" else answering(honest)
    )(request)
    for raw in (BILL, QUESTION, note(), note("More garden news")):
        installation.deliver(raw)
    installation.run()
    asked = [(request.body["model"], request.asked) for request in model_server.requests]
    assert asked == [("gone", ["label"]), ("tiny", ["summary"]), ("writer", ["draft"])]
    assert "HTTP 404" in model_warnings(installation)[0]


def test_a_task_that_is_off_sends_nothing(installation, model_server):
    use_model(installation, model_server, features__model_summaries_observe=False)
    for raw in (BILL, QUESTION, note()):
        installation.deliver(raw)
    installation.run()
    assert model_server.subjects == ["Garden news"]


def test_neither_a_proxy_variable_nor_a_redirect_moves_the_mail(installation, model_server, monkeypatch):
    with ModelServer() as elsewhere:
        elsewhere.start()
        for name in ("http_proxy", "HTTP_PROXY", "https_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, elsewhere.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        model_server.behaviour = failing(307, Location=f"{elsewhere.url}/chat/completions")
        use_model(installation, model_server)
        installation.deliver(BILL)
        installation.run()
    assert (model_server.connections, elsewhere.connections) == (1, 0)
    assert "HTTP 307" in model_warnings(installation)[0]


def test_an_outside_host_is_not_dialled_without_consent(installation, monkeypatch):
    dialled = []

    def refuse(address, *_):
        dialled.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", ("203.0.113.7", 443))])
    monkeypatch.setattr(socket, "create_connection", refuse)
    monkeypatch.setattr(socket, "socket", None)
    installation.configure(model__url="https://llm.example/v1", model__name="big")
    installation.deliver(BILL)
    installation.run()
    assert dialled == []
    assert "model_needs_consent" in installation.warning_codes()

    installation.configure(model__consent_host="llm.example")
    installation.deliver(note())
    installation.run(LATER)
    assert dialled == [("203.0.113.7", 443)]


def test_the_key_is_read_from_its_file_and_stored_nowhere(installation, model_server, tmp_path):
    (tmp_path / "key").write_text(f"{KEY} \r\n", encoding="utf-16")
    use_model(installation, model_server, model__api_key_file=str(tmp_path / "key"))
    model_server.behaviour = answering(lambda request: {"summary": [{"quote": KEY, "text": KEY}]})
    installation.deliver(BILL)
    installation.run()
    assert model_server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert installation.files_holding(KEY) == []


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ({"model__api_key_file": "~nobody-here/key"}, "model.api_key_file"),
        ({"model__name": ""}, "model.name"),
    ],
)
def test_a_missing_setting_is_named_and_nothing_is_sent(installation, model_server, setting, named):
    use_model(installation, model_server, **setting)
    installation.deliver(BILL)
    installation.run()
    assert named in model_warnings(installation)[0]
    assert model_server.connections == 0


def test_a_certificate_is_checked_before_anything_is_sent(installation, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=model"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ModelServer() as server:
        use_model(installation, server.start(context), model__url=server.url.replace("http", "https"))
        installation.deliver(BILL)
        installation.run()
        assert "model.ca_file" in model_warnings(installation)[0]
        installation.configure(model__ca_file=str(certificate))
        installation.deliver(note())
        installation.run(LATER)
    assert server.subjects == ["Garden news"]
    assert [row.result for row in usage(installation)] == ["answered"]


def test_the_daily_cap_is_hard_and_each_alert_comes_once_a_window(installation, model_server):
    use_model(installation, model_server, model__daily_tokens=10_000)
    model_server.behaviour = answering(honest, usage=(4_000, 100))
    seen = []
    for number, hours in enumerate((0, 1, 2, 3, 24, 25)):
        installation.deliver(note(f"Garden news {number}"))
        installation.run(NOW + timedelta(hours=hours))
        seen.append((len(model_server.requests), cap_alerts(installation)))
    assert seen == [
        (1, []),
        (2, ["model_cap_80"]),
        (2, ["model_cap_100"]),
        (2, []),
        (3, []),
        (4, ["model_cap_80"]),
    ]


def test_the_monthly_cost_cap_holds_across_days_and_ends_with_the_month(installation, model_server):
    use_model(installation, model_server, model__input_price="100", model__monthly_cost="0.25")
    model_server.behaviour = answering(honest, usage=(1_000, 10))
    calls = []
    for days in (0, 1, 2, 3):
        installation.deliver(note(f"Garden news {days}"))
        installation.run(NOW + timedelta(days=days))
        calls.append(len(model_server.requests))
    assert calls == [1, 1, 1, 2]
    assert [row.cost for row in usage(installation)] == [Decimal("0.1")] * 2


@pytest.mark.parametrize("reported", [None, (0, 0), (-5, "many")])
def test_a_server_that_gives_no_honest_count_is_charged_the_most(installation, model_server, reported):
    use_model(installation, model_server, model__daily_tokens=5_000)
    model_server.behaviour = answering(honest, usage=reported)
    for number in range(5):
        installation.deliver(note(f"Garden news {number}"))
    installation.run()
    assert len(model_server.requests) == 2
    assert sum(row.tokens for row in usage(installation) if row.estimated) in range(3_000, 5_001)


def test_one_bad_answer_is_no_warning_and_stops_no_other_message(installation, model_server):
    use_model(installation, model_server)
    model_server.behaviour = lambda request: (
        failing(400) if len(model_server.requests) == 1 else answering(honest)
    )(request)
    installation.deliver(note("Bulk news", headers={"List-Unsubscribe": "<https://plots.example/off>"}))
    installation.deliver(BILL)
    installation.deliver(note())
    installation.run()
    assert model_server.subjects == ["Garden news", "Payment unsuccessful", "Bulk news"]
    assert [row.result for row in usage(installation)] == ["rejected", "answered", "answered"]
    assert model_warnings(installation) == []

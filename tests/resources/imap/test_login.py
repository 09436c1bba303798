import socket

import pytest

from tests.support.dovecot import Dovecot
from tests.support.faulty_imap import Reply
from tests.support.imap_account import Account
from tests.support.imap_faults import capabilities, drop, refuse, when


def only_problem(run):
    (problem,) = run.report.problems
    assert (run.report.probe, run.report.proofs) == ("", ())
    assert '"personal"' in problem.text
    assert "No mail was lost" in problem.text
    return problem


@pytest.mark.parametrize(("port", "security"), [("port", "tls"), ("starttls_port", "starttls")])
def test_either_kind_of_port_works_whether_or_not_its_kind_is_given(account, server, port, security):
    for given in (security, "auto"):
        assert account.collect(source=server.source(port=getattr(server, port), security=given)).confirmed
    logins = [line for line in (server.root / "dovecot.log").read_text().splitlines() if "Login:" in line]
    assert logins
    assert all("TLS" in line for line in logins)


@pytest.mark.parametrize("password", ["abcd efgh ijkl mnop", 'say "hi" \\ (50%) {3}', "pässwörd 密码"])
def test_any_password_can_be_used(tmp_path, password):
    server = Dovecot()
    server.set_password(password)
    server.password_file.write_bytes(f"{password}\r\n".encode("utf-16"))
    with server:
        account = Account(server, tmp_path)
        assert account.collect().confirmed
        assert account.collect(capabilities(remove=b" AUTH=PLAIN")).confirmed
        assert account.proxy.commands[1].startswith("LOGIN")


def test_a_wrong_password_is_tried_once_and_never_shown(account, server):
    server.password_file.write_text("not-the-password")
    run = account.collect(capabilities())
    assert only_problem(run).code == "auth_rejected"
    assert "not-the-password" not in run.report.model_dump_json()
    assert sum(command.startswith(("LOGIN", "AUTHENTICATE")) for command in account.proxy.commands) == 1
    assert account.cursor is None


def test_a_rejection_points_out_a_stray_space(account, server):
    server.password_file.write_text(f"{server.password} \n")
    assert "Remove the space" in only_problem(account.collect()).text


@pytest.mark.parametrize(
    ("verdict", "code"),
    [
        (b"NO LOGIN failed.", "auth_rejected"),
        (b"NO [AUTHENTICATIONFAILED] Too many wrong guesses", "auth_rejected"),
        (b"NO [UNAVAILABLE] Backend is down", "throttled"),
        (b"NO [ALERT] Too many simultaneous connections. (Failure)", "throttled"),
        (b"NO [LIMIT] Slow down", "throttled"),
        (b"BAD Request is throttled.", "throttled"),
    ],
)
def test_only_a_real_rejection_blames_the_password(account, verdict, code):
    problem = only_problem(account.collect(refuse("^LOGIN", verdict)))
    assert (problem.code, account.proxy.connections) == (code, 1)
    assert verdict.decode()[-9:] not in problem.text


def test_a_login_that_ends_in_a_drop_is_not_repeated(account):
    assert only_problem(account.collect(drop("^LOGIN"))).code == "connection_lost"
    assert account.proxy.connections == 1


def test_a_server_that_takes_no_passwords_is_sent_none(account):
    problem = only_problem(account.collect(capabilities(add=b"LOGINDISABLED", remove=b" AUTH=PLAIN")))
    assert (problem.code, "Maildir" in problem.text) == ("auth_rejected", True)
    assert account.proxy.commands == ["CAPABILITY"]


def test_a_missing_password_file_is_its_own_problem(account, server):
    server.password_file.unlink()
    assert only_problem(account.collect()).code == "credential_missing"


def test_a_closed_port_is_unreachable(account, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = account.collect(source=server.source(host="127.0.0.1", port=closed.getsockname()[1]))
    assert only_problem(run).code == "unreachable"


def test_a_server_that_never_speaks_is_unreachable(account, server):
    account.settings["limits"] = {"collector_seconds": 2}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        run = account.collect(source=server.source(host="127.0.0.1", port=silent.getsockname()[1]))
    assert "did not answer in time" in only_problem(run).text


@pytest.mark.parametrize("port", ["port", "starttls_port"])
def test_an_untrusted_certificate_gets_no_password(account, server, port):
    run = account.collect(source=server.source(port=getattr(server, port), ca_file=""))
    assert only_problem(run).code == "bad_certificate"
    assert "Login:" not in (server.root / "dovecot.log").read_text()


def test_a_trusted_certificate_for_another_name_is_refused(tmp_path):
    with Dovecot(names="DNS:elsewhere.example") as server:
        problem = only_problem(Account(server, tmp_path).collect())
    assert (problem.code, "another name" in problem.text) == ("bad_certificate", True)


def test_a_missing_certificate_file_is_named(account, server):
    problem = only_problem(account.collect(source=server.source(ca_file="/nowhere/ca.pem")))
    assert (problem.code, "/nowhere/ca.pem" in problem.text) == ("bad_certificate", True)


def test_a_server_without_encryption_gets_no_password(tmp_path):
    with Dovecot("ssl = no\ndisable_plaintext_auth = no") as server:
        run = Account(server, tmp_path).collect(source=server.source(port=server.starttls_port))
        assert only_problem(run).code == "no_encryption"
        assert "Login:" not in (server.root / "dovecot.log").read_text()


def test_a_server_that_wants_an_id_before_opening_a_folder_gets_one(account):
    def unsafe_login(command, forward):
        introduced = any(sent.startswith("ID (") for sent in account.proxy.commands)
        return forward(command) if introduced else Reply([], b"NO EXAMINE Unsafe Login")

    assert account.collect(when("^EXAMINE", unsafe_login)).confirmed
    assert account.collect(refuse("^ID", b"BAD Parse command error")).confirmed

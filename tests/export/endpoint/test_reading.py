import base64
import os
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from export.endpoint.access import offered_token, setup_pass
from export.phone.tokens import Token, token_of
from rules.records.base import sha256
from tests.support.served_home import NOON, hours, request


def basic(password, user="anyone"):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def test_the_brief_that_latest_points_at_is_served_byte_for_byte(served):
    publication = served.publish()
    assert served.get("/latest.json").body == served.home.latest().read_bytes()
    text = served.get("/" + publication.brief.path)
    assert sha256(text.body) == publication.brief.sha256
    assert text.headers["content-type"] == "text/plain; charset=utf-8"


def test_the_token_works_as_bearer_and_as_a_basic_password(served):
    served.publish()
    token = token_of(served.home, Token.READ)
    for header in (f"Bearer {token}", f"bearer  {token}", basic(token), basic(token, user="")):
        assert served.get("/latest.json", Authorization=header).status == 200


def test_without_the_read_token_every_path_gets_the_same_refusal(served):
    served.publish()
    read, feed, drop = (token_of(served.home, token) for token in Token)
    wrong = ["", "Bearer", "Bearer é", "Basic !", basic(""), basic("", user=read), f"Digest {read}"]
    wrong += [f"Bearer {token}" for token in (read[:-1], read + "x", feed, drop)]
    paths = ("/", "/latest.json", "/missing", f"/latest.json?token={read}", f"/?token={feed}")
    replies = [served.get(path, Authorization=header) for header in wrong for path in paths]
    assert {reply.status for reply in replies} == {401}
    assert len({reply.body for reply in replies}) == 1
    assert replies[0].headers["www-authenticate"].startswith("Basic")


@given(st.text(), st.text(st.characters(codec="utf-8")))
def test_any_header_can_be_read_and_any_password_survives(header, password):
    offered_token(header), offered_token(f"Basic {header}")
    assert offered_token(basic(password)) == password


def test_an_emptied_token_file_admits_nobody(served):
    token_of(served.home, Token.READ)
    (secret,) = served.home.secrets.iterdir()
    secret.write_text("")
    assert request(served.port, "GET", "/").status == 401


def test_renewal_takes_effect_without_a_restart(served):
    old = served.bearer()
    assert served.get("/", **old).status == 200
    token_of(served.home, Token.READ, renew=True)
    assert (served.get("/", **old).status, served.get("/").status) == (401, 200)


def test_every_method_but_get_and_head_is_refused(served):
    served.publish()
    before = served.home.latest().read_bytes()
    for method in ("POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "PROPFIND"):
        for path in ("/latest.json", "/receipts"):
            reply = request(served.port, method, path, served.bearer(), b"{}")
            assert (reply.status, reply.headers["allow"]) == (405, "GET, HEAD")
    assert served.home.latest().read_bytes() == before


def test_head_gives_the_headers_of_get(served):
    served.publish()
    head, get = request(served.port, "HEAD", "/latest.json", served.bearer()), served.get("/latest.json")
    assert (head.status, head.headers["etag"]) == (200, get.headers["etag"])
    assert int(head.headers["content-length"]) == len(get.body)


@pytest.mark.parametrize("path", ["/", "/latest.json"])
def test_an_etag_gives_304_until_the_next_brief(served, path):
    served.publish()
    tag = served.get(path).headers["etag"]
    for held in (tag, f'"other", W/{tag}'):
        reply = served.get(path, **{"If-None-Match": held})
        assert (reply.status, reply.body) == (304, b"")
    served.publish(hours(1))
    assert served.get(path, **{"If-None-Match": tag}).status == 200


def test_nothing_is_served_but_regular_visible_files_under_export(served):
    served.publish()
    export, private = served.home.export, served.home.config_file("system")
    (export / ".latest.part").write_text("half written")
    (export / "link.txt").symlink_to(private)
    (export / "linked").symlink_to(private.parent)
    os.mkfifo(export / "pipe")
    paths = [
        "/briefs",
        "/briefs/",
        "/briefs/2026",
        "/.latest.part",
        "/link.txt",
        "/linked/system.toml",
        "/pipe",
    ]
    paths += [f"/{up}config/system.toml" for up in ("../", "%2e%2e/", "..%2f", "briefs/../../", "..\\", "")]
    paths += [f"/{private}", "/latest.json%00", "/latest.json/x", "/" + "x" * 5000, "/%ff"]
    assert {path: served.get(path).status for path in paths} == dict.fromkeys(paths, 404)


def test_an_unexpected_error_shows_only_its_type(served, capsys):
    async def failing(request):
        raise KeyError("a line of mail")

    served.endpoints[served.port] = failing
    reply = served.get("/")
    assert reply.status == 500 and "mail" not in reply.text
    assert capsys.readouterr().err == "A request failed on an unexpected KeyError.\n"


def test_the_setup_link_gives_the_filled_in_clients_and_nothing_else(served):
    served.publish()
    link = f"/setup/{setup_pass(served.home, NOON)}"
    for path in (link, f"{link}/Brief.js", f"{link}/cos-brief"):
        reply = request(served.port, "GET", path)
        assert token_of(served.home, Token.READ) in reply.text
        assert reply.headers["cache-control"] == "no-store"
    for path in (f"{link}/latest.json", f"{link}/../../latest.json"):
        assert request(served.port, "GET", path).status == 404


def test_the_setup_link_cannot_be_extended_and_ends_with_time_or_renewal(served):
    offered = setup_pass(served.home, NOON)
    for forged in ("f" + offered, offered[:-1], "", "-", "%ff", token_of(served.home, Token.READ)):
        assert served.get(f"/setup/{forged}").status == 403
    served.now = NOON + timedelta(minutes=30)
    assert served.get(f"/setup/{offered}").status == 403
    served.now = NOON
    assert served.get(f"/setup/{offered}").status == 200
    token_of(served.home, Token.DROP, renew=True)
    assert served.get(f"/setup/{offered}").status == 403

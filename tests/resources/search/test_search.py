import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cos_assets.cli.search import every_domain
from resources.artefacts import Artefact
from resources.search.index import SearchIndex
from rules.errors import InputError
from tests.support.installation import NOW, WORK_DOMAIN
from tests.support.messages import message
from tests.support.remembering import PASSPORT, found, remember, told
from tests.support.samples import failed_payment, newsletter


def kinds(installation, query):
    return [hit["kind"] for hit in found(installation, query)]


def test_a_profile_note_outranks_an_equal_fact_and_that_outranks_mail(installation):
    installation.home.profile.write_text("# Preferences\n\n- The kayak is green\n")
    remember(installation, "The kayak is green")
    installation.deliver(message("", "The kayak is green", date=NOW))
    installation.run()
    assert kinds(installation, "kayaks") == ["profile", "fact", "email"]


def test_mail_gives_a_snippet_and_a_brief_gives_its_line_once(installation):
    installation.deliver(failed_payment())
    installation.deliver(
        message("Minutes", "Some words. " * 200 + "The heron is back. " + "More. " * 200, date=NOW)
    )
    installation.run()
    installation.run()
    [hit] = found(installation, "heron")
    assert "heron is back" in hit["text"] and len(hit["text"]) < 400 and hit["source"].startswith("email: ")
    mail, brief = found(installation, "payment failed")
    assert (mail["kind"], brief["source"]) == ("email", f"brief: {installation.latest()['brief']['path']}")


def test_a_forgotten_fact_is_not_found_even_through_the_briefs_that_showed_it(installation):
    fact = remember(installation, PASSPORT)
    installation.run()
    assert [hit["id"] for hit in found(installation, "when does my passport expire?")] == [fact["id"]]
    told(installation, "memory", "forget", fact["id"])
    assert found(installation, "passport") == []
    shutil.rmtree(installation.home.var)
    assert found(installation, "passport") == []


def test_withheld_and_work_mail_is_never_found_even_if_the_boundary_is_drawn_later(installation):
    installation.deliver(
        message("Your passport renewal", "Your passport expires on 3 August 2026.", date=NOW)
    )
    installation.deliver(message("Quarterly plan", "See the plan.", sender=f"boss@{WORK_DOMAIN}", date=NOW))
    installation.deliver(failed_payment(sender="billing@client.example"))
    assert len(installation.run()["items"]) == 2
    assert found(installation, "passport") == found(installation, "quarterly") == []
    assert kinds(installation, "payment") == ["email", "brief"]
    installation.configure(work__domains=[WORK_DOMAIN, "client.example"])
    assert found(installation, "payment") == []


def test_the_index_follows_hand_edits_and_outlives_its_own_damage(installation):
    remember(installation, "The kayak is green")
    installation.home.profile.write_text("I like tea. The router password is hunter22")
    assert kinds(installation, "tea") == ["profile"] and found(installation, "hunter22") == []
    installation.home.profile.write_text("I like the café")
    ledger = installation.home.fact_ledger("admin")
    ledger.write_text(ledger.read_text().replace("kayak", "canoe"))
    assert found(installation, "tea") == found(installation, "kayak") == []
    installation.home.index("search").write_bytes(b"no database" * 500)
    assert kinds(installation, "CAFE") + kinds(installation, "canoe") == ["profile", "fact"]


def test_catching_up_opens_only_what_is_new(installation, monkeypatch):
    installation.deliver(newsletter(1))
    installation.run()
    found(installation, "roses")
    installation.deliver(newsletter(2))
    installation.run()
    opened, file = set(), Artefact.file
    monkeypatch.setattr(
        Artefact, "file", lambda self, name: opened.add(self.ref.sequence) or file(self, name)
    )
    assert len(found(installation, "roses")) == 2 and opened == {2}


@pytest.mark.parametrize("query", ['c++ "NEAR(', "-5 degrees", "text: AND", "护照", "degr", "it's (c++)*"])
def test_operators_and_punctuation_are_only_text(installation, query):
    installation.home.profile.write_text("c++ near -5 degrees: text and 我的护照在抽屉里, it's so", "utf-8")
    assert kinds(installation, query) == ["profile"]


def test_no_query_can_break_the_index(installation):
    installation.home.profile.write_text("A note")
    index, path = SearchIndex(installation.home, every_domain), installation.home.index("search")
    index.search("note")
    made = path.stat().st_ctime_ns

    @settings(max_examples=150, derandomize=True, deadline=None)
    @given(st.text(st.sampled_from('"*^:(){}+-\0\ud800 aé護') | st.characters(), max_size=12))
    def search(query):
        with suppress(InputError):
            assert len(index.search(query)) <= 1

    search()
    assert path.stat().st_ctime_ns == made
    assert installation.cos("search", "word " * 41).exit_code == 2


def test_a_warm_search_loads_none_of_the_rules(installation):
    remember(installation, PASSPORT)
    found(installation, "passport")
    program = (
        "import sys; from cos_assets.cli import cos; cos(['search', 'safe'], standalone_mode=False); "
        "print([name for name in sys.modules if name.startswith(('rules.email', 'dagster', 'mcp'))])"
    )
    environment = {"COS_HOME": str(installation.home.root)}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert "home safe" in output and output.endswith("[]\n")

"""What people leave lying about, or type loosely, costs them nothing later."""

from datetime import timedelta

from resources.config import load_config
from tests.support.installation import NOW, Installation
from tests.support.other_sources import OtherSources


def test_a_note_among_statements_is_named_once_and_a_damaged_statement_until_it_is_mended(installation):
    sources = OtherSources(installation)
    sources.statement(("2026-07-20", "CORNER ESPRESSO", "-4.50"))
    folder = sources.folder("statements")
    (folder / "notes.txt").write_text("Export these monthly.\nLast done 2026-07-01.\n")
    (folder / "settings.xml").write_text('<?xml version="1.0"?><settings><view>list</view></settings>')
    installation.run()
    assert "notes.txt" in installation.brief() and "unconfirmed" not in installation.brief()

    (folder / "cut.xml").write_text("<Document><BkToCstmrStmt><Stmt>")
    installation.run(NOW + timedelta(days=1))
    assert "notes.txt" not in installation.brief()
    assert "cut.xml" in installation.brief() and "unconfirmed" in installation.brief()


def test_a_restored_subscription_looks_for_its_address_in_the_new_home(installation, tmp_path):
    installation.cos("source", "add", "calendar", "web", "webcal://calendar.example/private")
    assert installation.cos("backup", "export", tmp_path / "cos.tar.gz").exit_code == 0
    other = Installation(tmp_path / "other")
    restored = other.cos("backup", "import", tmp_path / "cos.tar.gz")
    address = str(other.home.secrets / "calendar-web")
    assert load_config(other.home).settings.sources["web"].url_file == address
    assert address in restored.stdout


def test_remember_says_what_will_become_of_a_loosely_typed_fact(installation):
    assert (
        "reminded each time" in installation.cos("remember", "Rent is due on the 1st of every month").stdout
    )
    assert "no day to count from" in installation.cos("remember", "Pay the cleaner monthly").stdout
    assert "under health" in installation.cos("remember", "Two puffs of Ventolin when needed").stdout
    installation.cos("remember", "Passport expires 3 March 2037, in the desk drawer")
    assert "Your passport: desk drawer" in installation.cos("life", "immigration").stdout

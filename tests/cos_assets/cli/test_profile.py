import codecs

import pytest

from tests.support.remembering import reported

TEXT = "# Me\r\n\r\nI like the café.  \r\n\r\n* No peanuts\r\n* Oat milk\r\n\r\nLast words"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "cp1252")],
)
def test_amending_and_forgetting_change_one_note_and_no_other_byte(installation, mark, encoding):
    installation.home.profile.write_bytes(mark + TEXT.encode(encoding))
    cafe, peanuts, milk, _ = reported(installation, "profile", "show")
    assert cafe["text"] == "I like the café."
    reported(installation, "profile", "amend", milk["id"], "Soy milk")
    reported(installation, "profile", "forget", peanuts["id"])
    expected = TEXT.replace("Oat", "Soy").replace("* No peanuts\r\n", "")
    assert installation.home.profile.read_bytes() == mark + expected.encode(encoding)
    audit = [(each["action"], each["subject"]) for each in reported(installation, "memory", "audit")]
    assert audit == [("profile-amend", milk["id"]), ("profile-forget", peanuts["id"])]
    assert installation.files_holding("peanuts") == []


def test_an_id_outlives_hand_edits_elsewhere_but_not_of_its_own_note(installation):
    first, second = (reported(installation, "profile", "add", text) for text in ("Early riser", "No dairy"))
    installation.home.profile.write_text("By hand\n\n- Early riser\n- No dairy but butter\n")
    assert installation.cos("profile", "forget", second["id"]).exit_code == 2
    reported(installation, "profile", "forget", first["id"])
    assert installation.home.profile.read_text() == "By hand\n\n- No dairy but butter\n"


def test_a_profile_that_is_a_link_stays_one(installation, tmp_path):
    (tmp_path / "me.md").write_text("Mine")
    installation.home.profile.symlink_to(tmp_path / "me.md")
    reported(installation, "profile", "add", "The router password is hunter22")
    assert (tmp_path / "me.md").read_text() == "Mine\n\n- The router password is [secret]\n"

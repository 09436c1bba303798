import re

import pytest

from resources.rule_packs import email_judge, starter_pack
from rules.records.settings import Settings
from tests.support.judged import judged, packaged_judge

SOUND = '[[rule]]\nid = "plot"\nlevel = "act"\ntitle = "plot inspection"\nphrases = ["plot inspection*"]\n'
NOTICE = "Plot inspections begin soon."


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "email-v1.toml").write_bytes(text.encode(encoding))
        return email_judge(Settings(), tmp_path / "email-v1.toml")

    return load


def test_an_absent_or_untouched_file_changes_nothing(load, tmp_path):
    for judge, warnings in (email_judge(Settings(), tmp_path / "absent.toml"), load(starter_pack())):
        assert (judge.hash, warnings) == (packaged_judge().hash, ())


def test_the_starter_files_examples_work_once_uncommented(load):
    judge, warnings = load(re.sub(r"(?m)^# (?=\[|\w+ = )", "", starter_pack()))
    assert warnings == () and judge.hash != packaged_judge().hash
    assert judged(NOTICE, sender="sec@allotments.example", judge=judge).visibility == "act"
    assert judged(NOTICE, judge=judge).rule_id != "allotment"
    assert judged("Your mooring fees are ready to view.", judge=judge).kind == "bill"
    assert "little notice" in judge.describe("allotment")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_any_editor_saves_it(load, encoding):
    judge, warnings = load(f"# café\n{SOUND}".replace("\n", "\r\n"), encoding)
    assert warnings == () and judged(NOTICE, judge=judge).title == "Brook Energy: plot inspection"


def test_an_own_rule_holds_inside_a_newsletter(load):
    finding = judged(
        f"In this issue: tips and offers. {NOTICE}", "Newsletter", bulk=True, judge=load(SOUND)[0]
    )
    assert finding.visibility == "act"


@pytest.mark.parametrize(
    ("broken", "named"),
    [
        ('[[rule]]\nid = "a"\nlevel = "loud"\nphrases = ["x"]\n', "rule a: level"),
        ('[[rule]]\nid = "a"\nphrase = ["x"]\n', "phrase: there is no such key"),
        ('[[rule]]\nid = "a"\nphrases = "x"\n', "must be a list"),
        ('[[rule]]\nid = "a"\nphrases = ["(x"]\n', "bracket"),
        ('[[rule]]\nid = "a"\nwhen = ["failed + paymnet"]\n', '"paymnet"'),
        ('[[rule]]\nid = "a"\n', "needs phrases"),
        ('[[rule]]\nid = "bill.due"\nphrases = ["x"]\n', "taken"),
        ('[[rule]]\nid = "a"\nlevel = "note"\nphrases = ["x"]\n', "more visible"),
        ('large_receipt = "lots"\n', "large_receipt"),
        ('[phrases]\nbill = "levy"\n', "phrases.bill"),
        ('[phrases]\nbil = ["levy"]\n', "phrases.bil"),
    ],
)
def test_a_broken_part_is_named_and_the_rest_applies(load, broken, named):
    judge, (warning,) = load(broken + SOUND)
    assert warning.code == "rule_pack_invalid" and named in warning.text
    assert judged(NOTICE, judge=judge).visibility == "act"


def test_a_file_that_is_not_toml_leaves_the_built_in_rules(load):
    judge, (warning,) = load("[[rule\n")
    assert warning.code == "rule_pack_broken" and "line 1" in warning.text
    assert judged("Your payment failed.", judge=judge).visibility == "act"


def test_the_receipt_limit_is_the_operators(load):
    receipt = "We have received your payment of $84.20."
    judge, _ = load("large_receipt = 50\n")
    assert judged(receipt, judge=judge).visibility == "review"
    assert judged(receipt.replace("$", "₹"), judge=judge).visibility == "review"

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cos_assets.evaluation.slow_domains import slow_domains
from export.text_table import text_table
from resources.own_secrets import own_secret
from resources.warehouse.query import ask
from resources.warehouse.scripts import scripts
from rules.errors import InputError
from tests.support.evaluated import BILL, LETTER, evaluated, failing, probed, run_slots
from tests.support.installation import Installation

EVERY_VIEW = " union all ".join(
    f"select '{name}' as name, count(*) as n from {name}" for name in scripts("views")
)


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("sql") / "it's [a]=home *")
    installation.deliver(BILL)
    installation.deliver(LETTER)
    run_slots(installation, ["17:30"], launch=failing("verifier"))
    run_slots(installation, ["21:30"])
    evaluated(installation)
    return installation


def rows(installation, query):
    result = installation.cos("sql", query, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_every_view_is_empty_on_a_new_home_and_on_none(installation):
    assert {row["n"] for row in rows(installation, EVERY_VIEW)} == {0}
    shutil.rmtree(installation.home.root)
    assert rows(installation, "from runs") == []
    assert not installation.home.root.exists()


def test_the_views_hold_each_record_once(used):
    counts = {row["name"]: row["n"] for row in rows(used, EVERY_VIEW)}

    assert (
        counts.items()
        >= {"runs": 2, "envelopes": 2, "findings": 2, "publications": 2, "evaluations": 1}.items()
    )
    assert [row["result"] for row in rows(used, 'FROM "RUNS";')] == ["partial", "completed"]


def test_amounts_are_decimal_strings_and_instants_are_rfc_3339(used):
    query = """
        select amount, amount::decimal(9, 2) * 2 as twice, due, observed_at, [observed_at] as nested,
            'nan'::double as odd, interval 2 minutes as odd
        from findings where visibility = 'act'
    """
    instant = "2026-07-29T07:30:00Z"

    assert rows(used, query) == [
        {"amount": "84.20", "twice": "168.40", "due": "2026-07-31", "observed_at": instant}
        | {"nested": [instant], "odd": None, "odd_1": 120}
    ]


@settings(max_examples=10)
@given(st.binary(max_size=40), st.integers(0, 200))
def test_a_torn_or_garbled_line_costs_only_itself(used, garbage, cut):
    path = used.home.ledger("publications")
    whole = path.read_bytes()
    first, second = whole.splitlines(keepends=True)
    try:
        path.write_bytes(first + second[:cut] + garbage + b"\n" + second + first[:cut])
        assert ask(used.home, "select sequence from publications").rows == [[1], [2]]
    finally:
        path.write_bytes(whole)


@pytest.mark.parametrize(
    "query",
    [
        "copy runs to '{home}/out.csv'",
        "explain analyze copy (select 1) to '{home}/out.csv'",
        "select 1; copy runs to '{home}/out.csv'",
        "export database '{home}/out'",
        "attach '{home}/out.db'",
        "install httpfs",
        "set enable_external_access = true",
        "delete from runs",
        "from read_text('{home}/state/secrets/redaction')",
        "from read_text('{home}/state/secrets/*')",
        "from glob('{home}/*')",
        "from '{home}/ledger/publications.jsonl'",
        "from enable_logging(storage = 'file', storage_path = '{home}/out')",
        "",
        "selec",
        "select '\udcff'",
    ],
)
def test_a_query_can_write_nothing_and_open_no_file(installation, query):
    secret = own_secret(installation.home, "redaction")
    before = sorted(installation.home.root.rglob("*"))

    result = installation.cos("sql", query.format(home=installation.home.root))

    assert result.exit_code == 2
    assert secret not in result.stdout + result.stderr
    assert sorted(installation.home.root.rglob("*")) == before


def test_a_query_without_end_is_stopped(installation):
    with pytest.raises(InputError, match="was stopped after"):
        ask(installation.home, "select max(hash(range)) from range(1000000000000000)", seconds=0.1)
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        ask(installation.home, "from range(1000000000000)")


def test_text_is_harmless_on_a_terminal(installation):
    query = "select 'a' || chr(27) || '[2J' || chr(10) || chr(155) || chr(8238) || 'b' as subject"

    assert installation.cos("sql", query).stdout == "subject\n-------\na[2J b\n"
    assert installation.cos("sql", query, "--json").stdout.strip().isprintable()


def test_columns_line_up_with_wide_letters():
    assert text_table(["a", "b"], [["請求", 1], ["x", None]]) == "a     b\n----  -\n請求  1\nx"


def test_the_manual_lists_each_view_with_its_columns_and_its_examples_run(used):
    manual = (Path(__file__).parents[3] / "docs" / "sql.md").read_text()

    for view in json.loads(used.cos("sql", "--json").stdout):
        assert f"| `{view['name']}` | {view['purpose']} | {', '.join(view['columns'])} |" in manual
    examples = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    assert examples and all(rows(used, example) for example in examples)


def test_receipts_surveys_and_transactions_can_be_queried(installation, tmp_path):
    (bank := tmp_path / "bank").mkdir()
    lines = ["Date,Description,Amount", "2026-07-20,CORNER CAFE,-4.80", "2026-07-20,CORNER CAFE,-4.80"]
    (bank / "early.csv").write_text("\n".join(lines))
    (bank / "late.csv").write_text("\n".join([*lines, "2026-07-24,WAGES,900.00"]))
    installation.configure(sources__bank={"kind": "statements", "path": str(bank)})
    installation.deliver(BILL)
    run_slots(installation, ["17:30"])
    installation.configure(sources__bank__currency="AUD")
    run_slots(installation, ["21:30"])

    money = rows(installation, "select amount, currency from transactions")
    assert [(*row.values(),) for row in money] == [("-4.80", "AUD"), ("-4.80", "AUD"), ("900.00", "AUD")]
    assert (
        rows(installation, "select domain, day from surveys")
        == [{"domain": "finance", "day": "2026-07-29"}] * 2
    )
    listed = [
        (each["receipt_id"], each["state"])
        for each in json.loads(installation.cos("receipts", "--json").stdout)
    ]
    assert listed and listed == [
        (*row.values(),) for row in rows(installation, "select receipt_id, state from receipts")
    ]

    measures = {each.name: each.parts for each in probed(installation, slow_domains).measures}
    assert measures["slow_domain_age_days"] == {"finance": 0}

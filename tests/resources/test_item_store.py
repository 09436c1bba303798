"""The index gives what folding the whole ledger gives, whatever happens to either."""

import random
import sqlite3
from contextlib import closing, suppress

import pytest

from resources import matter_index
from resources.home import Home
from resources.item_store import ItemStore
from rules.errors import InputError
from rules.items.correcting import correction_for
from rules.items.evidence import Evidence
from rules.items.fold import fold
from rules.items.item import State
from rules.records.base import Visibility
from rules.records.correction import Action
from rules.records.settings import Features, Horizons, Work
from rules.records.standing import Shown, Standing
from tests.support.desk import SETTINGS, moment, on
from tests.support.evidence import piece
from tests.support.mixed_evidence import finding

_CHANGES = (
    {"work": Work(domains=("issuer1.example",))},
    {"work": Work()},
    {"horizons": Horizons(linger=60)},
    {"features": Features(model_labels_visible=True)},
)


def live_through(home, seed, briefs=14):
    """Mail, backfills, raised findings, corrections of any item, and new settings, in a seeded order."""
    chance, store, settings, before, day, told = (
        random.Random(seed),
        ItemStore(home),
        SETTINGS,
        Standing(),
        1,
        [],
    )
    for sequence in range(1, briefs + 1):
        day += chance.choice([1, 1, 3, 9, 40])
        at = moment(day + chance.choice([0] * 6 + [-20, 30]), 20)
        news = []
        for _ in range(chance.randrange(7)):
            historical = chance.random() < 0.15
            told.append(
                finding(
                    len(told), chance.randint(1, day) if historical else day - chance.randrange(3), chance
                )
            )
            news.append((told[-1], historical))
        if told and chance.random() < 0.3:
            news.append(
                (
                    chance.choice(told).model_copy(update={"visibility": Visibility.ACT, "routing": None}),
                    False,
                )
            )
        if chance.random() < 0.12:
            settings = settings.model_copy(update=chance.choice(_CHANGES))
        store.record(news, sequence, at)

        whole, quick = store.items(settings, at), store.items(settings, at, before)
        ids = {item.id for item in quick}
        assert quick == [item for item in whole if item.id in ids]
        for item in whole:
            fresh = any(each.sequence == sequence for each in item.evidence)
            assert item.id in ids or not (item.is_live or fresh or item.id in before.shown)
        store.briefs.append(at)
        shown = {item.id: Shown(visibility=None) for item in quick if item.is_live}
        before = Standing(sequence=sequence, shown=shown)

        for item in chance.sample(whole, min(2, len(whole))):
            typed = chance.choice(item.evidence).item_id
            found = store.item(typed, settings, at)
            assert found in fold(store.evidence, store.corrections, settings, at, store.briefs, typed)
            action = chance.choice([*Action, Action.DONE, Action.DONE, Action.UNDO, Action.UNDO])
            until = on(day + 12) if action in (Action.SNOOZE, Action.DUE) else None
            with suppress(InputError):
                store.correct(*filter(None, [correction_for(found, action, until, at, sequence)]))


@pytest.mark.parametrize("seed", range(8))
def test_the_index_gives_the_items_of_the_whole_fold(tmp_path, seed):
    live_through(Home(tmp_path), seed)
    assert Home(tmp_path).index("items").exists()


@pytest.mark.parametrize("part", ["knots", "marks_of", "could_join"])
def test_the_comparison_notices_an_index_that_misses_a_connection(tmp_path, monkeypatch, part):
    monkeypatch.setattr(matter_index, part, lambda *_: ())
    with pytest.raises(AssertionError):
        for seed in range(12):
            live_through(Home(tmp_path / str(seed)), seed)


@pytest.fixture
def store(tmp_path):
    """Forty bills of long ago from as many firms. All but the first were paid."""
    store = ItemStore(Home(tmp_path))
    bills = [piece(n, "bill", 1, issuer=n, due=9, amount=84, reference=n) for n in range(40)]
    paid = [piece(100 + n, "receipt", 5, issuer=n, amount=84, reference=n) for n in range(1, 40)]
    store.record([(each.finding, False) for each in bills + paid], 1, moment(5))
    assert open_ones(store) == ["email:0"]
    return store


def open_ones(store):
    return sorted(item.evidence[0].finding.source_id for item in store.live_items(SETTINGS, moment(2000)))


def test_a_brief_reads_only_what_is_open_and_what_its_news_bears_on(store, monkeypatch):
    read, parse = [], Evidence.model_validate_json
    monkeypatch.setattr(Evidence, "model_validate_json", lambda line: read.append(line) or parse(line))
    store.record([(piece(200, "failure", 1999, issuer=7, reference=7).finding, False)], 2, moment(2000))
    assert open_ones(store) == ["email:0", "email:7"]
    assert len(set(read)) == 4


def test_undoing_an_old_closing_brings_the_bill_back(store):
    old = store.item(store.evidence[3].item_id, SETTINGS, moment(2000))
    assert old.state is State.CLOSED
    store.correct(correction_for(old, Action.UNDO, None, moment(2000), 1))
    assert open_ones(store) == ["email:0", "email:3"]


def _spoil_a_row(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE pieces SET place = place + 1")


def _block(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        _spoil_a_row,
        _block,
    ],
)
def test_a_lost_or_damaged_index_changes_nothing(store, tmp_path, harm):
    harm(Home(tmp_path).index("items"))
    assert open_ones(ItemStore(Home(tmp_path))) == ["email:0"]


def test_a_ledger_that_changed_in_its_middle_is_read_again(store, tmp_path):
    path = Home(tmp_path).ledger("evidence")
    lines = path.read_bytes().splitlines(keepends=True)
    lines[45] = b"x" * (len(lines[45]) - 1) + b"\n"
    path.write_bytes(b"".join(lines))
    assert open_ones(store) == ["email:0", "email:6"]
    assert store.count() == len(lines) - 1

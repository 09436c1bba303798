import pytest

from resources.language_packs import language_packs
from rules.email.pack import MESSAGE_FACTS, SENTENCE_FACTS
from rules.email.phrases import PhraseFinder, fold, forms
from tests.support.judged import judged, packaged_judge, rule_ids

PACK = packaged_judge().pack
WITH_PATTERNS = [pytest.param(rule, id=rule.id) for rule in PACK.rules if rule.when]
LANGUAGES = language_packs("email")


@pytest.mark.parametrize("rule", WITH_PATTERNS)
def test_a_rule_matches_its_example_and_not_its_counterexample(rule):
    assert rule.purpose and rule.no_match
    assert rule.id in rule_ids(judged(rule.match, sender=rule.example_from))
    assert rule.id not in rule_ids(judged(rule.no_match, sender=rule.example_from))


def test_every_name_in_the_pack_exists():
    lists = set(LANGUAGES["en"]["phrases"])
    ids = {rule.id for rule in PACK.rules}
    assert len(ids) == len(PACK.rules)
    for rule in PACK.rules:
        assert {*rule.yields_to, *rule.yields_to_earlier} <= ids
        assert {
            name for each in rule.patterns for name in each.names
        } <= lists | SENTENCE_FACTS | MESSAGE_FACTS
        assert rule.titles.keys() <= lists
    signals = PACK.signals
    assert {*signals.asserted, *signals.alarms, *signals.ignored, *PACK.senders.topics} <= lists
    assert {name for family in signals.families.values() for name in family} <= lists
    assert lists.isdisjoint(signals.families)


def test_every_language_has_every_list():
    assert sorted(LANGUAGES) == ["de", "en", "es", "fr"]
    for language in LANGUAGES.values():
        assert language["phrases"].keys() == LANGUAGES["en"]["phrases"].keys()


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("überfällig", "UEBERFAELLIG!", True),
        ("don't pay", "Don’t pay", True),
        ("sign in", "a sign-in", True),
        ("*rechnung", "Stromrechnung", True),
        ("(past|over) due", "over due", True),
        ("fine", "refined", False),
        ("past due", "past, due", False),
    ],
)
def test_a_phrase_is_found_as_whole_words_however_it_is_typed(phrase, text, found):
    assert bool(PhraseFinder([{"list": [phrase]}]).find(fold(text))) is found


@pytest.mark.parametrize("phrase", ["(open", "a|b", "mid*dle", "счёт", "", "(a|b|c|d|e|f|g|h|i|j)" * 4])
def test_a_phrase_that_cannot_be_searched_for_is_refused(phrase):
    with pytest.raises(ValueError, match="the phrase"):
        forms(phrase)

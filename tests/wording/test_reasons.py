import pytest

from kontier.domain.suggestions import Condition, Path, RuleEvidence
from kontier.i18n.languages import Language
from kontier.wording.reasons import Wording


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("path", Path)
def test_every_kind_of_condition_is_worded(path, language):
    assert "19" in Wording(language).conditions([Condition(path, "19..50" if path is Path.BAND else "19")])


@pytest.mark.parametrize(
    ("language", "count", "sentence"),
    [
        ("en", 1, "'toner': the one earlier line went to 4930"),
        ("en", 1200, "'toner': 1,200 of 1,200 earlier lines went to 4930"),
        ("de", 1, "„toner“: die einzige frühere Position ging auf 4930"),
        ("de", 1200, "„toner“: 1.200 von 1.200 früheren Positionen gingen auf 4930"),
    ],
)
def test_a_rule_has_the_plural_and_separators_of_the_language(language, count, sentence):
    rule = RuleEvidence((Condition(Path.TOPIC, "toner"),), "4930", count, count, 0.9)
    assert Wording(language).sentence(rule, "4930") == sentence


@pytest.mark.parametrize(
    ("language", "correct", "sentence"),
    [
        ("de", 1, "1 von 5 früheren Positionen ging auf 4930"),
        ("it", 1, "1 riga precedente su 5 è andata su 4930"),
        ("it", 2, "2 righe precedenti su 5 sono andate su 4930"),
    ],
)
def test_words_agree_with_both_numbers_of_a_rule(language, correct, sentence):
    rule = RuleEvidence(
        (Condition(Path.TOPIC, "toner"),), "4930", correct=correct, predicted=5, confidence=0.2
    )
    assert Wording(language).sentence(rule, "4930").endswith(sentence)

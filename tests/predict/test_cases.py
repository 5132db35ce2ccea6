"""The indexed case search against the paper's formula, computed pair by pair."""

from dataclasses import astuple, replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.firm import steady

from kontier import Line
from kontier.domain.knowledge import CaseWeights, Knowledge
from kontier.predict.cases import CaseRanker

WORDS = st.lists(st.sampled_from(["toner", "papier", "wartung", "heizung", "ti", "nord"]), max_size=4).map(
    " ".join
)
LINES = st.builds(Line, WORDS, WORDS, area=st.sampled_from(["", "1", "2"]), account=st.sampled_from("ABCD"))
WEIGHTS = st.builds(CaseWeights, *[st.sampled_from([0, 0.5, 1, 2.25, 3])] * 5)


def topics(text):
    words = text.split()
    return {tuple(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words) - size + 1)}


def local_similarities(query, case):
    equal = [
        bool(getattr(query, name)) and getattr(query, name) == getattr(case, name)
        for name in ("supplier", "description", "area")
    ]
    sets = [
        (topics(getattr(query, name)), topics(getattr(case, name))) for name in ("supplier", "description")
    ]
    return [
        *map(Fraction, equal),
        *(Fraction(len(query_topics & other), len(query_topics) or 1) for query_topics, other in sets),
    ]


@given(st.lists(LINES, min_size=1, max_size=60), LINES, WEIGHTS)
def test_the_index_gives_the_brute_force_answer(history, query, weights):
    history = [replace(line, id=number) for number, line in enumerate(history, 1)]

    def closeness(case):
        return sum(
            Fraction(w) * s for w, s in zip(weights.values(), local_similarities(query, case), strict=True)
        ), case.id

    closest = sorted(history, key=closeness, reverse=True)
    ranker = CaseRanker(history, Knowledge(case_weights=weights))
    (ranked,) = ranker.rank([query], 10, reasons=True)
    assert ranked.accounts == list(dict.fromkeys(case.account for case in closest))
    assert ranker.nearest([query], 5) == [[case.account for case in closest[:5]]]
    for account, evidence in zip(ranked.accounts, ranked.evidence, strict=True):
        best = next(case for case in closest if case.account == account)
        assert evidence[0].line_id == best.id
        assert astuple(evidence[0].attributes) == pytest.approx(local_similarities(query, best), abs=1e-6)


def test_random_search_finds_the_attribute_that_matters():
    lines = [replace(line, area=f"Werk {line.id % 40}", account=str(line.id % 40)) for line in steady(200)]
    ranker, later = CaseRanker(lines[:100], Knowledge()), lines[100:]

    def hits():
        return sum(
            ranked.accounts[0] == line.account
            for ranked, line in zip(ranker.rank(later, 1, False), later, strict=True)
        )

    before = hits()
    ranker.weights = ranker.search_weights(later)
    assert before < 50 < 90 < hits()

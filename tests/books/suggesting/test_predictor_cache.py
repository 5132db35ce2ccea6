"""Suggestions through the books: decisions count at once, and the cache never changes what is known."""

import shutil
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.datev import bookings, row
from samples.firm import accounts_of, as_table, asked, evidence_of, steady

from kontier import Books, KontierError
from kontier.domain.suggestions import Method

TELEPHONE = asked("Telefon Muster AG", "Mobilfunk Grundgebühr")


@pytest.fixture
def opened(books):
    """The ids of 90 open telephone lines, in books with 1,600 booked ones."""
    books.imports.add(as_table(steady(1600)))
    waiting = steady(90, [(TELEPHONE.supplier, TELEPHONE.description, "")], first=1600, area="Nord")
    books.imports.add(as_table(waiting, "open.csv"))
    return [line.id for line in books.suggestions.open_lines()]


def first(books, line=TELEPHONE):
    return accounts_of(books.suggestions.for_lines([line])[0])[0]


def elsewhere(books):
    """What a new process would suggest."""
    with Books(books.location) as other:
        return other.suggestions.for_lines([TELEPHONE])[0]


def cache(tmp_path):
    (path,) = tmp_path.glob("books.kontier.cache/*/model.npz")
    return path


def test_a_correction_shows_in_the_next_suggestion_without_retraining(books, opened, tmp_path):
    assert first(books) == "4920"
    learned = cache(tmp_path).stat().st_mtime_ns
    books.review.decide(opened[0], "4930")
    for advice in (books.suggestions.for_open_lines()[0], elsewhere(books)):
        assert accounts_of(advice)[:2] == ["4930", "4920"]
        assert evidence_of(advice, "decision")[0].line_id == opened[0]
        assert not advice.sure
    assert cache(tmp_path).stat().st_mtime_ns == learned
    books.review.undo()
    assert first(books) == accounts_of(elsewhere(books))[0] == "4920"


@pytest.mark.parametrize("blank", ["area", "description", "supplier"])
def test_a_correction_is_followed_where_a_field_is_blank(books, blank):
    line = replace(TELEPHONE, invoice="N1", **{blank: ""})
    books.imports.add([as_table(steady(**{blank: ""})), as_table([line], "open.csv")])
    books.review.decide(books.suggestions.open_lines()[0].id, "4930")
    assert first(books, line) == "4930"


def test_a_decision_teaches_about_similar_lines_too(books, opened):
    books.imports.add(as_table([asked("Imkerei Unbekannt", "Honig Präsent", invoice="H1")], "honey.csv"))
    books.review.decide(books.suggestions.open_lines()[-1].id, "4650")
    assert first(books, asked("Imkerei Unbekannt", "Bienenwachskerzen", area="Süd")) == "4650"


def test_neither_this_once_nor_an_unconfirmed_suggestion_teaches(books, opened):
    before = books.suggestions.for_lines([TELEPHONE])
    books.suggestions.for_open_lines()
    books.review.decide(opened[0], "4930", once=True)
    assert books.suggestions.for_lines([TELEPHONE]) == before


@pytest.mark.parametrize("method", Method)
def test_every_count_leads_to_its_postings_after_many_decisions_and_corrections(books, opened, method):
    for line_id in opened[:70]:
        books.review.decide(line_id, "4920")
    for line_id in (opened[3], opened[69], 5):
        books.review.decide(line_id, "4650")
    explanation = books.suggestions.explain(opened[-1], method=method)
    assert bool(explanation.rules) == (method is not Method.CASES)
    for traced in explanation.rules:
        rule = traced.rule
        assert [line.account for line in traced.supporting] == [rule.account] * rule.correct
        assert len(traced.opposing) == rule.predicted - rule.correct
        assert rule.account not in {line.account for line in traced.opposing}
    for place, suggestion in enumerate(explanation.advice.suggestions):
        for case in evidence_of(explanation.advice, "case", place):
            assert explanation.cases[case.line_id].account == suggestion.account


def test_the_postings_behind_a_rule_come_in_pages(books, opened):
    rule = evidence_of(books.suggestions.for_lines([TELEPHONE])[0], "rule")[0]
    page = books.suggestions.postings(rule.conditions, rule.account, offset=2, limit=5)
    assert (page.total, len(page.items)) == (rule.correct, 5)
    assert {line.supplier for line in page.items} == {TELEPHONE.supplier}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + b"\x07" * 64 + data[5064:],
    ],
)
def test_a_damaged_cache_is_rebuilt_unasked(books, opened, tmp_path, damage):
    (before,) = books.suggestions.for_lines([TELEPHONE])
    assert elsewhere(books) == before
    path = cache(tmp_path)
    size, damaged = path.stat().st_size, damage(path.read_bytes())
    path.write_bytes(damaged)
    assert elsewhere(books) == before
    assert path.stat().st_size == size
    assert path.read_bytes() != damaged


def test_a_cache_is_not_used_for_an_older_copy_of_the_books(books, opened, tmp_path):
    books.close()
    shutil.copy(books.location, tmp_path / "copy")
    books.imports.add(as_table(steady(30, [("Imkerei Unbekannt", "Honig", "4635")], first=2000), "honey.csv"))
    assert first(books, asked("Imkerei Unbekannt", "Honig")) == "4635"
    books.close()
    shutil.copy(tmp_path / "copy", books.location)
    with Books(books.location) as older:
        older.suggestions.set_precision(0.97)
        assert first(older, asked("Imkerei Unbekannt", "Honig")) != "4635"


def test_closing_an_account_and_undoing_an_import_reach_a_running_predictor(books, opened):
    assert first(books) == "4920"
    books.accounts.close("4920", "4930")
    assert first(books) == "4930"
    books.imports.undo(1)
    assert books.suggestions.for_lines([TELEPHONE])[0].unfamiliar


def test_clients_share_nothing(books, opened, tmp_path):
    assert first(books) == "4920"
    with Books(tmp_path / "other.kontier") as other:
        other.imports.create_books()
        assert other.suggestions.for_lines([TELEPHONE])[0].suggestions == ()


def test_a_suggested_tax_key_never_contradicts_the_printed_rate(books):
    books.imports.add(
        [as_table(steady(100, tax_key="9")), bookings(row("119,00", "H", "70001", "4930", "9"))]
    )
    found = books.suggestions.for_lines([replace(TELEPHONE, vat_rate=Decimal(rate)) for rate in (19, 7)])
    assert [advice.suggestions[0].tax_key for advice in found] == ["9", "8"]


def test_the_precision_is_kept_and_checked(books, opened):
    assert books.suggestions.precision() == 0.98
    books.suggestions.set_precision(0.999)
    assert not elsewhere(books).sure
    with pytest.raises(KontierError, match=r"Choose one from 50% to 99\.9%"):
        books.suggestions.set_precision(1)

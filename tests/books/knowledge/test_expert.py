import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.knowledge import SUPPLIERS, WORDS, chimney_sweep, histories

from kontier.domain.knowledge import ExpertRule
from kontier.domain.lines import Line
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.suggestions import ExpertEvidence
from kontier.graph.topics import phrase
from kontier.predict.expert import ExpertRuleMatcher, deciding_rules
from kontier.wording.knowledge import RuleWording

METHODS = ("combined", "rules", "cases")
DAY = datetime.date(2024, 3, 1)
BAKER = ExpertRule("4930", ("baker",), note="The office")


def accounts(books, line, method="combined"):
    return [
        suggestion.account for suggestion in books.suggestions.for_lines([line], method=method)[0].suggestions
    ]


@given(
    histories,
    st.lists(st.sampled_from([*WORDS, "beispiel", "wartung kamin"]), max_size=2),
    st.sampled_from(SUPPLIERS),
    st.sampled_from(["", "NORD"]),
    st.sampled_from([None, Decimal(0), Decimal(20)]),
)
def test_the_index_finds_the_lines_that_meet_every_condition(lines, topics, supplier, area, least):
    def meets(line):
        texts = f" {phrase(line.description)} | {phrase(line.supplier)} "
        return (
            all(f" {phrase(topic)} " in texts for topic in topics)
            and phrase(supplier) in ("", phrase(line.supplier))
            and area in ("", line.area.upper())
            and (least is None or (line.amount is not None and line.amount >= least))
        )

    rule = ExpertRule("1", tuple(topics), supplier, area, least)
    assert ExpertRuleMatcher(lines).rows(rule) == [row for row, line in enumerate(lines) if meets(line)]


def test_ranges_include_both_ends_and_need_a_value():
    rule = ExpertRule("1", min_amount=Decimal(0), max_amount=Decimal(800), valid_from=DAY, valid_to=DAY)
    lines = [
        Line(amount=amount and Decimal(amount), date=DAY) for amount in ("0", "800.00", "800.01", "-1", None)
    ]
    lines += [Line(amount=Decimal(5), date=day) for day in (None, DAY + datetime.timedelta(1))]
    assert ExpertRuleMatcher(lines).rows(rule) == [0, 1]


def test_the_rule_with_most_conditions_wins_and_then_the_newest():
    wide, newer = ExpertRule("1", ("aa",), id=2), ExpertRule("2", ("bb",), id=3)
    narrow = ExpertRule("3", ("aa",), "Muster", id=1)
    lines = [Line("Muster", "aa bb"), Line("", "aa bb"), Line("", "aa"), Line("", "aabb")]
    assert deciding_rules([narrow, newer, wide], lines) == [narrow, newer, wide, None]


@pytest.mark.parametrize("method", METHODS)
def test_a_rule_wins_and_the_disagreement_is_shown(books, method):
    line = chimney_sweep(books)
    assert accounts(books, line, method)[0] == "5912"
    rule = books.expert.add(BAKER, user="ada")
    first, second = books.suggestions.for_lines([line], method=method)[0].suggestions
    assert (first.account, second.account) == ("4930", "5912")
    assert first.evidence[0] == ExpertEvidence(rule.id, "The office", overrules="5912")
    assert RuleWording().reason(first).endswith("(The office); the history alone would say 5912")
    books.expert.remove(rule.id)
    assert accounts(books, line, method)[0] == "5912"


@pytest.mark.parametrize("method", METHODS)
def test_rules_work_without_any_history(books, method):
    books.imports.create_books()
    books.accounts.add("4930")
    books.expert.add(BAKER)
    assert accounts(books, Line("", "Baker St."), method) == ["4930"]
    assert not books.suggestions.for_lines([Line("", "Other")], method=method)[0].sure
    assert books.expert.weak_accounts() == []


def test_a_rule_whose_account_is_closed_is_flagged_and_inactive(books):
    line = chimney_sweep(books)
    books.accounts.add("6000")
    books.expert.add(BAKER)
    books.accounts.close("4930", "6000")
    (listed,) = books.expert.list()
    assert (listed.active, listed.successor) == (False, "6000")
    assert [accounts(books, line, method)[0] for method in METHODS] == ["5912"] * 3
    with pytest.raises(InputError, match=r"Account 4930 is closed\. Its successor is 6000"):
        books.expert.add(BAKER)
    books.expert.add(replace(BAKER, account="6000"))
    assert [(listed.rule.account, listed.active) for listed in books.expert.list()] == [("6000", True)]


def test_a_rule_follows_its_account_and_supplier(books):
    chimney_sweep(books)
    books.expert.add(ExpertRule("4930", supplier=" clean  CHIMNEY"))
    books.accounts.renumber("4930", "6815")
    books.suppliers.rename("Clean Chimney", "Cleaner Chimney")
    books.expert.add(ExpertRule("5912", ("dust",), "Clean Chimney"))
    assert [(listed.rule.account, listed.rule.supplier, listed.active) for listed in books.expert.list()] == [
        ("6815", "Cleaner Chimney", True),
        ("5912", "Cleaner Chimney", True),
    ]


def test_changing_a_rule_keeps_its_number(books):
    chimney_sweep(books)
    rule = books.expert.add(BAKER, user="ada")
    assert books.expert.change(rule.id, replace(BAKER, note=""), user="bob") == replace(rule, note="")
    changed = books.expert.change(rule.id, replace(BAKER, account="5912"), user="bob")
    assert (
        [listed.rule for listed in books.expert.list()]
        == [changed]
        == [replace(rule, account="5912", author="bob")]
    )


def test_a_preview_shows_right_wrong_and_open_lines_and_saves_nothing(books):
    line = chimney_sweep(books)
    rule = ExpertRule("5912", ("Maintenance",))
    preview = books.expert.preview(rule, limit=2)
    assert (preview.right, preview.wrong, preview.open_lines) == (9, 1, (line,))
    assert [line.invoice for line in (*preview.right_lines, *preview.wrong_lines)] == [
        "45563",
        "45562",
        "777",
    ]
    assert books.expert.list() == []
    books.review.decide(line.id, "4930")
    assert (books.expert.preview(rule).wrong, books.expert.preview(rule).open) == (2, 0)


def test_a_draft_fires_on_its_line_and_spares_the_suppliers_other_lines(books):
    line = chimney_sweep(books)
    assert books.expert.draft(line.id) == ExpertRule("5912", ("maintenance",), line.supplier)
    unusual = Line("Paper Example Ltd", "Copy shop ladder")
    assert books.expert.draft(unusual, "5912") == ExpertRule("5912", ("ladder",), unusual.supplier)
    assert books.expert.draft(Line("Paper Example Ltd", "Copy paper"), "4930").topics == ()
    assert books.expert.list() == []


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (ExpertRule("4930", (" ",)), "The rule has no condition, and would take every line."),
        (ExpertRule("", ("aa",)), "The rule has no account."),
        (ExpertRule("493", ("aa",)), 'There is no account "493".'),
        (ExpertRule("4930", supplier="?"), '"?" has no letters or digits.'),
        (ExpertRule("4930", min_amount=Decimal(2), max_amount=Decimal(1)), "No amount lies from 2 to 1."),
        (ExpertRule("4930", min_amount=Decimal("NaN")), "A limit of the rule is not an amount."),
        (
            ExpertRule("4930", valid_from=DAY, valid_to=DAY.replace(2023)),
            "No day lies from 2024-03-01 to 2023-03-01.",
        ),
        (
            ExpertRule("4930", ("aa",) * 51),
            "A rule has at most 50 topics, and 2,000 characters in each text.",
        ),
    ],
)
def test_a_rule_that_cannot_work_is_refused(books, rule, message):
    books.imports.create_books()
    books.accounts.add("4930")
    with pytest.raises(InputError) as refusal:
        books.expert.add(rule)
    assert refusal.value.problem.cause == message
    assert books.expert.list() == []


def test_the_same_conditions_have_one_rule(books):
    chimney_sweep(books)
    books.expert.add(ExpertRule("4930", ("aa", "bb"), max_amount=Decimal(5)))
    with pytest.raises(ConflictError, match="Rule 1 has the same conditions, and says 4930"):
        books.expert.add(ExpertRule("5912", ("BB", "aa", "aa."), max_amount=Decimal("5.00")))
    with pytest.raises(NotFoundError, match="There is no rule 2"):
        books.expert.remove(2)


def test_conditions_in_words():
    rule = ExpertRule("1", ("TI",), "Muster AG", "Nord", Decimal(0), Decimal("1200.5"), DAY)
    assert (
        RuleWording().expert(rule)
        == "Muster AG and area Nord and 'TI' and an amount from 0.00 to 1,200.50 and dated from 2024-03-01"
    )
    assert (
        RuleWording("de").expert(ExpertRule("1", max_amount=Decimal(1000), valid_to=DAY))
        == "Betrag bis 1.000,00 und Datum bis 01.03.2024"
    )

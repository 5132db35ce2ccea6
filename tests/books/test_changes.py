import datetime
from decimal import Decimal

import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.einvoices import ubl
from samples.ledger import add, everything, history, open_invoices, table

from kontier.domain.charts import AccountKind
from kontier.domain.coding import Part
from kontier.domain.files import Source
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import ConflictError
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.suggestions import ClosedAccount

UNRECORDED = ("kontier_state", "trail", "counters")
SPLIT = (Part("4930", percent=Decimal(60)), Part("4920"))
RULES = table("supplier;account", "Funk;4920", name="rules.csv")


@pytest.fixture
def firm(books):  # noqa: F811
    add(books, history("1;2025-01-10;Papier KG;Toner;50.00;4930", "2;2025-01-11;Funk;Mobilfunk;20.00;4920"))
    texts = ("Toner", "Toner schwarz", "Papier")
    add(books, open_invoices(*(f"N1;2025-02-10;Papier KG;{text};10.00" for text in texts)))
    books.expert.add(
        ExpertRule("4930", ("Toner",), "Papier KG", valid_from=datetime.date(2025, 1, 1), coding=SPLIT)
    )
    return books


def last_step(opened):
    return opened.review.trail().items[0]


@pytest.mark.parametrize(
    "change, said",
    [
        (lambda b: b.expert.add(ExpertRule("4920", supplier="Papier KG")), "1 more open line follows rule 2"),
        (lambda b: b.expert.change(1, ExpertRule("4920", ("schwarz",))), "1 open line no longer follows"),
        (lambda b: b.expert.remove(1), "2 open lines no longer follow rule 1"),
        (lambda b: b.expert.import_table(RULES, replace=True), "Added: 1. Changed: 0. Removed: 1."),
        (lambda b: b.topics.block("toner"), "still asks for it"),
        (lambda b: b.topics.add("toner schwarz"), "was added"),
        (lambda b: b.accounts.add("4999", "Neu"), "4999 Neu was added"),
        (lambda b: b.accounts.close("4920", "4930"), "This switches off rule 1 (Papier KG, Toner, from"),
        (lambda b: b.accounts.renumber("4930", "6815"), "→ 6815, 4920) follows the change"),
        (lambda b: b.accounts.set_kind("4930", AccountKind.ASSET), "kind of account 4930"),
        (lambda b: b.accounts.set_deductible("4930", Decimal("0.4")), "deduct 40%"),
        (lambda b: b.suppliers.rename("Papier KG", "Papier AG"), "Rule 1 (Papier AG, Toner"),
        (lambda b: b.client.correct(ProfileCorrections(country="DE")), "DE. It applies to 3 lines"),
        (lambda b: b.suggestions.set_precision(0.95), "right in 95% of cases"),
    ],
)
def test_a_change_is_on_the_trail_with_its_effects_and_is_undone_exactly(firm, change, said):
    before = everything(firm, UNRECORDED)
    change(firm)
    assert said in last_step(firm).text
    firm.review.undo(last_step(firm).step)
    assert everything(firm, UNRECORDED) == before


def test_a_creditor_is_undone_with_the_postings_that_it_joined(firm):
    add(firm, table("creditor;description;account", "70001;Toner;4930"))
    before = firm.suppliers.list().items
    firm.suppliers.set_creditor("Funk", "70001")
    assert firm.suppliers.list().total == len(before) - 1
    firm.review.undo(last_step(firm).step)
    assert firm.suppliers.list().items == before


def test_later_changes_are_in_the_way(firm):
    firm.accounts.close("4920")
    closing = last_step(firm).step
    firm.accounts.rename("4920", "Telefon")
    with firm.effects() as effects:
        firm.accounts.reopen("4920")
    assert [effect.code for effect in effects] == ["change.rules_on"]
    reopening = last_step(firm).step
    with pytest.raises(ConflictError, match=f"was opened again.*Undo step {reopening} first"):
        firm.review.undo(closing)
    firm.review.undo(reopening)
    firm.review.undo(closing)
    assert (firm.accounts.get("4920").closed, firm.accounts.get("4920").name) == (False, "Telefon")


def test_an_account_in_use_stays(firm):
    firm.accounts.renumber("4930", "6815")
    renumbering = last_step(firm).step
    firm.review.decide(5, "6815")
    with pytest.raises(ConflictError, match="on account 6815 have changed since"):
        firm.review.undo(renumbering)


def test_a_removed_rule_does_not_come_back_against_a_newer_one(firm):
    rule = firm.expert.remove(1)
    removal = last_step(firm).step
    firm.expert.add(ExpertRule("4920", rule.topics, rule.supplier, valid_from=rule.valid_from))
    with pytest.raises(ConflictError, match="would contradict"):
        firm.review.undo(removal)


def test_a_preview_counts_the_lines_that_then_follow(firm):
    add(firm, open_invoices("N2;2025-02-11;Papier KG;Mappen;8.00", name="more.csv"))
    firm.entries.exclude(firm.lines.get(6).line.invoice_id, "private")
    add(firm, Source("a.xml", ubl([("Stifte", "5.00")], "R7", supplier="Papier KG")))
    firm.review.decide(7, "4930")
    refers = "<cac:BillingReference><cac:InvoiceDocumentReference><cbc:ID>R7</cbc:ID>"
    refers += "</cac:InvoiceDocumentReference></cac:BillingReference>"
    note = ubl(
        [("Stifte", "5.00")], "G1", "2025-03-20", "Papier KG", root="CreditNote", code="381", extra=refers
    )
    add(firm, Source("b.xml", note))
    rule = ExpertRule("4920", supplier="Papier KG")
    preview = firm.expert.preview(rule)
    assert (preview.open, preview.wrong, preview.by_document) == (1, 1, 1)
    assert [(other.rule.id, other.lines) for other in preview.overruled_by] == [(1, 2)]
    firm.expert.add(rule)
    firsts = {advice.line_id: advice.suggestions[0].account for advice in firm.suggestions.for_open_lines()}
    assert [key for key, account in firsts.items() if account == "4920"] == [preview.open_lines[0].id]
    stronger = firm.expert.preview(ExpertRule("4930", ("Papier",), "Papier KG"))
    assert [(other.rule.id, other.lines) for other in stronger.overrules] == [(2, 1)]


def test_suggestions_say_that_the_usual_account_is_closed(firm):
    firm.accounts.close("4930")
    advice = firm.suggestions.for_open_lines()
    told = [line.suggestions[0].evidence[-1] for line in advice]
    assert told == [ClosedAccount("4930", 1), ClosedAccount("4930", 1), ClosedAccount("4930")]
    assert not firm.expert.preview(firm.expert.get(1).rule).active


def test_an_imported_chart_names_the_rules_that_it_switches_off(firm):
    report = add(firm, table("account;name;closed", "4920;Telefon;yes", name="chart.csv"), role="accounts")
    assert "This switches off rule 1" in report.warnings[-1].cause

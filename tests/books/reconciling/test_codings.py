"""Lines with parts beside the journal, and our own export read back."""

import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import document, line
from samples.exports import DATEV, datev_client
from samples.ledger import INVOICES, JOURNAL, add, everything, history, open_invoices, table, taught, totals

from kontier.domain.coding import Part
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Party
from kontier.domain.periods import ServicePeriod
from kontier.domain.stored import LineFilter
from kontier.domain.tax import TaxKind, TaxTreatment

MEAL = "A;2025-03-04;Gasthof Fiktiv"
SEVENTY_THIRTY = (Part("4650", percent=Decimal(70)), Part("4654", percent=Decimal(30)))


def shares(books, line_id=1):
    return [(part.account, part.percent, part.cost_centre or "") for part in books.lines.get(line_id).coding]


def journal(books, *rows):
    add(books, totals(*(f"{MEAL};{row}" for row in rows)), role="journal")


@pytest.fixture
def meal(books):
    add(books, open_invoices(f"{MEAL};Menü;86.40"))
    for account in ("4650", "4654", "4900"):
        books.accounts.add(account)
    return books


def test_a_line_that_the_journal_divides_is_booked_with_percentages_until_that_is_undone(meal):
    journal(meal, "4650;60.48", "4654;25.92")
    meal.reconciliation.run()
    assert shares(meal) == [("4650", 70, ""), ("4654", 30, "")]
    before = meal.lines.get(1)
    meal.reconciliation.run()
    assert meal.lines.get(1) == before
    meal.imports.undo(2)
    assert shares(meal) == []


def test_two_cost_centres_divide_a_line_too(meal):
    add(
        meal,
        table(f"{JOURNAL};cost_centre", f"{MEAL};4650;51.84;K1", f"{MEAL};4650;34.56;K2"),
        role="journal",
    )
    meal.reconciliation.run()
    assert shares(meal) == [("4650", 60, "K1"), ("4650", 40, "K2")]


def test_a_split_line_is_matched_as_its_parts(meal):
    meal.review.split(1, [Part("4650", Decimal(50)), Part("4654")])
    before = meal.lines.get(1)
    journal(meal, "4650;50.00", "4654;36.40")
    (finding,) = meal.reconciliation.run().findings
    state = meal.reconciliation.invoice(1)
    assert (finding.account, finding.status, meal.lines.get(1)) == ("4650", "certain", before)
    assert (state.amounts, [total.difference for total in state.totals]) == ((Decimal("86.40"),), [0, 0])


def test_an_open_part_is_asked_about_and_the_answer_keeps_the_split(meal):
    meal.review.split(1, [Part("4650", Decimal(50)), Part()])
    journal(meal, "4650;50.00", "4654;36.40")
    meal.reconciliation.run()
    assert [question.chances for question in meal.reconciliation.questions().items] == [{"4654": 1}]
    assert meal.reconciliation.answer(1, "4654").state.outcome.status == "certain"
    assert shares(meal) == [("4650", None, ""), ("4654", None, "")]


@pytest.mark.parametrize(
    ("ours", "rows", "theirs"),
    [
        (SEVENTY_THIRTY, ["4650;60.48", "4900;25.92"], [("4650", 70, ""), ("4900", 30, "")]),
        (SEVENTY_THIRTY, ["4650;86.40"], [("4650", None, "")]),
        ((Part("4650"),), ["4650;60.48", "4654;25.92"], [("4650", 70, ""), ("4654", 30, "")]),
    ],
)
def test_the_journal_overrules_a_coding_until_it_is_undone(meal, ours, rows, theirs):
    meal.review.decide(1, coding=ours)
    before = shares(meal)
    journal(meal, *rows)
    assert (shares(meal), meal.lines.get(1).line.origin) == (theirs, "journal")
    meal.imports.undo(2)
    assert (shares(meal), meal.lines.get(1).line.origin) == (before, "decision")


def test_an_open_split_outlasts_a_history_and_its_undo(meal):
    meal.review.split(1, [Part("4650", percent=Decimal(70)), Part()])
    add(meal, history(f"{MEAL};Menü;86.40;4900"), role="history")
    assert meal.entries.get(1).state == "in ledger"
    meal.imports.undo(2)
    assert (meal.entries.get(1).state, shares(meal)) == ("open", [("4650", 70, ""), ("", None, "")])


def test_every_part_counts_for_its_account(meal):
    meal.review.split(1, SEVENTY_THIRTY)
    assert meal.lines.find(LineFilter(account="4654")).total == 1
    assert meal.accounts.line_counts() == {"4650": 1, "4654": 1}
    rows = meal.graph.query(meal.graph.example("account-totals").sparql).rows
    assert [(row[1], Decimal(row[-1])) for row in rows] == [
        ("4650", Decimal("60.48")),
        ("4654", Decimal("25.92")),
    ]
    uses = meal.suppliers.history("Gasthof Fiktiv")
    assert [(use.account, str(use.amount)) for use in uses] == [("4650", "60.48"), ("4654", "25.92")]


def enter(books, *lines, supplier="Funk AG", **fields):
    subject = document(*lines, **fields)
    stored = books.lines.enter(replace(subject.invoice, supplier=Party(supplier)))
    for stored_line, coding in zip(stored.lines, subject.codings, strict=True):
        books.review.decide(stored_line.line.id, coding=coding)
    return stored.id


def split(books, _):
    enter(books, line(100, SEVENTY_THIRTY), line(20))


def accrual(books, _):
    period = ServicePeriod(datetime.date(2025, 4, 1), datetime.date(2027, 3, 31))
    enter(books, line(2400, Part("4260", accrual=period)), line(20))


def partly_deductible(books, _):
    enter(
        books,
        line(100, Part("4260", treatment=TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal("0.4")))),
        line(20),
    )


def final_invoice(books, options):
    enter(books, line(3000, "4260"), number="A-1", details={"kind": DocumentKind.DEPOSIT})
    books.exports.write(options=options)
    details = {"kind": DocumentKind.FINAL, "prepaid": Decimal(3570)}
    enter(books, line(10000, "4260"), line(500), number="S-1", refers_to=["A-1"], details=details)


def correction(books, options):
    enter(books, line(100), number="1")
    books.exports.write(options=options)
    corrected = enter(
        books, line(120, "4260"), number="2", refers_to=["1"], details={"kind": DocumentKind.CORRECTION}
    )
    books.entries.settle(corrected, "correction", "replaces")


def cash_receipt(books, _):
    books.entries.set_paid_from(enter(books, line(10), number="", supplier="Kiosk Fiktiv"), "1000")


@pytest.mark.parametrize("options", [DATEV, ExportOptions(ExportFormat.CSV)], ids=["datev", "csv"])
@pytest.mark.parametrize("case", [split, accrual, partly_deductible, final_invoice, correction, cash_receipt])
def test_our_own_export_changes_nothing_and_teaches_nothing_twice(books, case, options):
    datev_client(books)
    for account in ("4930", "4260", "4650", "4654", "0980", "1000"):
        books.accounts.add(account)
    case(books, options)
    assert not books.exports.write(options=options).check.held
    learned, parts = taught(books), everything(books)["parts"]
    for batch in reversed(books.exports.list().items):
        for file in books.exports.files(batch.id):
            books.imports.add([Source(file.name, file.content + b"\r\n")])
    report = books.reconciliation.run()
    assert (taught(books), everything(books)["parts"]) == (learned, parts)
    assert {outcome.status for outcome in report.outcomes} <= {"certain"}
    assert report.entries_without_invoice == 0
    assert report.outcomes or options is not DATEV


def test_cost_centres_share_the_net_although_one_holds_undeducted_vat(books):
    add(books, table(f"{INVOICES};vat_rate", f"{MEAL};Telefon;486.45;19"))
    books.accounts.add("4920")
    rows = f"{MEAL};4920;389.16;K1", f"{MEAL};4920;115.77;K2"
    add(books, table(f"{JOURNAL};cost_centre", *rows), role="journal")
    books.reconciliation.run()
    assert shares(books) == [("4920", 80, "K1"), ("4920", 20, "K2")]
    limited = TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal(0))
    assert [part.treatment for part in books.lines.get(1).coding] == [None, limited]

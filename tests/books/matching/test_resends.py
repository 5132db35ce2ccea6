import pytest
from samples.einvoices import fattura, ubl
from samples.ledger import add, open_invoices, totals

from kontier.domain.files import Source

TONER = [("Toner", "100.00")]
COMPLEMENT = fattura(lines=TONER, kind="TD17")
INVOICE = fattura(lines=[("Toner", "100.00", "0.00")])


def second_import(books, first, second):
    add(books, Source("first.xml", first))
    report = add(books, Source("second.xml", second))
    return report.outcome, [warning.code for warning in report.warnings]


@pytest.mark.parametrize(
    "reissue",
    [ubl([("Toner", "100.00", "7")]), ubl(TONER).replace(b"EUR", b"CHF"), ubl(TONER, code="384")],
    ids=["vat", "currency", "kind"],
)
def test_a_reissue_with_the_same_net_is_stored_and_held(books, reissue):
    assert second_import(books, ubl(TONER), reissue) == ("imported", ["imports.number_used_twice"])
    assert books.entries.get(2).state == "held"


@pytest.mark.parametrize(
    "pair", [(ubl(TONER, code="325"), ubl(TONER)), (COMPLEMENT, INVOICE)], ids=["pro forma", "TD17"]
)
def test_an_invoice_after_its_pro_forma_or_complement_is_stored_and_takes_the_entry(books, pair):
    assert second_import(books, *pair) == ("imported", [])
    invoice = books.lines.invoice(2).invoice
    add(books, totals(f"{invoice.number};2025-03-14;{invoice.supplier.name};4930;100.00"), role="journal")
    assert books.reconciliation.in_journal([1, 2]) == {2}


def test_a_complement_that_was_booked_alone_is_linked(books):
    add(books, Source("complement.xml", COMPLEMENT))
    add(books, totals("1;2025-03-14;Società Esempio S.r.l.;4930;100.00"), role="journal")
    assert books.reconciliation.in_journal([1]) == {1}


def test_a_pro_forma_does_not_take_the_place_of_a_table_s_invoice(books):
    add(books, Source("pro-forma.xml", ubl(TONER, code="325")))
    assert add(books, open_invoices("RE-1;2025-03-14;Musterbüro Bedarf GmbH;Toner;100.00")).added == 1

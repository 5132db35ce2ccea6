"""Precedents from people's statements and from the ledger."""

from decimal import Decimal

import pytest
from samples import datev
from samples.client import batch, invoice, monthly, prima_nota

from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.precedents import Precedents
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.files import Source
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.tax import TaxKind
from kontier.store import suppliers

SUPPLIER = "Carburanti Fittizi"
CREDITORS = datev.creditors((70001, SUPPLIER), (70002, "Andere AG"))
FUEL = {"Carburanti": "113.20", "IVA a credito": "8.80"}


def precedents(books, *accounts, supplier=SUPPLIER):
    with books._store.reading() as connection:
        client = load_profile(connection)
        ids = {party.name: key for key, party in suppliers.parties(connection).items()}
        return Precedents(connection, client, load_chart(connection, client)).of(
            ids.get(supplier, 0), accounts
        )


def brief(found):
    """Each precedent as its account, kind, rate and deductible per cent."""
    return [
        (precedent.account, tax.kind.value, tax.rate, tax.deductible and tax.deductible * 100)
        if (tax := precedent.treatment)
        else (precedent.account, None)
        for precedent in found
    ]


def bill(number, **options):
    return invoice(number, supplier=SUPPLIER, vat_id="", **options)


def italian(books, *files):
    books.imports.add(list(files))
    books.client.correct(ProfileCorrections(country="IT"))


def decide(books, number, account, **options):
    (line,) = (stored.line for stored in books.lines.find(limit=None).items if stored.line.invoice == number)
    books.review.decide(line.id, account, **options)


def test_datev_rows_give_distinct_precedents_newest_first(books):
    rows = monthly(4930, "9", months=[1, 2]) + monthly(3300, months=[3]) + monthly(4360, months=[4])
    books.imports.add([CREDITORS, batch(*rows, *monthly(4600, "94", months=[5]))])
    assert brief(found := precedents(books)) == [
        ("4600", "reverse charge", 19, None),
        ("4360", None),
        ("3300", "domestic", 7, None),
        ("4930", "domestic", 19, None),
    ]
    assert [precedent.tax_key for precedent in found] == ["94", "", "", "9"]


@pytest.mark.parametrize(
    ("net", "rate", "found"), [("119.00", "0", ("exempt", 0, None)), ("100.00", "19", (None,))]
)
def test_a_row_without_key_is_exempt_only_if_its_invoice_was(books, net, rate, found):
    printed = bill("70001-3", net=net, rate=rate, date="2025-03-07")
    books.imports.add([CREDITORS, printed, batch(*monthly(4930, months=[3]))])
    assert brief(precedents(books)) == [("4930", *found)]


def test_two_rows_with_and_without_key_show_a_share(books):
    rows = monthly(4570, "9", "59,50") + monthly(4570, "", "59,50")
    books.imports.add([CREDITORS, batch(*rows)])
    assert brief(precedents(books)) == [("4570", "domestic", 19, 50)]


def test_one_invoices_untaxed_tip_is_no_share(books):
    rows = monthly(4650, "9", "90,00", months=[1]) + monthly(4650, "", "10,00", months=[1])
    books.imports.add([CREDITORS, batch(*rows)])
    assert precedents(books) == ()


@pytest.mark.parametrize("invoices", [(), (bill("F1", rate="22"),)], ids=["alone", "with its invoice"])
def test_vat_that_stayed_cost_shows_a_share(books, invoices):
    italian(books, *invoices, prima_nota(FUEL))
    assert brief(precedents(books)) == [("68.20", "domestic", 22, 40)]


def test_the_share_belongs_to_the_account_that_bears_the_rest(books):
    printed = bill("F1", lines=[("Gasolio", "100.00", "22"), ("Carta", "50.00", "22")])
    italian(
        books, printed, prima_nota({"Carburanti": "113.20", "Cancelleria": "50.00", "IVA a credito": "19.80"})
    )
    assert brief(precedents(books)) == [("68.20", "domestic", 22, 40), ("68.30", "domestic", 22, None)]


def test_vat_that_is_owed_and_deducted_is_a_reverse_charge(books):
    italian(books, prima_nota({"Pulizie": "400.00", "IVA a credito": "88.00", "IVA a debito": "-88.00"}))
    assert brief(precedents(books)) == [("68.40", "reverse charge", 22, None)]


def test_a_journal_of_totals_proves_nothing(books):
    totals = f"invoice_id,date,supplier,account,amount\nF1,2025-03-14,{SUPPLIER},68.20,113.20"
    books.imports.add(bill("F1", rate="22"))
    books.imports.add(Source("journal.csv", totals.encode()), "journal")
    assert precedents(books, "68.20") == ()


def test_an_account_has_a_share_only_where_its_purchases_agree(books):
    italian(books, prima_nota(FUEL, FUEL, FUEL))
    (usual,) = precedents(books, "68.20", supplier="New")
    assert (brief([usual]), usual.same_supplier) == ([("68.20", "domestic", 22, 40)], False)
    books.imports.add(prima_nota({"Carburanti": "200.00", "IVA a credito": "44.00"}, supplier="Camion"))
    assert brief(precedents(books, "68.20", supplier="New")) == [("68.20", "domestic", 22, None)]


def test_an_account_passes_on_its_rate_but_no_reverse_charge(books):
    books.imports.add([CREDITORS, batch(*monthly(4940, "8"), *monthly(4600, "94", creditor=70002))])
    assert brief(precedents(books, "4600", "4940", supplier="New")) == [("4940", "domestic", 7, None)]


def test_a_history_table_counts_with_its_keys(books):
    books.imports.add(batch(*monthly(4930, "9", creditor=70002)))
    rows = f"1,2025-01-07,{SUPPLIER},Buch,10.00,4940,8\n2,2025-02-07,{SUPPLIER},Toner,10.00,4930,"
    books.imports.add(
        Source("old.csv", f"invoice_id,date,supplier,description,amount,account,tax_key\n{rows}".encode())
    )
    assert brief(precedents(books)) == [("4940", "domestic", 7, None)]


def test_a_persons_word_comes_first_until_the_ledger_books_otherwise(books):
    others = monthly(4930, "9", creditor=70002)
    books.imports.add(
        [CREDITORS, batch(*others, *monthly(4260, "19")), *(bill(name, rate="0") for name in "ABC")]
    )
    decide(books, "A", "4260")
    decide(books, "B", "4260", tax_key="94", once=True)
    assert [found.treatment.kind for found in precedents(books)] == [TaxKind.EU_ACQUISITION]
    decide(books, "C", "4260", tax_key="94")
    assert [found.tax_key for found in precedents(books)] == ["94", "19"]
    books.imports.add(batch(*monthly(4260, "19", months=[1]), year=2026))
    assert [found.tax_key for found in precedents(books)] == ["19"]


def test_the_users_share_outranks_the_one_that_the_whole_ledger_followed(books):
    italian(
        books,
        prima_nota(*({name: "113.20", "IVA a credito": "8.80"} for name in ("Cancelleria", "Pulizie") * 3)),
    )
    books.client.correct(ProfileCorrections(deductible=Decimal("0.7")))
    assert {found.treatment.deductible for found in precedents(books, "68.30")} == {None}

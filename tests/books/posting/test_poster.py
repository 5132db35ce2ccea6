"""What the poster gathers from the books: the ledger's rows, old batches and a complement's invoice."""

from dataclasses import replace
from decimal import Decimal

import pytest
from samples import datev
from samples.client import batch
from samples.documents import by_account, by_role, codes, document, line
from samples.einvoices import SUPPLIER
from samples.exports import CSV, confirm, confirm_line, datev_client, invoice
from samples.related import CLEANING, complement

from kontier.domain.coding import Part
from kontier.domain.files import Source
from kontier.domain.invoices import Party
from kontier.domain.profile_findings import ProfileCorrections
from kontier.store import documents


def entry(books, number):
    return books.entries.by_number(number)[-1].entry


def correction_entry(books, **options):
    confirm(
        books, invoice(("Toner", "900.00"), number="K-1", code="384", refers_to="RE-1", **options), "4930"
    )
    return books.entries.settle(books.entries.by_number("K-1")[0].stored.id, "correction", "replaces").entry


def enter(books, subject, supplier):
    stored = books.lines.enter(replace(subject.invoice, supplier=supplier))
    books.accounts.add(account := f"68.{stored.id}")
    books.review.decide(stored.lines[0].line.id, account)


@pytest.mark.parametrize(
    ("account", "key", "sums"),
    [
        (4930, "9", {"4930": "-100.00", "1576": "-19.00"}),
        (4980, "9", {"4930": "900.00", "4980": "-1000.00", "1576": "-19.00"}),
        (4930, "", {"4930": "-290.00", "1576": "171.00"}),
    ],
)
def test_a_correction_takes_back_what_the_ledger_booked(books, account, key, sums):
    datev_client(books)
    confirm_line(books, amount="1000.00")
    books.exports.write()
    earlier = [datev.row("119,00", "S", 4930, 70001, "9", "2003", "X-1")]
    books.imports.add([batch(datev.row("1190,00", "S", account, 70001, key, number="RE-1"), *earlier)])
    assert books.entries.by_number("RE-1")[0].state == "in ledger"
    confirm(books, invoice(("Toner", "900.00"), number="K-1", code="384", refers_to="RE-1"), ("4930", "9"))
    posted = books.entries.settle(books.entries.by_number("K-1")[0].stored.id, "correction", "replaces")
    assert (by_account(posted.entry), codes(posted.entry)) == (sums | {"70001": "119.00"}, [])


def test_a_journal_with_vat_rows_leaves_the_exported_vat_to_be_taken_back(books):
    datev_client(books)
    confirm_line(books, amount="1000.00")
    books.exports.write()
    legs = ("4930;1000,00;", "1576;190,00;", "70001;;1190,00")
    rows = [
        "Datum;Rechnungsnummer;Lieferant;Konto;Soll;Haben",
        *(f"14.03.2025;RE-1;{SUPPLIER};{leg}" for leg in legs),
    ]
    books.imports.add([Source("journal.csv", "\n".join(rows).encode())])
    assert books.entries.by_number("RE-1")[0].state == "in ledger"
    assert by_role(correction_entry(books)) == {"cost": "-100.00", "input_vat": "-19.00", "payable": "119.00"}


def test_a_deposit_that_the_ledger_booked_without_a_key_is_taken_off_gross(books):
    datev_client(books)
    books.imports.add([batch(datev.row("357,00", "S", 1510, 70001, day="0102", number="A-1"))])
    confirm(books, invoice(("Dach", "1000.00"), prepaid="357.00", refers_to="A-1"), "4260")
    assert by_account(entry(books, "RE-1")) == {
        "4260": "1000.00",
        "1576": "190.00",
        "1510": "-357.00",
        "70001": "-833.00",
    }


def test_a_batch_that_kept_no_entries_has_its_final_invoice_in_full(books):
    datev_client(books)
    confirm(books, invoice(("Dach", "1000.00"), prepaid="357.00"), "4930")
    books.entries.settle(books.entries.by_number("RE-1")[0].stored.id, "deposit_not_found")
    batch_id = books.exports.write().batch.id
    with books._store.writing() as connection:
        documents.drop_exported_entries(connection, batch_id)
    confirm(books, invoice(("Anzahlung", "300.00"), number="A-1", code="386", date="2025-02-01"), "1518")
    assert codes(entry(books, "A-1")) == ["deposit_too_late"]
    books.entries.settle(books.entries.by_number("A-1")[0].stored.id, "deposit_too_late")
    assert by_role(correction_entry(books, prepaid="357.00"))["payable"] == f"{1190 + 357 - 1071}.00"


def test_a_typed_invoice_without_a_vat_number_meets_its_complement(books):
    enter(books, complement(), Party("Pulizie Finte S.r.l.", "IT00743110157"))
    books.client.correct(ProfileCorrections(country="IT", deductible=Decimal(1)))
    enter(books, CLEANING, Party("Pulizie Finte"))
    (declared,), (billed,) = books.entries.by_number("I-1"), books.entries.by_number("N-1")
    assert (declared.state, billed.state) == ("excluded", "ready")
    assert by_role(billed.entry)["output_vat"] == "-88.00"


@pytest.mark.parametrize(
    ("key", "rate", "category", "sums"),
    [
        ("9", None, "", ("100.00", "19.00", "-119.00")),
        ("40", 19, "S", ("119.00", None, "-119.00")),
        ("18", 0, "K", ("100.00", "7.00", "-100.00")),
        ("91", 0, "AE", ("100.00", "7.00", "-100.00")),
        ("92", 0, "AE", ("107.00", None, "-100.00")),
        ("95", 0, "AE", ("119.00", None, "-100.00")),
    ],
)
@pytest.mark.parametrize("country", [None, "DE"])
def test_a_datev_key_is_held_until_the_profile_names_the_chart(books, country, key, rate, category, sums):
    subject = document(line(100, rate=rate, category=category), country="IE" if rate == 0 else "DE")
    stored = books.lines.enter(subject.invoice)
    books.client.correct(ProfileCorrections(country=country, deductible=Decimal(1)))
    books.accounts.add("4930")
    books.review.decide(stored.lines[0].line.id, coding=[Part("4930", tax_key=key)])
    assert codes(entry(books, "R-1")) == ["tax_key_unclear"]
    assert len(books.exports.check(CSV).held) == 1
    books.client.correct(ProfileCorrections(chart="SKR03", deductible=Decimal(1)))
    booked = by_role(entry(books, "R-1"))
    assert (tuple(map(booked.get, ("cost", "input_vat", "payable"))), codes(entry(books, "R-1"))) == (
        sums,
        [],
    )

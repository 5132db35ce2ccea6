"""The VAT of a table's rows that have only a gross amount."""

from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import GERMAN, by_role, codes, document, entry_of, line
from samples.exports import datev_client

from kontier.domain.coding import Part
from kontier.domain.files import Source
from kontier.domain.invoice_details import LineDetails
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment

STANDARD, REDUCED = (TaxTreatment(TaxKind.DOMESTIC, Decimal(rate)) for rate in (19, 7))


def entry_of_gross(part, *precedents, client=GERMAN):
    printed, coding = line("119.00", part, None, "")
    row = replace(printed, details=LineDetails(includes_vat=True)), coding
    return entry_of(document(row, printed={"gross": Decimal("119.00")}, precedents=precedents), client)


@pytest.mark.parametrize(
    ("part", "precedents", "vat"),
    [
        (Part("4930", tax_key="9"), [], "19.00"),
        (Part("4930", treatment=REDUCED), [Precedent("4930", STANDARD)], "7.79"),
        (Part("4930", treatment=TaxTreatment(TaxKind.DOMESTIC)), [Precedent("4930", STANDARD)], "19.00"),
        (Part("4930", treatment=TaxTreatment(TaxKind.EXEMPT)), [Precedent("4930", STANDARD)], None),
        ("3300", [], "7.79"),
        ("4930", [Precedent("4930", STANDARD, same_supplier=False)], "19.00"),
        ("4930", [Precedent("4930", None), Precedent("4930", STANDARD, same_supplier=False)], None),
    ],
)
def test_the_vat_is_taken_out_of_the_gross(part, precedents, vat):
    entry = entry_of_gross(part, *precedents)
    assert (codes(entry), by_role(entry).get("input_vat"), by_role(entry)["payable"]) == ([], vat, "-119.00")


def test_an_open_rate_is_asked_where_it_matters():
    (flag,) = entry_of_gross("4930").flags
    assert (flag.code, flag.treatments) == ("vat_in_gross", (STANDARD, REDUCED, TaxTreatment(TaxKind.EXEMPT)))
    both = Precedent("4930", STANDARD), Precedent("4930", REDUCED)
    assert codes(entry_of_gross("4930", *both)) == ["vat_in_gross"]
    assert codes(entry_of_gross("4930", client=replace(GERMAN, deductible=Decimal(0)))) == []


def test_an_answer_for_a_listed_row_holds_for_the_suppliers_next(books):
    datev_client(books)
    books.client.correct(ProfileCorrections(deductible=Decimal(1)))
    books.accounts.add("4940")
    rows = "B-1;05.12.2025;Buchladen Fiktiv;Buch;107,00\nB-2;09.12.2025;Buchladen Fiktiv;Atlas;21,40"
    books.imports.add(
        [Source("a.csv", f"Rechnungsnummer;Belegdatum;Lieferant;Buchungstext;Brutto\n{rows}".encode())]
    )
    first, second = (books.entries.by_number(number)[0].stored for number in ("B-1", "B-2"))
    books.review.decide(second.lines[0].line.id, "4940")
    assert codes(books.entries.get(second.id).entry) == ["vat_in_gross"]
    books.review.decide(first.lines[0].line.id, "4940", tax_key="8")
    entries = [books.entries.get(stored.id).entry for stored in (first, second)]
    assert list(map(codes, entries)) == [[], []]
    assert by_role(*entries) == {"cost": "120.00", "input_vat": "8.40", "payable": "-128.40"}

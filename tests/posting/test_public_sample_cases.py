"""Flags on cases that the standards' public sample invoices have."""

from decimal import Decimal

from samples.documents import GERMAN, by_role, codes, document, entry_of, line

from kontier.domain.coding import Part
from kontier.domain.tax import TaxKind, TaxTreatment


def test_the_clients_digits_in_another_country_are_not_its_vat_number():
    subject = document(line(100), details={"seller_vat_id": GERMAN.vat_id.replace("DE", "GB")})
    assert codes(entry_of(subject)) == []


def test_an_einvoice_with_only_net_and_gross_asks_for_its_rates():
    def minimal(coding):
        return document(
            line(200, coding, rate=None), printed={"gross": Decimal(226)}, details={"type_code": "380"}
        )

    assert codes(entry_of(minimal("4930"))) == ["rate_unknown"]
    halves = [
        Part("4930", Decimal(100), treatment=TaxTreatment(TaxKind.DOMESTIC, Decimal(rate)))
        for rate in (19, 7)
    ]
    entry = entry_of(minimal(halves))
    assert (codes(entry), by_role(entry)["input_vat"]) == ([], "26.00")

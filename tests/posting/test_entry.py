import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.documents import GERMAN, ITALIAN, answered, by_account, by_role, codes, document, entry_of, line

from kontier.domain.coding import Part
from kontier.domain.documents import Handling
from kontier.domain.entries import RowRole
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Party, TaxTotal
from kontier.domain.money import cents
from kontier.domain.periods import ServicePeriod
from kontier.domain.stored import InvoiceSource
from kontier.posting.entry import Fallbacks

D = Decimal


def printing(basis, vat, rate=19):
    return {"taxes": (TaxTotal(D(rate), D(basis), D(vat)),), "gross": D(basis) + D(vat)}


def test_an_ordinary_invoice():
    entry = entry_of(document(line(100), line(50, "4940", 7)))
    assert by_account(entry) == {
        "4930": "100.00",
        "4940": "50.00",
        "1576": "19.00",
        "1571": "3.50",
        "70001": "-172.50",
    }


def test_a_split_divides_net_and_vat():
    entry = entry_of(document(line("100.01", [Part("4650", percent=D(70)), Part("4654", cost_centre="7")])))
    assert [(item.allocation.account, str(item.net), str(item.vat)) for item in entry.items] == [
        ("4650", "70.01", "13.30"),
        ("4654", "30.00", "5.70"),
    ]


def test_cents_are_absorbed_and_what_is_printed_is_owed():
    subject = document(line(100), printed=printing("100.00", "19.03"))
    assert by_role(entry_of(subject, replace(GERMAN, ledger=None))) == {
        "cost": "100.00",
        "input_vat": "19.03",
        "payable": "-119.03",
    }
    as_datev_computes = {"cost": "100.03", "input_vat": "19.00", "payable": "-119.03"}
    assert (by_role(entry_of(subject)), codes(entry_of(subject))) == (as_datev_computes, [])
    rounded = document(line("112.72", rate=22), country="IT", details={"rounding": D("0.01")})
    assert by_role(entry_of(rounded, ITALIAN))["payable"] == "-137.53"


@pytest.mark.parametrize(
    ("changes", "code", "owed"),
    [
        ({"printed": printing("110.00", "20.90")}, "totals_differ", "-130.90"),
        ({"printed": printing("100.00", "20.00")}, "vat_differs", "-120.00"),
        ({"printed": {"gross": D(125)}}, "gross_differs", "-125.00"),
        ({"details": {"payable": D(150)}}, "payable_differs", "-119.00"),
    ],
)
def test_more_than_cents_is_flagged_and_can_be_confirmed(changes, code, owed):
    subject = document(line(100), **changes)
    (flag,) = entry_of(subject).flags
    confirmed = entry_of(replace(subject, handling=answered(code, subject=flag.subject)))
    assert (flag.code, codes(confirmed), by_role(confirmed)["payable"]) == (code, [], owed)


def test_withholding_and_split_payment_are_owed_to_the_state():
    details = {"withholding": D(200), "split_payment": True, "payable": D(800)}
    entry = entry_of(document(line(1000, "68.05", 22), country="IT", details=details), ITALIAN)
    assert codes(entry) == []
    assert by_role(entry) == {
        "cost": "1000.00",
        "input_vat": "220.00",
        "output_vat": "-220.00",
        "withholding": "-200.00",
        "payable": "-800.00",
    }


def test_a_foreign_invoice_has_a_rate_of_its_own():
    dollars = document(line(1000), printed={"currency": "USD"})
    assert (codes(entry_of(dollars)), entry_of(dollars).rows) == (["exchange_rate_missing"], ())
    assert codes(entry_of(dollars, fallbacks=Fallbacks(exchange_rates={"USD": D(1085)}))) == [
        "exchange_rate_missing"
    ]
    by_hand = entry_of(replace(dollars, handling=Handling(exchange_rate=D("1.25"))))
    assert by_role(by_hand) == {"cost": "800.00", "input_vat": "152.00", "payable": "-952.00"}
    printed = document(
        line(1000),
        printed={"currency": "USD"},
        details={"tax_currency": "EUR", "tax_currency_vat": D("162.39")},
    )
    assert (
        by_role(entry_of(printed, fallbacks=Fallbacks(exchange_rates={"USD": D(1)})))["input_vat"] == "162.39"
    )


def test_a_typed_cash_receipt_needs_no_creditor():
    receipt = document(
        line(100), printed={"payment_method": "cash", "supplier": Party("Kiosk")}, source=InvoiceSource.MANUAL
    )
    assert by_account(entry_of(receipt)) == {"4930": "100.00", "1576": "19.00", "1000": "-119.00"}
    assert "payable" in by_role(entry_of(replace(receipt, source=InvoiceSource.DOCUMENT)))
    assert "payable" in by_role(entry_of(replace(receipt, handling=Handling(paid_from=""))))


def test_later_years_are_deferred_and_released():
    period = ServicePeriod(datetime.date(2025, 12, 1), datetime.date(2027, 11, 30))
    entry = entry_of(document(line(2400, Part("4964", accrual=period))))
    assert by_account(entry) == {"4964": "100.00", "0980": "2300.00", "1576": "456.00", "70001": "-2856.00"}
    assert [(str(release.date), release.account, release.amount) for release in entry.releases] == [
        ("2026-01-01", "4964", 1200),
        ("2027-01-01", "4964", 1100),
    ]


def test_a_low_value_asset_is_judged_by_the_piece():
    assert codes(entry_of(document(line(1349, "0480")))) == ["above_low_value"]
    assert codes(entry_of(document(line(1349, "0480", quantity=D(2))))) == []
    assert codes(entry_of(document(line(800, "0480")))) == []


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"details": {"kind": DocumentKind.PRO_FORMA}}, ["pro_forma"]),
        ({"details": {"seller_vat_id": GERMAN.vat_id}}, ["own_sale"]),
        ({"details": {"seller_name": "PROBEWERK"}}, ["own_sale"]),
        ({"details": {"seller_vat_id": "DE136695977"}}, ["invalid_vat_id"]),
        ({"details": {"seller_vat_id": "CHE-000.000.001 MWST"}, "printed": {}}, []),
        ({"printed": {"recipient": Party("Probewerk GmbH", "DE129273398")}}, ["other_recipient"]),
        ({"printed": {"recipient": Party("Andere AG")}}, ["other_recipient"]),
        ({"printed": {"recipient": Party("Probewerk Immobilien GmbH")}}, ["other_recipient"]),
        ({"printed": {"recipient": Party("Probewerk GmbH & Co. KG")}}, ["other_recipient"]),
        ({"printed": {"recipient": Party("Probewerk GmbH, Einkauf")}}, []),
        ({"printed": {"recipient": Party("Probewerk")}}, []),
        ({"printed": {"recipient": Party("Probewerk, Einkauf")}}, []),
        ({"printed": {"recipient": Party("Werk Süd", "DE 136 695 976")}}, []),
        ({"details": {"ibans": ("DE02",)}, "known_ibans": frozenset({"DE01"})}, ["changed_iban"]),
        ({"details": {"ibans": ("DE01", "DE02")}, "known_ibans": frozenset({"DE01"})}, []),
        ({"handling": Handling(question="Privat?")}, ["question"]),
        ({"details": {"kind": DocumentKind.SELF_INVOICE, "type_code": "TD27"}}, ["no_purchase"]),
    ],
)
def test_flags_of_the_document_itself(changes, expected):
    assert codes(entry_of(document(line(100), **changes))) == expected


def test_a_self_invoice_for_the_vat_alone_books_no_cost():
    details = {"kind": DocumentKind.SELF_INVOICE, "type_code": "TD22"}
    entry = entry_of(document(line(100, "66.01", 22), country="IT", details=details), ITALIAN)
    assert (codes(entry), by_role(entry)) == (
        ["self_invoice"],
        {"input_vat": "22.00", "output_vat": "-22.00"},
    )


def test_an_excluded_document_posts_nothing():
    entry = entry_of(document(line(100), handling=Handling(exclusion="Privat")))
    assert (entry.rows, entry.exclusion.cause) == ((), "Privat")


AMOUNTS = st.decimals("-500", "5000", places=2) | st.decimals("0", "50", places=6)
CODINGS = st.sampled_from(
    [
        "4930",
        "1800",
        [Part("4650", percent=D(70)), Part("4654")],
        [Part("4210", percent=D("33.33"), cost_centre=centre) for centre in "AB"] + [Part("4210")],
        Part("4964", accrual=ServicePeriod(datetime.date(2025, 11, 17), datetime.date(2027, 2, 3))),
    ]
)
LINES = st.builds(
    lambda net, coding, taxed: line(net, coding, *taxed),
    AMOUNTS,
    CODINGS,
    st.sampled_from([(19, "S"), (7, "S"), (0, "E"), (0, "AE")]),
)
CLIENTS = st.builds(
    lambda ledger, share: replace(GERMAN, ledger=ledger, deductible=D(share)),
    st.sampled_from([None, GERMAN.ledger]),
    st.sampled_from(["1", "0", "0.4", "0.875"]),
)


@given(
    st.lists(LINES, min_size=1, max_size=8), CLIENTS, st.decimals("0", "100", places=2), st.integers(-2, 2)
)
def test_every_entry_balances_and_owes_what_is_printed(lines, client, withheld, odd_cents):
    subject = document(*lines, details={"withholding": withheld, "rounding": D(odd_cents) / 100})
    entry = entry_of(subject, client)
    assert sum(row.amount for row in entry.rows) == 0
    assert all(row.amount == cents(row.amount) for row in entry.rows)
    owed = sum(row.amount for row in entry.rows if row.role in (RowRole.PAYABLE, RowRole.WITHHOLDING))
    assert -owed == subject.invoice.gross + D(odd_cents) / 100
    assert sum(release.amount for release in entry.releases) == sum(
        row.amount for row in entry.rows if row.account == "0980"
    )


@given(st.lists(LINES, min_size=1, max_size=8), CLIENTS, st.decimals("0.6", "1.9", places=4))
def test_a_foreign_invoice_owes_its_converted_total(lines, client, rate):
    subject = document(*lines, printed={"currency": "USD"}, handling=Handling(exchange_rate=rate))
    rows = entry_of(subject, client).rows
    assert -sum(row.amount for row in rows if row.role is RowRole.PAYABLE) == cents(
        subject.invoice.gross / rate
    )

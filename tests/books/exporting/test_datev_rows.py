import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples import datev
from samples.exports import DATEV, IRISH, NEWCOMER, cells, confirm, confirm_line, exported_rows, held, invoice
from samples.tables import booked, good

from kontier.domain.coding import Part
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

TABLE = b"invoice_id;date;supplier;description;amount;currency\nT1;2025-03-14;Funk AG;Telefon;100,00;%b\n"


def test_one_gross_row_per_account_and_rate_which_reads_back_as_the_lines(client):
    lines = [
        ("Toner", "100.00"),
        ("Papier", "20.50"),
        ("Buch", "10.00", "7"),
        ("Regal", "50.00"),
        ("Gratis", "0"),
    ]
    confirm(client, invoice(*lines), "4930", "4930", "4930", "0480", "4940")
    assert exported_rows(client, columns=(1, 2, 7, 8, 9, 14, 115, 117)) == [
        ("143,40", "H", "70001", "4930", "9", "Toner; Papier", "", "13042025"),
        ("10,70", "H", "70001", "4930", "8", "Buch", "", "13042025"),
        ("59,50", "H", "70001", "0480", "9", "Regal", "", "13042025"),
    ]
    back = booked(good(client.exports.download(1).content))
    assert [row[2:] for row in back] == [("4930", "120.50"), ("4930", "10.00"), ("0480", "50.00")]


def test_leftover_cents_are_spread_so_that_rows_add_up_to_the_invoice(client):
    confirm(client, invoice(("a", "0.13"), ("b", "0.13"), ("c", "0.13")), "4930", "4940", "4950")
    amounts = sorted(Decimal(row[0].replace(",", ".")) for row in exported_rows(client))
    assert amounts == [Decimal("0.15"), Decimal("0.15"), Decimal("0.16")]


def test_a_credit_note_reduces_the_payable_once(client):
    confirm_line(client, root="CreditNote", code="381")
    assert exported_rows(client) == [("119,00", "S", "70001", "4930", "9")]


@pytest.mark.parametrize(
    ("choice", "rate", "amount", "key"),
    [
        ("3400", "19", "119,00", ""),
        (("3400", "9"), "19", "119,00", ""),
        ("3400", "0", "100,00", "40"),
        ("4930", "0", "100,00", ""),
        (("4930", "99"), "19", "119,00", "99"),
        ("1590", "19", "119,00", ""),
        (("4930", "40"), "22", "122,00", ""),
    ],
)
def test_tax_keys_and_automatic_accounts(client, choice, rate, amount, key):
    confirm_line(client, choice, rate=rate)
    assert exported_rows(client, columns=(1, 9)) == [(amount, key)]


@pytest.mark.parametrize(("account", "key"), [("4600", "94"), ("3123", "")])
def test_every_reverse_charge_row_names_its_case(client, account, key):
    treatment = TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(19), case=ReverseChargeCase.EU_SERVICE)
    confirm_line(client, [Part(account, treatment=treatment)], rate="0", **IRISH)
    assert exported_rows(client, columns=(1, 8, 9, 40, 43)) == [("100,00", account, key, "IE1234567T", "7")]


def test_a_split_keeps_its_cost_centres_texts_and_deductions(client):
    some = TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal("0.4"))
    first = Part("4530", percent=Decimal(50), treatment=some, cost_centre="10", second_cost_centre="Halle 2")
    confirm_line(client, [first, Part("4930", booking_text="Vorrat")])
    assert exported_rows(client, columns=(1, 8, 9, 14, 37, 38)) == [
        ("23,80", "4530", "9", "Toner", "10", "Halle 2"),
        ("35,70", "4530", "", "Toner", "10", "Halle 2"),
        ("59,50", "4930", "9", "Vorrat", "", ""),
    ]


def test_an_accrual_is_released_without_vat_in_the_next_years_file(client):
    period = ServicePeriod(datetime.date(2025, 4, 1), datetime.date(2026, 3, 31))
    confirm_line(client, [Part("3400", accrual=period)], amount="1200.00")
    this_year, next_year = client.exports.files(client.exports.write().batch.id)
    assert [[*row[:2], *row[6:10]] for file in (this_year, next_year) for row in cells(file)[2:]] == [
        ["1071,00", "H", "70001", "3400", "", "1403"],
        ["357,00", "H", "70001", "0980", "9", "1403"],
        ["300,00", "H", "0980", "3400", "40", "0101"],
    ]
    assert (next_year.name, cells(next_year)[0][12]) == ("EXTF_Buchungsstapel_2026.csv", "20260101")


def test_a_receipt_paid_in_cash_needs_no_creditor(client):
    confirm_line(client, **NEWCOMER)
    client.accounts.add("1000")
    client.entries.set_paid_from(1, "1000")
    assert exported_rows(client, columns=(1, 7, 14, 117)) == [("119,00", "1000", "Neu GmbH: Toner", "")]
    assert len(client.exports.files(1)) == 1
    assert client.suppliers.get("Neu GmbH").party.creditor == ""


def test_the_date_of_service_goes_out_only_if_the_profile_asks(client):
    confirm_line(client)
    client.client.correct(ProfileCorrections(service_dates=True))
    assert exported_rows(client, columns=(115, 116)) == [("10032025", "14032025")]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("Büro", 'Line 1: "Büro" is not an account of 4 digits'),
        ("49300", 'Line 1: "49300" is not an account of 4 digits'),
        ([Part("4930", cost_centre="10-20.5")], 'Line 1: DATEV does not take the cost centre "10-20.5".'),
        ([Part("4930", second_cost_centre="A" * 37)], "Line 1: DATEV does not take the cost centre"),
    ],
)
def test_what_datev_would_refuse_is_held_back(client, choice, message):
    confirm_line(client, choice)
    assert held(client).startswith(message)
    assert client.exports.write().batch is None


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (("4930", "3"), "Line 1: Tax key 3 is for sales."),
        (("4930", "VSt"), 'Line 1: "VSt" is no DATEV tax key.'),
        (("3400", "777"), "Line 1: DATEV refuses tax key 777 on account 3400."),
    ],
)
def test_confirming_an_unknown_key_does_not_make_datev_take_it(client, choice, message):
    confirm_line(client, choice)
    client.entries.settle(1, "tax_key_unknown")
    assert held(client).startswith(message)


def test_a_confirmed_unknown_key_is_passed_on_with_a_warning(client):
    confirm_line(client, ("4930", "777"))
    client.entries.settle(1, "tax_key_unknown")
    assert [warning.code for warning in client.exports.check().warnings] == ["export.unknown_tax_key"]
    assert exported_rows(client, columns=(1, 9)) == [("119,00", "777")]


def test_an_account_that_is_too_short_for_the_client_is_held_back(books):
    confirm_line(books, "3400")
    options = replace(DATEV, adviser=1001, client=1, chart="03", account_length=5, first_creditor=700000)
    assert held(books, options).startswith('Line 1: "3400" is not an account of 5 digits')


def test_a_first_invoice_in_dollars_does_not_make_them_the_ledgers_currency(books):
    confirm_line(books, currency="USD")
    check = books.exports.check(replace(DATEV, adviser=1001, client=1, chart="03", first_creditor=70000))
    assert (check.ledger.currency, check.held[0].flags[0].code) == ("EUR", "exchange_rate_missing")


def test_withholding_is_held_back(client):
    withheld = "<cac:WithholdingTaxTotal><cbc:TaxAmount>15.00</cbc:TaxAmount></cac:WithholdingTaxTotal>"
    confirm_line(client, extra=withheld)
    assert held(client).startswith("Part of it is withheld")


def test_a_net_amount_never_goes_out_as_gross(client):
    confirm(client, TABLE % b"", "4920")
    assert held(client) == (
        "Line 1: Nothing tells its VAT, and DATEV needs gross amounts. "
        "Decide the line again with a tax key, or give a VAT rate for all such lines."
    )
    assert exported_rows(client, replace(DATEV, vat_rate=Decimal(7))) == [
        ("107,00", "H", "70010", "4920", "8")
    ]


def test_a_foreign_currency_needs_its_rate(client):
    confirm(client, TABLE % b"USD", ("4920", "9"))
    assert client.exports.check().held[0].flags[0].code == "exchange_rate_missing"
    with pytest.raises(InputError, match='"1190" is not a plausible rate for USD'):
        client.exports.check(replace(DATEV, exchange_rates={"USD": Decimal(1190)}))
    options = replace(DATEV, exchange_rates={"USD": Decimal("1.19")})
    (converted,) = client.exports.check(options).converted
    assert (converted.amount, converted.ledger_amount) == (119, 100)
    assert exported_rows(client, options, (1, 3, 4, 5, 6)) == [("119,00", "USD", "1,190000", "100,00", "EUR")]


def test_what_cannot_be_written_is_reported_and_the_original_is_kept(client):
    line = confirm_line(client, text="纸 für 5 € " + "x" * 60, number="RE 2025.1")
    export = client.exports.write()
    assert [str(warning) for warning in export.check.warnings] == [
        "1 invoice number is shortened to what DATEV takes: RE 2025.1 → RE20251",
        "The booking text of 1 invoice is cut to 60 characters: RE 2025.1",
        "invoice RE 2025.1: DATEV files cannot hold 纸; stand-ins were written.",
    ]
    assert cells(client.exports.download(1))[2][10] == "RE20251"
    kept = client.lines.get(line).line
    assert (kept.invoice, len(kept.description)) == ("RE 2025.1", 70)


def test_settings_can_be_given_once_by_option(books):
    confirm_line(books, "680000")
    with pytest.raises(InputError, match="needs the client's settings") as refusal:
        books.exports.check(DATEV)
    assert refusal.value.problem.code == "export.datev_settings_missing"
    assert refusal.value.problem.arguments["options"] == ["--adviser", "--client", "--chart"]
    start = datetime.date(2020, 7, 1)
    options = replace(DATEV, adviser=2002, client=7, chart="SKR04", fiscal_year_start=start, account_length=6)
    with pytest.raises(InputError, match="The adviser number must lie between 1001 and 9999999"):
        books.exports.check(replace(options, adviser=5))
    assert "the books cannot tell which numbers are free" in held(books, options)
    assert exported_rows(books, replace(options, first_creditor=7000100)) == [
        ("119,00", "H", "7000100", "680000", "9")
    ]
    confirm_line(books, "680000", number="RE-2")
    header = cells(books.exports.download(books.exports.write().batch.id))[0]
    assert [*header[10:14], header[26]] == ["2002", "7", "20240701", "6", "04"]


def test_an_invoice_that_the_ledger_has_booked_never_goes_out(client):
    confirm_line(client)
    client.imports.add([datev.bookings(datev.row("119,00", "H", 70001, 4930, "9", number="RE-1"))])
    assert client.exports.check().invoices == 0


def accounts_in(books):
    return sorted((stored.line.account, stored.line.amount) for stored in books.lines.find(limit=None).items)


@pytest.mark.parametrize("final", ["4930", "4980"])
def test_the_ledgers_final_journal_replaces_our_version(client, final):
    confirm(client, invoice(("Toner", "100.00"), ("Regal", "50.00"), number="RE 2025.1"), "4930", "0480")
    ours = client.exports.download(client.exports.write().batch.id)
    assert not client.imports.add(
        [replace(ours, content=ours.content.replace(b";4930;", f";{final};".encode()))]
    ).unreadable
    client.reconciliation.run()
    assert accounts_in(client) == [("0480", 50), (final, 100)]
    assert client.exports.check().invoices == 0


def test_vat_is_never_added_to_a_gross_amount(client):
    confirm(client, b"Datum;Lieferant;Brutto\n14.03.2025;Funk AG;119,00\n", ("4920", "9"))
    (listed,) = client.entries.list("ready").items
    assert [row.amount for row in listed.entry.rows] == [100, 19, -119]

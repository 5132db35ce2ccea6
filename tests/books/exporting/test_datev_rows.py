import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples import datev
from samples.einvoices import ubl
from samples.exports import DATEV, cells, confirm, confirm_line, exported_rows, held
from samples.tables import booked, good

from kontier.domain.problems import InputError

TABLE = b"invoice_id;date;supplier;description;amount;currency\nT1;2025-03-14;Funk AG;Telefon;100,00;%b\n"


def test_one_gross_row_per_account_and_rate_which_reads_back_as_the_lines(client):
    lines = [
        ("Toner", "100.00"),
        ("Papier", "20.50"),
        ("Buch", "10.00", "7"),
        ("Regal", "50.00"),
        ("Gratis", "0"),
    ]
    confirm(client, ubl(lines), "4930", "4930", "4930", "0480", "4940")
    assert exported_rows(client, columns=(1, 2, 7, 8, 9, 14, 115, 117)) == [
        ("143,40", "H", "70001", "4930", "9", "Toner; Papier", "10032025", "13042025"),
        ("10,70", "H", "70001", "4930", "8", "Buch", "10032025", "13042025"),
        ("59,50", "H", "70001", "0480", "9", "Regal", "10032025", "13042025"),
    ]
    back = booked(good(client.exports.download(1).content))
    assert [row[2:] for row in back] == [("4930", "120.50"), ("4930", "10.00"), ("0480", "50.00")]


def test_leftover_cents_are_spread_so_that_rows_add_up_to_the_invoice(client):
    confirm(client, ubl([("a", "0.13"), ("b", "0.13"), ("c", "0.13")]), "4930", "4940", "4950")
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
        ("3425", "0", "100,00", ""),
        ("4930", "0", "100,00", ""),
        (("4930", "94"), "0", "100,00", "94"),
        (("4930", "40"), "22", "122,00", ""),
    ],
)
def test_tax_keys_and_automatic_accounts(client, choice, rate, amount, key):
    confirm_line(client, choice, rate=rate)
    assert exported_rows(client, columns=(1, 9)) == [(amount, key)]


@pytest.mark.parametrize(
    ("invoice", "message"),
    [
        ({"choice": "3400", "rate": "7"}, "Line 1 has 7 % VAT, but the automatic account 3400 works out"),
        ({"choice": ("4930", "8")}, "Line 1 carries 19 % VAT, but tax key 8 is for 7 %."),
        ({"choice": ("4930", "19")}, "Line 1 carries 19 % VAT, but tax key 19 is for 0 %."),
        ({"choice": ("4930", "3")}, "Line 1 has tax key 3, which is for sales."),
        ({"choice": ("4930", "VSt")}, 'Line 1 has "VSt", which is no DATEV tax key.'),
        ({"rate": "22"}, "Line 1 carries 22 % VAT, which may not be German input VAT."),
        ({"rate": "0", "vat_id": "NL000000001B01"}, "Line 1 is from abroad without VAT"),
        ({"choice": "Büro"}, 'Line 1 is on "Büro", but DATEV accounts have up to 4 digits.'),
        ({"bases": {"19": "100.50"}}, "Its lines add up to 100.00, but its printed net is 100.50."),
    ],
)
def test_what_datev_would_refuse_or_book_wrongly_is_held_back(client, invoice, message):
    confirm_line(client, **invoice)
    assert held(client).startswith(message)
    assert client.exports.write().batch is None


def test_a_net_amount_never_goes_out_as_gross(client):
    confirm(client, TABLE % b"", "4920")
    assert held(client) == (
        "Nothing tells the VAT on line 1, and DATEV needs gross amounts. "
        "Decide the line again with a tax key, or give a VAT rate for all such lines."
    )
    assert exported_rows(client, replace(DATEV, vat_rate=Decimal(7))) == [
        ("107,00", "H", "70010", "4920", "8")
    ]


def test_a_foreign_currency_needs_its_rate(client):
    confirm(client, TABLE % b"USD", ("4920", "9"))
    assert held(client) == "It is in USD. Give the exchange rate: USD for one EUR."
    options = replace(DATEV, exchange_rates={"USD": Decimal("1.19")})
    assert exported_rows(client, options, (1, 3, 4, 5, 6)) == [("119,00", "USD", "1,190000", "100,00", "EUR")]


def test_what_cannot_be_written_is_reported_and_the_original_is_kept(client):
    line = confirm_line(client, text="纸 für 5 € " + "x" * 60, number="RE 2025.1")
    export = client.exports.write()
    assert [str(warning) for warning in export.check.warnings] == [
        "invoice RE 2025.1: DATEV files cannot hold 纸; stand-ins were written."
    ]
    assert cells(client.exports.download(1))[2][10] == "RE20251"
    kept = client.lines.get(line).line
    assert (kept.invoice, len(kept.description)) == ("RE 2025.1", 70)


def test_a_new_supplier_gets_the_next_creditor_number_and_is_announced_once(client):
    def announced():
        files = client.exports.files(client.exports.write().batch.id)
        return [(party.name, party.creditor) for file in files for party in good(file.content).creditors]

    newcomer = {"supplier": "Neu GmbH", "vat_id": "DE000000002"}
    confirm_line(client, **newcomer)
    assert [party.creditor for party in client.exports.check().new_creditors] == ["70011"]
    assert client.suppliers.get("Neu GmbH").party.creditor == ""
    assert announced() == [("Neu GmbH", "70011")]
    client.exports.withdraw(1)
    assert announced() == [("Neu GmbH", "70011")]
    confirm_line(client, number="RE-2", **newcomer)
    assert announced() == []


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
    confirm(client, ubl([("Toner", "100.00"), ("Regal", "50.00")], number="RE 2025.1"), "4930", "0480")
    ours = client.exports.download(client.exports.write().batch.id)
    assert not client.imports.add(
        [replace(ours, content=ours.content.replace(b";4930;", f";{final};".encode()))]
    ).unreadable
    client.reconciliation.run()
    assert accounts_in(client) == [("0480", 50), (final, 100)]
    assert client.exports.check().invoices == 0


def test_vat_is_never_added_to_a_gross_amount(client):
    confirm(client, b"Datum;Lieferant;Brutto\n14.03.2025;Funk AG;119,00\n", ("4920", "9"))
    assert held(client).startswith("Line 1 carries 0 % VAT, but tax key 9 is for 19 %.")

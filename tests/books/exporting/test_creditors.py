"""A supplier that the ledger already has, under any name, gets no second creditor."""

from dataclasses import replace

import pytest
from samples import datev
from samples.einvoices import ubl
from samples.exports import (
    DATEV,
    NEWCOMER,
    SECOND_VAT_ID,
    THIRD_VAT_ID,
    cells,
    confirm_line,
    exported_rows,
    held,
)
from samples.tables import good

from kontier.domain.files import Source

FUNK = {"supplier": "Funk Deutschland GmbH", "vat_id": SECOND_VAT_ID}


def test_an_abridged_creditor_holds_the_invoice_back_until_the_two_are_merged(client):
    confirm_line(client, **FUNK)
    assert 'may be 70010 "Funk AG"' in held(client)
    (group,) = client.suppliers.lookalikes()
    client.suppliers.merge(group[0].id, [group[1].id])
    assert exported_rows(client, columns=(7,)) == [("70010",)]


def test_a_first_creditor_says_that_the_namesake_is_new(client):
    confirm_line(client, **FUNK)
    assert exported_rows(client, replace(DATEV, first_creditor=70500), columns=(7,)) == [("70500",)]


def test_the_surname_may_come_first(client):
    client.imports.add(datev.creditors((70020, "MUSTERMANN, ERIKA")))
    confirm_line(client, supplier="Erika Mustermann", vat_id=THIRD_VAT_ID)
    assert exported_rows(client, columns=(7,)) == [("70020",)]


def test_the_creditor_that_the_ledger_booked_earlier_invoices_to_is_used_again(books):
    earlier = Source("a.xml", ubl([("Mobilfunk", "100.00")], "R-1", **FUNK))
    books.imports.add([earlier, datev.bookings(datev.row("119,00", "H", 70042, 4920, "9"))])
    books.reconciliation.run()
    confirm_line(books, number="R-2", date="2025-04-14", **FUNK)
    batch = books.exports.write(options=DATEV).batch
    (file,) = books.exports.files(batch.id)
    assert cells(file)[2][6] == "70042"


def test_personal_accounts_stay_out_of_the_chart(books):
    rows = datev.row("119,00", "H", 70001, 4930, "9"), datev.row("119,00", "S", 10001, 8400, number="A-1")
    books.imports.add(datev.bookings(*rows))
    assert [account.number for account in books.accounts.list()] == ["4930", "8400"]


def test_the_ledgers_change_is_reported_and_outlasts_an_import_of_our_own_export(client):
    line = confirm_line(client)
    (ours,) = client.exports.files(client.exports.write(options=DATEV).batch.id)
    final = client.imports.add(Source("final.csv", ours.content.replace(b";4930;", b";4980;"))).files[0]
    assert final.warnings[0].cause == "Invoice RE-1, line 1, follows the journal from 4930 to 4980."
    assert client.imports.add(ours).files[0].outcome == "duplicate"
    assert client.lines.get(line).line.account == "4980"


def announced(books):
    files = books.exports.files(books.exports.write().batch.id)
    return [(party.name, party.creditor) for file in files for party in good(file.content).creditors]


@pytest.mark.parametrize(("typed", "number"), [("", "70011"), ("70500", "70500")])
def test_a_new_creditor_is_announced_once(client, typed, number):
    confirm_line(client, **NEWCOMER)
    client.suppliers.set_creditor("Neu GmbH", typed)
    assert [party.creditor for party in client.exports.check().new_creditors] == [number]
    assert client.suppliers.get("Neu GmbH").party.creditor == typed
    assert announced(client) == [("Neu GmbH", number)]
    assert client.entries.get(1).entry.rows[-1].account == number
    client.exports.withdraw(1)
    assert announced(client) == [("Neu GmbH", number)]
    confirm_line(client, number="RE-2", **NEWCOMER)
    assert announced(client) == []


def test_a_collective_creditor_is_not_renamed_after_a_supplier(client):
    client.imports.add(datev.creditors((79999, "Diverse")))
    confirm_line(client, **NEWCOMER)
    client.suppliers.set_creditor("Neu GmbH", "79999")
    assert announced(client) == []


@pytest.mark.parametrize("catch_all", [(79999, "Bar"), (70100, "Diverse A-Z"), (90000, "Kleinbeträge")])
def test_a_catch_all_does_not_move_the_new_numbers(client, catch_all):
    client.imports.add(datev.creditors(catch_all))
    confirm_line(client, **NEWCOMER)
    assert announced(client) == [("Neu GmbH", "70011")]

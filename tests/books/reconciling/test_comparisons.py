import pytest
from samples import datev
from samples.exports import DATEV, confirm, confirm_line, datev_client, invoice
from samples.ledger import add, bookings, everything, table, taught

from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source


@pytest.fixture
def client(books):
    datev_client(books)
    return books


def row(gross, account, text="Ware", key="9", number="RE-1", day="1403", contra=70001):
    return datev.row(
        gross.lstrip("-"), "S" if gross[0] == "-" else "H", contra, account, key, day, number, text
    )


def final(books, *rows):
    return add(books, datev.bookings(*rows))


def exported(books, lines, *accounts):
    confirm(books, invoice(*lines), *accounts)
    assert books.exports.write(options=DATEV).batch


def accounts(books):
    return [account for _, account in bookings(books)]


def flags(books):
    return [[flag.code for flag in document.entry.flags] for document in books.entries.list().items]


@pytest.mark.parametrize("export", [False, True])
@pytest.mark.parametrize(
    ("line", "account", "booked"),
    [
        (("Einfuhrumsatzsteuer", "380.00", "0"), "1588", row("380,00", 1588, key="")),
        (("Rabatt", "-10.00", "19"), "3736", row("-11,90", 3736, key="")),
    ],
)
def test_a_row_on_any_account_books_its_line(client, line, account, booked, export):
    confirm(client, invoice(line, ("Fracht", "120.00")), account, "3400")
    assert not export or client.exports.write(options=DATEV).batch
    assert final(client, booked, row("142,80", 3400)).warnings == ()
    client.reconciliation.run()
    assert (accounts(client), flags(client)) == ([account, "3400"], [[]])


def test_import_vat_is_recovered_for_an_open_line(client):
    confirm(client, invoice(("Einfuhrumsatzsteuer", "380.00", "0"), ("Fracht", "120.00")))
    final(client, row("380,00", 1588, key=""), row("142,80", 4730))
    client.reconciliation.run()
    assert accounts(client) == ["1588", "4730"]


def test_later_transfers_move_the_line_and_undoing_each_moves_it_back(client):
    exported(client, [("Regal", "800.00")], "4980")
    final(client, row("952,00", 4980))
    report = final(client, row("800,00", 480, key="", day="3006", contra=4980))
    assert report.warnings[0].cause == "Invoice RE-1, line 1, follows the journal from 4980 to 0480."
    final(client, row("800,00", 420, key="", day="3112", contra=480))
    for account in ("0420", "0480", "4980"):
        assert (accounts(client), flags(client)) == ([account], [[]])
        client.imports.undo(client.imports.list().items[0].id)
    assert [entry.text for entry in client.review.trail().items if entry.action == "ledger"][::3] == [
        "Invoice RE-1, line 1, goes back from 0480 to 4980, since the journal no longer says otherwise.",
        "Invoice RE-1, line 1, follows the journal from 4980 to 0480.",
    ]


def test_a_transfer_also_moves_what_an_entry_without_an_invoice_teaches(client):
    final(client, row("952,00", 4980), row("119,00", 4930, contra=70010))
    final(client, row("800,00", 480, key="", day="3112", contra=4980))
    assert sorted(line.account for line in taught(client)) == ["0480", "4930"]


@pytest.mark.parametrize("moved", [0, 1])
def test_of_two_equal_lines_the_text_tells_which_was_moved(client, moved):
    texts = ["Kaffeemaschine", "Toner"]
    exported(client, [(text, "50.00") for text in texts], "4930", "4930")
    final(client, row("59,50", 4980, texts[moved]), row("59,50", 4930, texts[1 - moved]))
    assert accounts(client) == [["4980", "4930"], ["4930", "4980"]][moved]
    assert len(taught(client)) == 2


def test_two_equal_lines_that_the_ledger_swapped_follow_their_texts(client):
    exported(client, [("Kaffeemaschine", "50.00"), ("Toner", "50.00")], "4930", "4980")
    final(client, row("59,50", 4980, "Kaffeemaschine"), row("59,50", 4930, "Toner"))
    assert accounts(client) == ["4980", "4930"]


def test_undoing_the_journal_brings_everything_back(client):
    exported(client, [("Toner", "50.00"), ("Papier", "20.00")], "4930", "4930")
    ignored = ("kontier_state", "counters", "trail", "events", "lines")
    before = everything(client, ignored), [stored.booking for stored in client.lines.find().items]
    final(client, row("59,50", 4980), row("2,38", 4930))
    client.imports.undo(client.imports.list().items[0].id)
    assert (everything(client, ignored), [stored.booking for stored in client.lines.find().items]) == before


@pytest.mark.parametrize("export", [False, True])
def test_a_changed_amount_is_flagged_until_it_is_confirmed_or_changes_again(client, export):
    confirm_line(client, amount="250.00")
    assert not export or client.exports.write(options=DATEV).batch
    (warning,) = final(client, row("29,75", 4930)).warnings
    assert warning.cause == "The journal has invoice RE-1 at 29.75, not at 297.50."
    (differing,) = client.reconciliation.overview().differing
    assert flags(client) == [["ledger_differs"]]
    assert client.entries.settle(differing.id, "ledger_differs").state == "in ledger"
    assert (flags(client), client.reconciliation.overview().differing) == ([[]], ())
    final(client, row("2975,00", 4930))
    assert flags(client) == [["ledger_differs"]]
    final(client, row("297,50", 4930))
    assert flags(client) == [[]]


def test_an_export_that_comes_back_changes_nothing_and_counts_as_journal(client):
    exported(client, [("Toner", "100.00")], "4930")
    assert final(client, row("119,00", 4930)).warnings == ()
    assert (flags(client), client.reconciliation.overview().in_journal) == ([[]], 1)


@pytest.mark.parametrize(
    "rows",
    [
        [row("119,00", 4930, number="RE-1/RE-2"), row("59,50", 4980, number="RE-1/RE-2")],
        [row("119,00", 4930, "RE-1", number="S 7"), row("59,50", 4980, "RE-2", number="S 7")],
        [row("83,30", 4930), row("35,70", 4930), row("59,50", 4980)],
    ],
)
@pytest.mark.parametrize("journal_first", [False, True])
def test_an_entry_that_books_several_invoices_is_taken_apart(client, rows, journal_first):
    files = [
        Source("1.xml", invoice(("Toner", "100.00"))),
        Source("2.xml", invoice(("Lampe", "50.00"), number="RE-2", date="2025-03-10")),
        datev.bookings(*rows),
    ]
    for file in files[::-1] if journal_first else files:
        add(client, file)
    client.reconciliation.run()
    assert sorted(bookings(client)) == [("Lampe", "4980"), ("Toner", "4930")]
    assert (flags(client), client.reconciliation.entries_without_invoice().total) == ([[], []], 0)
    client.imports.undo(2 if journal_first else 4)
    assert (accounts(client), client.reconciliation.overview().in_journal) == (["", ""], 0)


def test_sums_over_several_invoices_are_divided_by_their_lines(client):
    confirm(client, invoice(("Toner", "100.00"), ("Lampe", "7.00")))
    confirm(client, invoice(("Papier", "20.00"), ("Stuhl", "300.00"), number="RE-2"))
    final(client, row("142,80", 4930, number="RE-1+RE-2"), row("365,33", 4980, number="RE-1+RE-2"))
    client.reconciliation.run()
    assert accounts(client) == ["4930", "4980", "4930", "4980"]


@pytest.mark.parametrize("number", ["RE-1", "GS-9"])
@pytest.mark.parametrize("one_file", [False, True])
def test_a_credit_note_booked_under_the_invoices_number_is_in_the_ledger(client, number, one_file):
    confirm(client, invoice(("Toner", "100.00")))
    note = {"root": "CreditNote", "code": "381", "date": "2025-03-20"}
    confirm(client, invoice(("Retoure", "30.00"), number=number, **note))
    rows = [row("119,00", 4930), row("-35,70", 4930, day="2003")]
    for batch in [rows] if one_file else zip(rows):
        final(client, *batch)
    assert [document.state for document in client.entries.list().items] == ["in ledger"] * 2
    assert flags(client) == [[], []]


def states(books):
    return [document.state for document in books.entries.list().items]


@pytest.mark.parametrize(
    "booked",
    [{"day": "1404"}, {"day": "0703"}, {"day": "3011", "number": "re 1"}, {"day": "0903", "number": ""}],
)
@pytest.mark.parametrize(("answer", "state"), [("same", "in ledger"), ("separate", "ready")])
def test_an_entry_of_another_day_holds_a_waiting_invoice_for_a_person(client, booked, answer, state):
    confirm_line(client)
    final(client, row("119,00", 4930, **booked))
    (document,) = client.entries.list().items
    assert (document.state, flags(client)) == ("held", [["possible_duplicate"]])
    assert client.entries.settle(document.stored.id, "possible_duplicate", answer).state == state


def test_an_export_on_another_creditor_is_flagged_until_the_ledger_is_corrected(client):
    exported(client, [("Toner", "100.00")], "4930")
    (warning,) = final(client, row("119,00", 4930, contra=70010)).warnings
    assert warning.cause == "The journal has invoice RE-1 on creditor 70010, not on 70001."
    assert flags(client) == [["ledger_differs"]]
    final(client, row("119,00", 4930))
    assert (states(client), flags(client)) == (["in ledger"], [[]])


@pytest.mark.parametrize("read_back", ["own", "own reversed", "ledger's", "both", "monthly"])
def test_a_reissue_of_the_same_day_comes_back_with_its_original(client, read_back):
    exported(client, [("Toner", "100.00")], "4930")
    confirm(client, invoice(("Toner", "110.00")), "4930")
    client.entries.settle(client.entries.list().items[-1].stored.id, "correction", "replaces")
    assert client.exports.write(options=DATEV).batch
    own = [client.exports.files(batch_id)[0] for batch_id in (1, 2)]
    rows = [row("119,00", 4930), row("130,90", 4930), row("-119,00", 4930)]
    whole, monthly = datev.bookings(*rows), [datev.bookings(rows[0]), datev.bookings(*rows[1:])]
    files = {
        "own": own,
        "own reversed": own[::-1],
        "ledger's": [whole],
        "both": [*own, whole],
        "monthly": monthly,
    }
    for file in files[read_back]:
        add(client, file)
    assert (states(client), flags(client)) == (["in ledger"] * 2, [[], []])
    assert client.reconciliation.entries_without_invoice().total == 0


@pytest.mark.parametrize("own_first", [False, True])
def test_the_own_table_takes_back_nothing_that_the_ledgers_table_changed(client, own_first):
    confirm(client, invoice(("Toner", "100.00")), "4930")
    client.exports.write(options=ExportOptions(ExportFormat.CSV))
    own = next(file for file in client.exports.files(1) if file.name == "postings.csv")
    supplier = client.entries.list().items[0].stored.invoice.supplier.name
    ledgers = table("number;date;supplier;text;net;account", f"RE-1;2025-03-14;{supplier};Toner;10.00;4980")
    for file in (own, ledgers) if own_first else (ledgers, own):
        add(client, file)
    (document,) = client.entries.list().items
    assert (accounts(client), document.entry.flags[0].subject) == (["4980"], "100.00 10.00")

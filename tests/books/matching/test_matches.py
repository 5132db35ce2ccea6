"""Suspected duplicates are held, and people make and break matches."""

import datetime
from decimal import Decimal

import pytest
from samples.einvoices import ubl
from samples.ledger import add, history, open_invoices, small_firm, table, taught, totals

from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.problems import ConflictError, InputError

FIRM = "Musterbüro Bedarf GmbH"
CSV = ExportOptions(ExportFormat.CSV)


def invoice(name="invoice.xml", **fields):
    return Source(name, ubl([("Toner", "100.00")], **{"number": "RE-4711"} | fields))


def row(number="RE-4711", date="03-14", supplier=FIRM, amount="100.00"):
    return open_invoices(f"{number};2025-{date};{supplier};Toner;{amount}")


def doubts(books):
    documents = books.entries.list().items
    return [[flag.code for flag in one.entry.flags if flag.code != "invalid_vat_id"] for one in documents]


def states(books):
    return [document.state for document in books.entries.list().items]


def book_all(books):
    if "4930" not in [account.number for account in books.accounts.list()]:
        books.accounts.add("4930", "Bürobedarf")
    for line in books.suggestions.open_lines():
        books.review.decide(line.id, "4930")


def undo_last(books):
    books.review.undo(books.review.trail().items[0].step)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "one, other",
    [
        (row(), row(date="03-16")),
        (invoice(), invoice("february.xml", date="2025-04-14")),
        (invoice(), row(supplier="Musterbüro Direkt")),
        (invoice(), row(number="RE-4771")),
        (invoice(), row(number="", date="03-17")),
        (invoice(), row(number="Beleg 9")),
        (row(), row(date="04-17")),
        (invoice(number="4711-1"), invoice("other.xml", number="47111")),
        (row(number="1/12"), row(number="11/2")),
        (invoice(code="381"), row()),
        (invoice(number="20251205000012345"), row(number="2,02512E+16", amount="60.00")),
    ],
    ids=[
        "two tables",
        "next month's",
        "other name",
        "typo",
        "no number",
        "voucher number",
        "reminder",
        "other separator",
        "other parts",
        "credit note listed as positive",
        "rounded number",
    ],
)
def test_a_near_copy_is_kept_and_both_are_held(books, one, other, turned):
    for file in (other, one) if turned else (one, other):
        report = add(books, file)
    assert doubts(books) == [["possible_duplicate"]] * 2
    assert [warning.code for warning in report.warnings] == ["imports.possible_duplicate"]
    book_all(books)
    assert books.exports.check(CSV).invoices == 0


@pytest.mark.parametrize(
    "one, other",
    [
        (row(), row(number="RE-4712")),
        (invoice(), invoice("next.xml", number="RE-4712")),
        (open_invoices(*(f"RE-4711;2025-0{month}-14;{FIRM};Toner;100.00" for month in (1, 2))), row()),
        (row(), row(supplier="Tank Fiktiv", amount="70.00")),
        (row(number=""), row(number="", date="03-15")),
        (invoice(), invoice("credit.xml", code="381")),
    ],
    ids=["next row", "next invoice", "contract", "another firm's number", "daily fare", "credit note"],
)
def test_what_merely_recurs_raises_no_flag(books, one, other):
    add(books, one, other)
    assert not any(doubts(books))


def test_a_typed_invoice_under_another_name_is_held_beside_its_e_invoice(books):
    lines = (InvoiceLine("Toner", Decimal(100), vat_rate=Decimal(19)),)
    books.lines.enter(
        Invoice("RE-4711", datetime.date(2025, 3, 14), Party("Musterbüro Direkt"), lines, "EUR")
    )
    add(books, invoice())
    assert books.entries.settle(1, "possible_duplicate", "same").stored.source == "document"
    assert [(one.record.source, one.reason) for one in books.matches.records(1)] == [
        ("document", "leading"),
        ("manual", "person"),
    ]


def test_a_suspected_line_is_never_sure(books):
    line_id = small_firm(books)[0]
    assert books.review.advice([line_id])[line_id].sure
    add(books, open_invoices("N1;2025-01-12;Papier Beispiel GmbH;Kopierpapier;165.01"))
    assert not books.review.advice([line_id])[line_id].sure


@pytest.mark.parametrize("answer, expected", [("same", ["ready"]), ("separate", ["ready", "ready"])])
def test_one_answer_settles_both_and_can_be_undone(books, answer, expected):
    add(books, row(), row(date="03-16"))
    book_all(books)
    before = books.entries.list().items
    books.entries.set_note(2, "Asked by phone")
    books.entries.settle(2, "possible_duplicate", answer, user="anna")
    assert states(books) == expected
    assert books.entries.list().items[-1].handling.note == "Asked by phone"
    undo_last(books)
    assert [
        (one.stored.id, one.state, one.stored.lines[0].line.id, one.stored.lines[0].coding)
        for one in books.entries.list().items
    ] == [(one.stored.id, "held", one.stored.lines[0].line.id, one.stored.lines[0].coding) for one in before]


def test_excluding_one_releases_the_other(books):
    add(books, row(), row(date="03-16"))
    books.entries.exclude(2, "Listed twice")
    assert states(books) == ["open", "excluded"]


def test_a_copy_of_an_exported_invoice_is_held_and_never_goes_out_as_the_same(books):
    add(books, row())
    book_all(books)
    books.exports.write(options=CSV)
    add(books, row(date="03-16"))
    book_all(books)
    assert states(books) == ["exported", "held"]
    books.entries.settle(2, "possible_duplicate", "same")
    assert (states(books), books.exports.check(CSV).invoices) == (["exported"], 0)


def test_an_exported_invoice_resent_with_another_amount_posts_only_the_difference(books):
    add(books, row())
    book_all(books)
    books.exports.write(options=CSV)
    assert [warning.code for warning in add(books, row(amount="110.00")).warnings] == [
        "imports.number_used_twice"
    ]
    book_all(books)
    entry = books.entries.settle(2, "correction", "replaces").entry
    assert [entry_row.amount for entry_row in entry.rows if entry_row.role == "payable"] == [-10]


def test_two_exported_invoices_cannot_be_made_one(books):
    add(books, row(), row(number="X-2"))
    book_all(books)
    books.exports.write(options=CSV)
    with pytest.raises(ConflictError, match="both been exported"):
        books.matches.join(1, 2)


def test_a_proved_match_can_be_broken_and_made_again(books):
    add(books, row(), invoice())
    table_row = books.matches.records(1)[1].record
    other = books.matches.records(1)[0].record
    books.matches.detach(1, table_row.id)
    assert doubts(books) == [[], []]
    assert books.matches.join(1, other.id) == 1
    assert doubts(books) == [[]]
    with pytest.raises(InputError, match="no record 99"):
        books.matches.detach(1, 99)


@pytest.mark.parametrize("role", ["journal", "history"])
@pytest.mark.parametrize("booked", [f"RE-4771;2025-03-15;{FIRM}", "RE-4711;2025-03-14;Tank Fiktiv"])
@pytest.mark.parametrize("answer, state", [("same", "in ledger"), ("separate", "ready")])
def test_an_invoice_that_resembles_a_posting_is_held_until_a_person_says(books, booked, role, answer, state):
    add(books, row())
    book_all(books)
    assert (
        add(books, totals(f"{booked};4930;100.00"), role=role).warnings[0].code
        == "imports.possible_duplicate"
    )
    assert states(books) == ["held"]
    assert books.entries.settle(1, "possible_duplicate", answer).state == state
    assert len(taught(books)) == (1 if answer == "same" else 2)
    undo_last(books)
    assert (states(books), len(taught(books))) == (["held"], 2)


@pytest.mark.parametrize("role", ["journal", "history"])
def test_an_invoice_can_be_unlinked_from_the_ledger(books, role):
    add(books, row())
    add(books, totals(f"RE-4711;2025-03-14;{FIRM};4930;100.00"), role=role)
    books.matches.unlink(1)
    assert (states(books), [line.account for line in taught(books)]) == (["open"], ["4930"])
    undo_last(books)
    assert states(books) == ["in ledger"]


def test_an_entry_can_be_linked_by_hand_and_moved_to_another_invoice(books):
    add(books, row(), row(number="X-2", amount="50.00"))
    add(books, totals("9;2025-06-30;Sonstige;4930;100.00"), role="journal")
    (entry,) = books.reconciliation.entries_without_invoice().items
    books.matches.link(2, entry.id)
    books.matches.link(1, entry.id)
    assert states(books) == ["in ledger", "open"]
    assert [stored.id for stored in books.matches.ledger_entries(1)] == [entry.id]


def test_a_document_stays_in_the_ledger_when_it_is_joined_with_another(books):
    add(books, row(number="X-2"), invoice())
    add(books, totals(f"X-2;2025-03-14;{FIRM};4930;100.00"), role="journal")
    books.entries.settle(2, "possible_duplicate", "same")
    assert states(books) == ["in ledger"]


@pytest.mark.parametrize("role", ["journal", "history"])
def test_a_contracts_other_months_do_not_book_the_month_that_the_ledger_lacks(books, role):
    add(books, row())
    add(books, totals(*(f"RE-4711;2025-{month}-14;{FIRM};4930;100.00" for month in ("02", "04"))), role=role)
    assert states(books) == ["held"]


def test_a_contracts_number_is_asked_about_only_until_it_is_known_as_one(books):
    add(books, row(date="01-14"), row(date="02-14"))
    books.entries.settle(2, "possible_duplicate", "separate")
    add(books, row())
    assert doubts(books) == [[], [], []]


def test_a_second_reminder_does_not_make_a_number_a_contracts(books):
    add(books, row(date="01-14"), row(date="02-14"), row())
    assert all(doubts(books))


def test_an_invoice_typed_with_the_wrong_year_is_held_beside_its_e_invoice(books):
    lines = (InvoiceLine("Toner", Decimal(100), vat_rate=Decimal(19)),)
    books.lines.enter(Invoice("RE-4711", datetime.date(2024, 3, 14), Party(FIRM), lines, "EUR"))
    add(books, invoice())
    assert doubts(books) == [["possible_duplicate"]] * 2


def test_rows_whose_numbers_a_spreadsheet_has_made_equal_each_find_their_invoice(books):
    amounts = {"20251205000012345": "100.00", "20251205000012346": "70.00"}
    add(
        books,
        *(Source(f"{key}.xml", ubl([("Toner", amount)], number=key)) for key, amount in amounts.items()),
    )
    rows = (f"2,02512E+16;2025-03-14;{FIRM};Toner;{amount}" for amount in amounts.values())
    assert (add(books, open_invoices(*rows)).outcome, doubts(books)) == ("duplicate", [[], []])


@pytest.mark.parametrize("rate, flags", [("19", [[]]), ("7", [["corrected"], ["correction"]])])
def test_a_row_with_another_rate_is_no_duplicate(books, rate, flags):
    add(
        books,
        invoice(),
        table(
            "invoice_id;date;supplier;description;amount;vat_rate",
            f"RE-4711;2025-03-14;{FIRM};Toner;100.00;{rate}",
        ),
    )
    assert doubts(books) == flags


def test_a_gross_list_and_a_net_list_with_rates_are_one_invoice_with_its_vat(books):
    start = f"RE-4711;2025-03-14;{FIRM};Toner"
    add(books, table("invoice_id;date;supplier;description;gross", f"{start};59.50"))
    add(books, table("invoice_id;date;supplier;description;amount;vat_rate", f"{start};50.00;19"))
    (stored,) = books.lines.find().items
    assert (stored.line.amount, stored.line.vat_rate) == (50, 19)


@pytest.mark.parametrize(
    "booked",
    [
        "KA 14;2025-04-04;;4930;119.00",
        "RE-4711;2025-03-21;;4930;116.62",
        f"ER-88;2025-04-09;{FIRM};4930;100.00",
    ],
)
def test_an_invoice_whose_payment_or_voucher_the_ledger_may_have_is_held(books, booked):
    add(books, invoice())
    book_all(books)
    add(books, totals(booked, "X;2025-01-01;Post;4910;1.00"), role="journal")
    assert books.entries.get(1).state == "in ledger" or doubts(books) == [["possible_duplicate"]]


@pytest.mark.parametrize("edited", ["Diesel M-AB 12;70.00", "Diesel;90.00"])
def test_a_row_that_was_edited_between_two_overlapping_exports_is_held(books, edited):
    common = [f";2025-03-0{day};Post;Porto;{day}.00" for day in (1, 2, 4, 5)]
    add(books, open_invoices(*common, ";2025-03-03;Tank Fiktiv;Diesel;70.00"))
    add(books, open_invoices(*common, f";2025-03-03;Tank Fiktiv;{edited}", ";2025-03-05;Post;Porto;5.00"))
    assert [one.stored.invoice.supplier.name for one in books.entries.list("held").items] == [
        "Tank Fiktiv"
    ] * 2


def test_a_late_invoice_is_not_suspected_of_being_next_months_equal_one(books):
    add(
        books,
        history(*(f"RE-47{month};2025-{month}-01;{FIRM};Toner;100.00;4930" for month in ("02", "04", "05"))),
    )
    add(books, invoice(number="RE-4703"))
    assert doubts(books) == [[]]


@pytest.mark.parametrize("date, state", [("03-07", "held"), ("03-31", "in ledger"), ("04-14", "held")])
def test_a_historys_row_of_another_week_or_month_books_no_invoice_unasked(books, date, state):
    add(books, invoice(), history(f"RE-4711;2025-{date};{FIRM};Toner;100.00;4930"))
    (document,) = books.entries.list().items
    assert (document.state, doubts(books)) == (state, [["possible_duplicate"] * (state == "held")])


def decided_differently(books, amount="100.00"):
    add(books, row(), row(date="03-16", amount=amount))
    for line, account in zip(books.suggestions.open_lines(), ("4930", "4985"), strict=True):
        books.accounts.add(account, "Bedarf")
        books.review.decide(line.id, account)


def accounts_by_id(books):
    return {one.stored.id: one.stored.lines[0].line.account for one in books.entries.list().items}


@pytest.mark.parametrize("amount", ["100.00", "90.00"])
@pytest.mark.parametrize("acted_on, account", [(1, "4930"), (2, "4985")])
def test_the_decisions_of_the_document_acted_on_stay(books, acted_on, account, amount):
    decided_differently(books, amount)
    books.matches.join(acted_on, 3 - acted_on)
    assert accounts_by_id(books) == {acted_on: account}
    undo_last(books)
    assert accounts_by_id(books) == {1: "4930", 2: "4985"}


def test_an_answered_flag_keeps_the_decisions_on_screen_and_is_gone(books):
    decided_differently(books)
    books.entries.settle(2, "possible_duplicate", "same")
    assert accounts_by_id(books) == {2: "4985"}
    with pytest.raises(ConflictError, match="RE-4711 does not have this flag"):
        books.entries.settle(2, "possible_duplicate", "same")


def test_an_exported_documents_decisions_stay_whichever_is_acted_on(books):
    add(books, row())
    book_all(books)
    books.exports.write(options=CSV)
    add(books, row(date="03-16"))
    books.accounts.add("4985", "Werkzeug")
    books.review.decide(books.entries.get(2).stored.lines[0].line.id, "4985")
    books.matches.join(2, 1)
    assert accounts_by_id(books) == {1: "4930"}


def test_the_decisions_of_a_document_in_the_ledger_stay(books):
    decided_differently(books)
    add(books, totals(f"X-1;2025-01-02;{FIRM};4930;100.00"), role="journal")
    books.matches.link(1, 1)
    books.matches.join(2, 1)
    assert accounts_by_id(books) == {1: "4930"}


def test_a_join_is_told_once_with_both_dates(books):
    add(books, row(), row(date="03-16"))
    before = books.review.trail().total
    books.matches.join(1, 2)
    text = books.review.trail().items[0].text
    assert "14" in text and "16" in text
    assert books.review.undo().text.count("one document") == 1
    assert books.review.trail().total == before + 2
    assert [len(books.review.trail(invoice_id=key).items) for key in (1, 2)] == [2, 2]

"""What a table's totals and document types mean once its invoices are stored and posted."""

from samples.ledger import add, table

HEADINGS = "invoice_id;date;supplier;description;Netto;MwSt;Brutto;Belegart"


def imported(books, *rows):
    return add(books, table(HEADINGS, *rows))


def totals(books):
    return sorted(str(posted.stored.invoice.gross) for posted in books.entries.list().items)


def flags(books):
    add(books, table("account;account_name", "4660;Reisekosten"), role="accounts")
    for line in books.suggestions.open_lines():
        books.review.decide(line.id, "4660")
    posted = books.entries.list().items
    return {item.stored.invoice.number: [flag.code for flag in item.entry.flags] for item in posted}


def test_what_cannot_be_posted_as_it_stands_is_held(books):
    imported(
        books,
        "H;2025-12-05;Hotel;Zimmer;150.00;16.50;166.50;Rechnung",
        "P;2025-12-05;Hotel;Saal;50.00;9.50;59.50;Proforma",
        "A;2025-11-05;Reisebüro;Flug;100.00;19.00;119.00;Anzahlungsrechnung",
        "S;2025-12-05;Reisebüro;Flug;300.00;57.00;357.00;Schlussrechnung",
    )
    assert flags(books) == {
        "H": ["gross_differs"],
        "P": ["pro_forma"],
        "A": [],
        "S": ["deposit_not_deducted"],
    }


def test_documents_under_one_number_stay_apart_and_are_stored_once(books):
    rows = [f"R;2025-12-05;Hotel;Saal;50.00;9.50;59.50;{name}" for name in ("Proforma", "Rechnung", "Storno")]
    imported(books, *rows[:2])
    imported(books, *rows)
    imported(books, *reversed(rows))
    assert totals(books) == ["-59.50", "59.50", "59.50"]

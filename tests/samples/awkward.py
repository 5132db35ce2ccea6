"""A German client's books with open invoices that need more than an account, for the browser tests."""

from samples import datev
from samples.einvoices import SUPPLIER, ubl
from samples.ledger import add

from kontier import Source

_ACCOUNTS = {"0980": "Abgrenzung", "1000": "Kasse", "4650": "Bewirtung", "4654": "Nicht abziehbar"}
_YEAR = (
    "<cac:InvoicePeriod><cbc:StartDate>2025-10-01</cbc:StartDate>"
    "<cbc:EndDate>2026-09-30</cbc:EndDate></cac:InvoicePeriod>"
)


def german_client(books):
    """A client on SKR03 whose history books its one supplier's toner on 4930."""
    rows = (
        datev.row("119,00", "S", "4930", "70001", "9", f"01{n % 9 + 1:02}", f"H-{n}", "Toner")
        for n in range(20)
    )
    add(books, datev.creditors((70001, SUPPLIER)), datev.bookings(*rows))
    for number, name in _ACCOUNTS.items():
        books.accounts.add(number, name)


def received(books, amount="100.00", rate="19", number="RE-1", currency="EUR", **options):
    """Import an invoice with one line of toner, and return that line."""
    content = ubl([("Toner", amount, rate)], number, **{"vat_id": "DE123456788", **options})
    add(books, Source(f"{number}.xml", content.replace(b"EUR", currency.encode())))
    return max((stored.line for stored in books.lines.find(limit=None).items), key=lambda line: line.id)


def for_a_year(books):
    """An invoice of 12,000 for twelve months, nine of them in the next year."""
    return received(books, "12000.00", date="2025-10-01", extra=_YEAR)


def rows_of(books, line):
    """(account, amount) of each row of the entry that a line belongs to."""
    return [(row.account, str(row.amount)) for row in books.entries.get(line.invoice_id).entry.rows]

"""Write small books in today's format as SQL, for later versions to prove that they still open them.

    PYTHONPATH=tests python tests/store/write_format_sample.py

Run it whenever the tables change. Once a format is released, its file never changes again.
"""

import sqlite3
import tempfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from samples.einvoices import ubl
from samples.ledger import add, history, open_invoices, totals

from kontier import Books
from kontier.domain.coding import Part
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source
from kontier.domain.knowledge import ExpertRule
from kontier.store.database import FORMAT


def fill(books):
    toner = "1;2025-01-10;Büro Beispiel;Toner;50.00;4930"
    add(books, history(toner, "2;2025-01-11;Gasthof Fiktiv;Bewirtung;80.00;4650"))
    add(books, history(toner, "3;2025-01-12;Gasthof Fiktiv;Trinkgeld;0.10;0480"), date_order="dmy")
    add(books, Source("invoice.xml", ubl([("Essen", "100.01")], supplier="Gasthof Fiktiv")))
    add(books, open_invoices(*(f"{n};2025-04-01;Büro Beispiel;Papier;5.00" for n in (8, 9))))
    add(books, totals("8;2025-04-01;Büro Beispiel;4930;5.00"))
    books.reconciliation.run()
    books.review.split(4, [Part("4650", percent=Decimal(70)), Part("4930")], user="anna")
    books.suppliers.set_creditor("Gasthof Fiktiv", "70001")
    books.accounts.close("0480", successor="4930")
    books.expert.add(ExpertRule(account="4650", supplier="Gasthof Fiktiv"), user="anna")
    books.topics.block("papier")
    invoice_id = books.lines.get(4).line.invoice_id
    for flag in books.entries.get(invoice_id).entry.flags:
        books.entries.settle(invoice_id, flag.code, user="anna")
    books.exports.write(None, ExportOptions(format=ExportFormat.CSV), user="anna")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with Books(Path(folder, "books")) as books:
            fill(books)
        with closing(sqlite3.connect(books.location)) as connection:
            statements = list(connection.iterdump())
    target = Path(__file__).with_name("formats") / f"{FORMAT}.sql"
    target.parent.mkdir(exist_ok=True)
    target.write_text("\n".join([*statements, ""]), "utf-8", newline="\n")

"""A synthetic history with regular suppliers, some noise, and invoices of several lines."""

import datetime
import random
from decimal import Decimal

from samples.ledger import HISTORY, add, table

from kontier import Line

WARES = {
    "Papier Beispiel GmbH": [("Kopierpapier", "4930"), ("Briefmarken", "4910"), ("Toner", "4930")],
    "Telefon Muster AG": [("Mobilfunk", "4920"), ("Smartphone", "0480")],
    "Gasthof Fiktiv": [("Bewirtung", "4650"), ("Übernachtung", "4660")],
    "Tankstelle Erfunden": [("Diesel", "4530"), ("Wagenwäsche", "4530")],
}
FIRST_DAY = datetime.date(2024, 1, 1)


def purchases(invoices=150, noise=0.0, per_day=5):
    """Booked lines in time order. `noise` is the share that goes to an arbitrary account."""
    rng, lines = random.Random(1), []
    for number in range(1, invoices + 1):
        supplier = rng.choice(list(WARES))
        for position in range(1, rng.randint(1, 3) + 1):
            text, account = rng.choice(WARES[supplier])
            if rng.random() < noise:
                account = rng.choice(["4930", "4920", "4650", "4900"])
            day = FIRST_DAY + datetime.timedelta((number - 1) // per_day)
            amount = Decimal(rng.randint(500, 9000)) / 100
            identity = {
                "invoice": f"R{number}",
                "invoice_id": number,
                "position": position,
                "id": len(lines) + 1,
            }
            lines.append(Line(supplier, text, amount, "", day, account, **identity))
    return lines


def load(books, lines):
    rows = (
        f"{line.invoice};{line.date or ''};{line.supplier};{line.description};{line.amount:.2f};"
        + line.account
        for line in lines
    )
    add(books, table(HISTORY, *rows))
    return books

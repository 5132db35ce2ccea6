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
    chance, lines = random.Random(1), []
    for number in range(1, invoices + 1):
        supplier = chance.choice(list(WARES))
        for position in range(1, chance.randint(1, 3) + 1):
            text, account = chance.choice(WARES[supplier])
            if chance.random() < noise:
                account = chance.choice(["4930", "4920", "4650", "4900"])
            day = FIRST_DAY + datetime.timedelta((number - 1) // per_day)
            amount = Decimal(chance.randint(500, 9000)) / 100
            own = {"invoice": f"R{number}", "invoice_id": number, "position": position, "id": len(lines) + 1}
            lines.append(Line(supplier, text, amount, "", day, account, **own))
    return lines


def load(books, lines):
    rows = (
        f"{each.invoice};{each.date or ''};{each.supplier};{each.description};{each.amount:.2f};"
        + each.account
        for each in lines
    )
    add(books, table(HISTORY, *rows))
    return books

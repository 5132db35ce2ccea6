"""A synthetic firm whose booking practice is known."""

import datetime
import random
from decimal import Decimal

from kontier import Line, Source

PRACTICE = [
    ("Papier Beispiel GmbH", "Kopierpapier weiß", "4930"),
    ("Papier Beispiel GmbH", "Fachbuch Steuerrecht", "4940"),
    ("Telefon Muster AG", "Mobilfunk Grundgebühr", "4920"),
    ("Gasthof Fiktiv", "Bewirtung Geschäftsessen", "4650"),
    ("Wärme Erfunden KG", "Heizungswartung", "4260"),
    ("Stadtwerke Nirgendwo", "Stromabschlag", "4240"),
    ("Tankstelle Probe", "Diesel", "4530"),
    ("样本贸易", "办公室清洁服务费用", "4250"),
]
START = datetime.date(2024, 1, 1)


def steady(count=800, practice=PRACTICE, first=0, seed=0, **fields):
    """Booked lines, four a day, that always follow the practice."""
    generator = random.Random(seed)
    lines = []
    for number in range(first, first + count):
        supplier, text, account = generator.choice(practice)
        defaults = {
            "supplier": supplier,
            "description": text,
            "amount": Decimal(generator.randrange(2000, 40000)) / 100,
            "area": generator.choice(["Nord", "Süd"]),
            "date": START + datetime.timedelta(number // 4),
            "account": account,
        }
        lines.append(Line(**defaults | fields, invoice=f"R{number}", id=number + 1, invoice_id=number + 1))
    return lines


def asked(supplier="", description="", **fields):
    return Line(supplier, description, **{"amount": Decimal("99.50"), "area": "Nord"} | fields)


def as_table(lines, name="history.csv"):
    fields = {"invoice_id": "invoice", "date": "date", "booking_area": "area", "supplier": "supplier"}
    fields |= {name: name for name in ("description", "amount", "account", "tax_key", "cost_centre")}
    used = {heading: name for heading, name in fields.items() if any(getattr(line, name) for line in lines)}
    rows = [";".join(str(getattr(line, name) or "") for name in used.values()) for line in lines]
    return Source(name, "\n".join([";".join(used), *rows]).encode())


def accounts_of(advice):
    return [suggestion.account for suggestion in advice.suggestions]


def evidence_of(advice, kind, place=0):
    return [evidence for evidence in advice.suggestions[place].evidence if evidence.kind == kind]

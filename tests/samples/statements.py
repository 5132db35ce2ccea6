"""Synthetic invoices with several accounts each, their journal, and the truth."""

import random
from collections import defaultdict

from samples.ledger import add, open_invoices, totals

GOODS = {
    "4930": ["Kopierpapier", "Toner schwarz", "Ordner"],
    "4910": ["Porto Briefe", "Paketmarke"],
    "4250": ["Glasreiniger", "Putztücher"],
    "4650": ["Kaffeebohnen", "Gebäck"],
    "4985": ["Schraubendreher", "Zollstock"],
}


def statements(invoices, lines=(2, 5), seed=0):
    """The two tables, and each line's true account. Every third invoice begins with two equal amounts."""
    draw = random.Random(seed)
    billed, booked, truth = [], [], []
    for number in range(invoices):
        head = f"S{number};2025-{number % 12 + 1:02}-{number % 28 + 1:02};Großhandel Beispiel"
        accounts = draw.sample(sorted(GOODS), 2) + draw.choices(sorted(GOODS), k=draw.randint(*lines) - 2)
        amounts = [draw.randint(200, 40_000) for _ in accounts]
        if number % 3 == 0:
            amounts[1] = amounts[0]
        sums = defaultdict(int)
        for account, amount in zip(accounts, amounts, strict=True):
            billed.append(f"{head};{draw.choice(GOODS[account])};{amount / 100:.2f}")
            sums[account] += amount
        booked += [f"{head};{account};{total / 100:.2f}" for account, total in sums.items()]
        truth += accounts
    return open_invoices(*billed), totals(*booked), truth


def add_statements(books, invoices, **options):
    billed, booked, truth = statements(invoices, **options)
    add(books, billed)
    add(books, booked, role="journal")
    return truth

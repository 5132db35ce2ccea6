"""Histories for the tests of topics, rules and the graph."""

import random
from decimal import Decimal

from hypothesis import strategies as st
from samples.ledger import add, table

from kontier.domain.lines import Line

COLUMNS = "invoice_id;date;booking_area;supplier;description;amount;account"
CHART = "account;account_name;description"

SUPPLIERS = ["Kamin Beispiel GmbH", "KAMIN  beispiel gmbh", "Muster Kamin S.r.l.", "Büro (Fiktiv), A_B", ""]
WORDS = ["Wartung", "wartung", "Kamin", "der", "Toner", "TI", "4", "2024", "打印纸", 'a"b\\', "-x_y%"]

histories = st.lists(
    st.builds(
        Line,
        supplier=st.sampled_from(SUPPLIERS),
        description=st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join),
        amount=st.sampled_from([None, Decimal(0), Decimal("19.99"), Decimal("-10.00"), Decimal(20)]),
        area=st.sampled_from(["", "Nord", "nord", "Werk Süd"]),
        account=st.sampled_from(["0480", "4930", "5912", "Misc. costs"]),
        article=st.sampled_from(["", "A-1", "A-2"]),
        account_hint=st.sampled_from(["", "4930"]),
    ),
    min_size=8,
    max_size=40,
)


def varied_history(many=150):
    """A table in which suppliers, areas, words, amounts and articles all say something about the account."""
    rng = random.Random(7)
    rows = []
    for n in range(many):
        supplier = rng.choice(SUPPLIERS[:4])
        words = rng.sample(WORDS[:9], rng.randint(1, 3))
        account = "4930" if "Toner" in words else rng.choice(["5912", "5912", "0480", "4800"])
        area, amount = rng.choice(["Nord", "Werk Süd"]), rng.choice(["12.50", "-15.00", "480.00"])
        day = f"2024-{n // 28 + 1:02}-{n % 28 + 1:02}"
        rows.append(f"R{n};{day};{area};{supplier};{' '.join(words)};{amount};{account};A-{n % 3};19;2")
    return table(f"{COLUMNS};article;vat_rate;quantity", *rows)


def chimney_sweep(books):
    """The paper's example: nine of ten maintenance jobs went to 5912, and a new sweep's invoice is open."""
    add(books, table(CHART, "5912;Misc. Service;Chimney sweeps and dust measurement", "4930;Office;"))
    sweeps = [
        f"{45555 + n};2024-01-{n + 1:02};9874;Clean Chimney;Maintenance Service Stand. TI;80.00;5912"
        for n in range(9)
    ]
    others = [f"{n};2024-02-{n + 1:02};1000;Paper Example Ltd;Copy paper;20.00;4930" for n in range(12)]
    printer = "777;2024-02-20;1000;Paper Example Ltd;Printer maintenance;50.00;4930"
    add(books, table(COLUMNS, *sweeps, *others, printer))
    new = "193224;2024-03-01;7467;Chimney Sweep Mrs. Happy;Maintenance service baker str 4;95.00"
    add(books, table(COLUMNS.removesuffix(";account"), new))
    return books.suggestions.open_lines()[0]


def changed_practice(books):
    """A supplier's ladders went to the office account at first, and to tools on the last five invoices."""
    add(books, table(CHART, "4985;Tools;Small tools", "4930;Office;"))
    rows = [("ladder" if n == 0 else "paper", "4930") for n in range(115)] + [("ladder", "4985")] * 5
    dated = (
        f"R{n};2024-{n // 28 + 1:02}-{n % 28 + 1:02};;Mart;{text};9.00;{to}"
        for n, (text, to) in enumerate(rows)
    )
    add(books, table(COLUMNS, *dated))

"""An entry that is written for DATEV and read back is the same entry."""

import datetime
from collections import Counter
from dataclasses import replace
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st
from samples.exports import cells
from samples.tables import good

from kontier.books.exporting.datev_rows import DatevRows
from kontier.charts.client import ClientChart
from kontier.domain.coding import Part
from kontier.domain.documents import Document, Handling
from kontier.domain.entries import RowRole
from kontier.domain.invoice_details import LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.money import cents
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment
from kontier.formats.datev.writing import write_bookings
from kontier.posting.entry import post

CREDITOR = "70001"
DAY = datetime.date(2025, 3, 14)
PLAIN_ACCOUNTS = {"03": ["4930", "4650", "0420"], "04": ["6815", "6640", "0650"]}
RATES = {"EUR": None, "USD": Decimal("1.0853"), "GBP": Decimal("0.8571234567"), "JPY": Decimal("161.37")}

# The supplier's VAT number, the printed category, the treatment, and automatic accounts of both charts.
PURCHASES = [
    ("DE100000008", "S", TaxTreatment(TaxKind.DOMESTIC, Decimal(19)), ("3400", "5400")),
    ("DE100000008", "S", TaxTreatment(TaxKind.DOMESTIC, Decimal(7)), ("3300", "5300")),
    ("DE100000008", "E", TaxTreatment(TaxKind.EXEMPT), ("3400", "5400")),
    (
        "DE100000008",
        "AE",
        TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(19), case=ReverseChargeCase.CONSTRUCTION),
        ("3120", "5920"),
    ),
    (
        "IE1234567T",
        "AE",
        TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(19), case=ReverseChargeCase.EU_SERVICE),
        ("3123", "5923"),
    ),
    ("IE1234567T", "K", TaxTreatment(TaxKind.EU_ACQUISITION, Decimal(19)), ("3425", "5425")),
]


@st.composite
def parts(draw, chart, treatment, automatic):
    account = draw(st.sampled_from([*PLAIN_ACCOUNTS[chart], automatic[chart == "04"]]))
    share = "1" if account in automatic else draw(st.sampled_from(["1", "0", "0.4"]))
    centre, second_centre = (draw(st.sampled_from(["", "10", "Halle 2"])) for _ in range(2))
    treatment = replace(treatment, deductible=Decimal(share))
    return Part(account, cost_centre=centre, second_cost_centre=second_centre, treatment=treatment)


@st.composite
def documents(draw):
    chart, vat_id = draw(st.sampled_from(["03", "04"])), draw(st.sampled_from(["DE100000008", "IE1234567T"]))
    sign, currency = draw(st.sampled_from([1, -1])), draw(st.sampled_from(list(RATES)))
    purchases = st.sampled_from([purchase for purchase in PURCHASES if purchase[0] == vat_id])
    lines, codings = [], []
    for _, category, treatment, automatic in draw(st.lists(purchases, min_size=1, max_size=4)):
        amount = sign * Decimal(draw(st.integers(-5_000, 5_000_000))).scaleb(-2)
        lines.append(
            InvoiceLine("Ware", amount, vat_rate=treatment.charged_rate, details=LineDetails(category))
        )
        *shares, rest = draw(st.lists(parts(chart, treatment, automatic), min_size=1, max_size=3))
        codings.append((*(replace(part, percent=Decimal(30)) for part in shares), rest))
    supplier = Party("Muster", vat_id, creditor=CREDITOR)
    invoice = Invoice("R-1", DAY, supplier, tuple(lines), currency, credit_note=sign < 0)
    line_ids = tuple(range(1, len(lines) + 1))
    return chart, Document(
        1, invoice, line_ids, tuple(codings), handling=Handling(exchange_rate=RATES[currency])
    )


def in_ledger(treatment):
    """What a ledger keeps of a treatment: nothing, where no VAT is deducted or owed."""
    if not (treatment and (treatment.is_self_assessed or (treatment.rate and treatment.deductible != 0))):
        return None
    return treatment.kind, treatment.rate, treatment.deductible != 0, treatment.case


def read_back(file, chart):
    """The costs by account, treatment and cost centres, and what is owed to the creditor."""
    costs, payable, rows = Counter(), 0, cells(file)
    for posting in (posting for entry in good(file.content).entries for posting in entry.postings):
        if posting.account == CREDITOR:
            payable += posting.amount
            continue
        treatment = chart.traits(posting.account, DAY).automatic
        if posting.tax_key:
            treatment = chart.treatment_of(posting.tax_key, DAY, posting.tax_case)
        if treatment and treatment.kind is TaxKind.REVERSE_CHARGE:
            treatment = replace(treatment, case=chart.treatment_of("94", DAY, posting.tax_case).case)
        second_centre = rows[posting.row - 1][37]
        costs[posting.account, in_ledger(treatment), posting.cost_centre, second_centre] += posting.amount
    return costs, payable


@given(documents())
def test_an_entry_written_for_datev_reads_back_the_same(drawn):
    number, document = drawn
    ledger = LedgerSettings(1001, 42, datetime.date(2025, 1, 1), chart=number)
    client = ClientProfile(country="DE", currency="EUR", chart=f"SKR{number}", ledger=ledger)
    chart = ClientChart(client)
    entry = post(document, client, chart)
    assert not entry.flags
    stored = StoredInvoice(1, InvoiceSource.DOCUMENT, 1, document.invoice, (), 1, "", False)
    rows = DatevRows(ledger, chart).rows(stored, entry)
    expected = Counter()
    for row in (row for row in entry.rows if row.role is RowRole.COST):
        expected[row.account, in_ledger(row.treatment), row.cost_centre, row.second_cost_centre] += row.amount
    for file in write_bookings(rows, ledger, "Test", datetime.datetime(2025, 4, 1)):
        assert read_back(file, chart) == (
            expected,
            sum(row.amount for row in entry.rows if row.role is RowRole.PAYABLE),
        )
        for row in (row for row in cells(file)[2:] if row[3]):
            foreign, rate, base = (Decimal(row[index].replace(",", ".")) for index in (0, 3, 4))
            assert abs(cents(foreign / rate) - base) <= (
                0 if base < 5000 else base / 1_000_000 + Decimal("0.01")
            )
    assert bool(rows) == bool(entry.rows)

"""Each of the demo's awkward cases posts what an accountant would, and its ordinary invoices pass."""

from collections import Counter
from decimal import Decimal
from importlib.resources import files

import pytest
from stdnum import iban
from stdnum.eu import vat

from kontier import Books
from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.demo.build import make
from kontier.demo.company import load_company
from kontier.demo.scenario import build_scenario, example_invoices
from kontier.domain.coding import Part

SCENARIO = build_scenario(load_company())
AS_SUGGESTED = ("ZOLL-4", "BEW-17", "LIZ-18", "NB-19")


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    """The demo's books, with every open line on the account that is right for it."""
    folder = tmp_path_factory.mktemp("awkward")
    make(folder)
    planted = {
        (invoice.supplier.name, invoice.number): invoice for invoice in SCENARIO.inbox + SCENARIO.awkward
    }
    with Books(folder / "books.kontier") as books:
        lines = [line for line in books.suggestions.open_lines() if (line.supplier, line.invoice) in planted]
        advice = books.review.advice([line.id for line in lines])
        for line in lines:
            account = planted[line.supplier, line.invoice].lines[line.position - 1].account
            books.review.decide(
                line.id, None if line.invoice in AS_SUGGESTED else account, advice=advice[line.id]
            )
        yield books


@pytest.fixture(scope="module")
def documents(decided):
    return {document.stored.invoice.number: document for document in decided.entries.list().items}


def sums(document):
    """An entry's amounts by account, with the creditor's as `payable`."""
    totals = Counter()
    for row in document.entry.rows:
        totals["payable" if row.role == "payable" else row.account] += row.amount
    return {account: f"{amount:.2f}".removesuffix(".00") for account, amount in totals.items()}


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("BAU-1", {"3120": "5000", "1577": "950", "1787": "-950", "payable": "-5000"}),
        ("NL-2", {"4602": "800", "1577": "152", "1787": "-152", "payable": "-800"}),
        ("FR-3", {"3021": "1500", "1574": "285", "1774": "-285", "payable": "-1500"}),
        ("ZOLL-4", {"3800": "180", "3850": "64", "1588": "418", "1576": "34.20", "payable": "-696.20"}),
        ("AT-5", {"4666": "220", "payable": "-220"}),
        ("ANZ-7", {"1518": "3000", "1576": "570", "payable": "-3570"}),
        ("SR-8", {"0210": "10000", "1518": "-3000", "1576": "1330", "payable": "-8330"}),
        ("GS-12", {"4710": "-100", "1576": "-19", "payable": "119"}),
        ("BEW-17", {"4650": "140", "4654": "60", "1576": "38", "payable": "-238"}),
        ("LIZ-18", {"4964": "200", "0980": "2200", "1576": "456", "payable": "-2856"}),
        ("NB-19", {"0410": "1290", "1576": "245.10", "payable": "-1535.10"}),
        ("BON-20", {"4980": "20", "1576": "3.80", "1730": "-23.80"}),
    ],
)
def test_a_case_is_ready_with_its_entry(documents, number, expected):
    document = documents[number]
    assert (document.state, document.entry.flags, sums(document)) == ("ready", (), expected)


@pytest.mark.parametrize(
    ("number", "codes"),
    [
        ("US-6", ["treatment_open", "exchange_rate_missing"]),
        ("DR-9", ["corrected"]),
        ("DR-10", ["correction"]),
        ("PF-13", ["pro_forma"]),
        ("AR-14", ["own_sale"]),
        ("PP-15", ["other_recipient"]),
        ("ST-16", ["changed_iban"]),
    ],
)
def test_a_case_is_held_although_its_account_is_chosen(documents, number, codes):
    document = documents[number]
    assert (document.state, [flag.code for flag in document.entry.flags]) == ("held", codes)


def test_dollars_are_posted_once_rate_and_treatment_are_given(decided, documents):
    stored = documents["US-6"].stored
    decided.review.decide(stored.lines[0].line.id, changes=Part(treatment=parse_treatment("reverse-charge")))
    document = decided.entries.set_exchange_rate(stored.id, Decimal("1.25"))
    assert document.state == "ready"
    assert sums(document) == {"4964": "960", "1577": "182.40", "1787": "-182.40", "payable": "-960"}


def test_a_correction_replaces_its_invoice(decided, documents):
    correction = decided.entries.settle(documents["DR-10"].stored.id, "correction", "replaces")
    assert sums(correction) == {"4603": "450", "1576": "85.50", "payable": "-535.50"}
    assert decided.entries.get(documents["DR-9"].stored.id).state == "excluded"


def test_a_resend_is_merged_and_a_copy_under_another_date_is_held(decided, documents):
    assert len(decided.entries.by_number("NB-19")) == 1
    assert [one.reason for one in decided.matches.records(documents["NB-19"].stored.id)] == [
        "leading",
        "proved",
    ]
    pair = decided.entries.by_number("WZ-21")
    assert [[flag.code for flag in document.entry.flags] for document in pair] == [["possible_duplicate"]] * 2


def test_the_laptop_is_no_low_value_asset(decided, documents):
    preview = decided.review.preview(documents["NB-19"].stored.lines[0].line.id, "0480")
    assert [flag.code for flag in preview.document.entry.flags] == ["above_low_value"]


def test_ordinary_invoices_are_ready_without_a_flag(decided):
    ordinary = {(invoice.supplier.name, invoice.number) for invoice in SCENARIO.inbox}
    states = Counter(
        document.state
        for document in decided.entries.list().items
        if (document.stored.invoice.supplier.name, document.stored.invoice.number) in ordinary
    )
    assert states.total() == len(ordinary) - 1  # one came on paper
    assert states["ready"] + states["exported"] >= 0.97 * states.total(), states


def test_the_client_is_the_company(decided):
    assert decided.client.profile().name == "Musterwerk GmbH"


def test_invented_numbers_have_valid_check_digits():
    invoices = [*SCENARIO.inbox, *SCENARIO.awkward, *example_invoices(load_company()).values()]
    parties = {party for invoice in invoices for party in (invoice.supplier, invoice.recipient)}
    assert all(vat.is_valid(party.vat_id) for party in parties if party.vat_id)
    assert all(iban.is_valid(party.iban) for party in parties if party.iban)


def test_the_readme_lists_every_case():
    readme = (files("kontier.demo") / "data" / "README.txt").read_text("utf-8")
    assert [invoice.number for invoice in SCENARIO.awkward if invoice.number not in readme] == []

"""Splits that are learned from an Italian journal, whose VAT stands in rows of its own."""

from decimal import Decimal

import pytest
from samples.client import prima_nota
from samples.documents import by_account
from samples.einvoices import fattura
from samples.ledger import add, history

from kontier.domain.files import Source
from kontier.domain.profile_findings import ProfileCorrections

FUEL, HOSPITALITY, LOST_VAT, VAT, PAYABLE = "68.20", "68.50", "68.99", "18.01", "40.01"
SUPPLIER = "Carburanti Fittizi"


def journal(**debits):
    """Six purchases of different sizes in this ratio, beside others that deduct all their VAT."""
    debits = {name.replace("_", " "): Decimal(amount) for name, amount in debits.items()}
    usual = [
        {name: 100 * times, "IVA a credito": 22 * times}
        for name in ("Cancelleria", "Pulizie")
        for times in (1, 2, 3)
    ]
    own = [{name: times * amount for name, amount in debits.items()} for times in range(1, 7)]
    return [prima_nota(*own), prima_nota(*usual, supplier="Cartoleria Fittizia")]


def suggested(books, files):
    """The suggestions for the supplier's next invoice, of 1,000 at 22%, and its entry once accepted."""
    add(books, *files)
    books.client.correct(ProfileCorrections(country="IT"))
    content = fattura(
        lines=[("Gasolio", "1000.00")], supplier=SUPPLIER, vat_number="00743110157", date="2025-06-02"
    )
    add(books, Source("nuova.xml", content))
    (advice,) = books.suggestions.for_open_lines()
    books.review.decide(advice.line_id)
    (document,) = books.entries.by_number("1")
    return advice.suggestions, document.entry


def test_undeducted_vat_on_its_own_account_is_no_part_of_the_net(books):
    files = journal(Carburanti="100", IVA_indetraibile="13.20", IVA_a_credito="8.80")
    suggestions, entry = suggested(books, files)
    assert (suggestions[0].account, suggestions[0].coding) == (FUEL, ())
    assert LOST_VAT not in [suggestion.account for suggestion in suggestions]
    assert (by_account(entry), entry.flags) == ({FUEL: "1132.00", VAT: "88.00", PAYABLE: "-1220.00"}, ())


def test_nor_is_it_in_a_history_table(books):
    rows = (
        f"F{times};2025-0{times}-03;{SUPPLIER};Gasolio;{times * Decimal(amount)};{account}"
        for times in range(1, 6)
        for account, amount in (("Carburanti", "100.00"), ("IVA indetraibile", "13.20"))
    )
    suggestions, _ = suggested(books, [history(*rows)])
    assert [(suggestion.account, suggestion.coding) for suggestion in suggestions] == [("Carburanti", ())]


@pytest.mark.parametrize(
    ("debits", "cost", "deducted"),
    [
        ({"Rappresentanza": "20.00", "IVA_a_credito": "22.00"}, "200.00", "220.00"),
        ({"Rappresentanza": "24.40", "IVA_a_credito": "17.60"}, "244.00", "176.00"),
        ({"Rappresentanza": "22.64", "IVA_a_credito": "19.36"}, "226.40", "193.60"),
    ],
)
def test_parts_that_deduct_differently_are_weighed_by_their_net(books, debits, cost, deducted):
    suggestions, entry = suggested(books, journal(Carburanti="80", **debits))
    assert [(part.account, part.percent) for part in suggestions[0].coding] == [(FUEL, 80), (HOSPITALITY, 20)]
    assert by_account(entry) == {FUEL: "800.00", HOSPITALITY: cost, VAT: deducted, PAYABLE: "-1220.00"}


def test_a_split_beside_undeducted_vat_keeps_its_ratio_and_deducts_as_much(books):
    files = journal(Carburanti="80", Rappresentanza="20", IVA_indetraibile="4.40", IVA_a_credito="17.60")
    suggestions, entry = suggested(books, files)
    assert [(part.account, part.percent) for part in suggestions[0].coding] == [(FUEL, 80), (HOSPITALITY, 20)]
    assert by_account(entry)[VAT] == "176.00"

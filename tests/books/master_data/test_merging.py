import pytest
from samples.einvoices import ubl
from samples.ledger import add, everything, history, open_invoices, table, totals

from kontier.domain.files import Source
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.store import references

UNRECORDED = ("kontier_state", "trail", "counters")


def owners(books):
    return {stored.line.invoice: stored.line.supplier for stored in books.lines.find(limit=None).items}


@pytest.fixture
def two(books):
    add(books, table("creditor;supplier", "70001;Alfa Bau", "70002;Gamma"))
    add(books, history("1;2025-01-10;Alfa Bau;Zement;50.00;4930", "2;2025-02-10;Beta Dach;Ziegel;5.10;4920"))
    add(books, Source("a.xml", ubl(number="3", supplier="Beta Dach GmbH", vat_id="DE000000002")))
    books.expert.add(ExpertRule("4930", supplier="Alfa Bau"))
    books.expert.add(ExpertRule("4920", supplier="Beta Dach"))
    return books


def test_a_merge_says_what_it_affects_and_is_undone_exactly(two):
    before = everything(two, UNRECORDED)
    (preview,) = map(str, two.suppliers.preview_merge("Alfa Bau", ["Beta Dach"]))
    assert preview.startswith("“Beta Dach” with 2 invoices becomes a spelling of “Alfa Bau”.")
    assert "Rule 1 (Alfa Bau → 4930) then contradicts rule 2 (Alfa Bau → 4920)" in preview
    assert everything(two, UNRECORDED) == before
    assert two.suppliers.merge("Alfa Bau", ["Beta Dach", "Gamma"], user="ada").party.vat_id == "DE000000002"
    entry = two.review.trail().items[0]
    assert (entry.action, entry.user) == ("merge", "ada")
    assert entry.text.endswith("Its invoices then go to creditor 70001 instead of 70002.")
    two.review.undo(entry.step)
    assert everything(two, UNRECORDED) == before
    with pytest.raises(NotFoundError, match="No merge"):
        two.suppliers.unmerge("Beta Dach")


def test_later_documents_go_back_by_what_they_print(two):
    two.suppliers.merge("Alfa Bau", ["Beta Dach"])
    add(two, Source("b.xml", ubl(number="4", supplier="Beta Bedachung", vat_id="DE000000002")))
    add(two, open_invoices("5;2025-04-01;Alfa Bau;Sand;7.00"))
    two.suppliers.unmerge("beta dach")
    assert owners(two) == {
        "1": "Alfa Bau",
        "2": "Beta Dach",
        "3": "Beta Dach",
        "4": "Beta Dach",
        "5": "Alfa Bau",
    }
    assert two.suppliers.get("Beta Bedachung").party.name == "Beta Dach"
    assert two.suppliers.get("Alfa Bau").party.vat_id == ""


def test_an_invoice_that_a_merge_linked_to_the_journal_waits_again(books):
    add(books, open_invoices("7;2025-01-10;Beta Dach;Ziegel;50.00"))
    add(books, totals("R9;2025-01-10;Alfa Bau;4930;50.00"), role="journal")
    add(books, open_invoices("R9;2025-01-10;Beta Dach;Ziegel;50.00", name="more.csv"))
    before = books.lines.counts(), books.suppliers.list().items
    books.suppliers.merge("Alfa Bau", ["Beta Dach"])
    assert books.lines.counts() != before[0]
    books.suppliers.unmerge("Alfa Bau")
    assert (books.lines.counts(), books.suppliers.list().items) == before


def test_a_later_merge_is_named_where_it_is_in_the_way(two):
    two.suppliers.merge("Alfa Bau", ["Beta Dach"])
    two.suppliers.merge("Gamma", ["Alfa Bau"])
    with pytest.raises(ConflictError, match=f"Undo step {two.review.trail().items[0].step} first"):
        two.suppliers.unmerge("Beta Dach")
    two.suppliers.unmerge("Alfa Bau")
    two.suppliers.unmerge("Beta Dach")
    assert two.suppliers.list().total == 3


def test_every_table_with_a_supplier_can_give_its_rows_back():
    assert [key.table.name for key in references.supplier_keys() if "id" not in key.table.c] == ["aliases"]

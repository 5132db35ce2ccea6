import pytest
from samples import datev
from samples.databases import books, location, postgres_clients  # noqa: F401

from kontier.books.master_data.creditor_candidates import is_collective
from kontier.domain.invoices import Party
from kontier.domain.problems import ConflictError


@pytest.mark.parametrize(
    "name",
    ["Diverse", "Diverse Lieferanten A-K", "Div. Kreditoren", "Sammelkreditor", "CpD", "Fornitori vari"],
)
def test_a_collective_creditor_is_told_by_its_name(name):
    assert is_collective(Party(name))


@pytest.mark.parametrize("name", ["Diverse Medien GmbH", "Varia", "Lieferando", "Lieferanten", "A 1"])
def test_a_company_is_no_collective_creditor(name):
    assert not is_collective(Party(name))


def test_another_suppliers_number_is_refused_unless_it_is_collective(books):  # noqa: F811
    books.imports.add(datev.creditors((70001, "Funk AG"), (70002, "Imkerei Neu"), (79999, "Diverse")))
    with pytest.raises(ConflictError, match='Creditor 70001 belongs to "Funk AG"'):
        books.suppliers.set_creditor("Imkerei Neu", "70001")
    assert books.suppliers.set_creditor("Funk AG", " 70001").party.creditor == "70001"
    assert books.suppliers.set_creditor("Imkerei Neu", "79999").party.creditor == "79999"

from decimal import Decimal

import pytest
from samples.einvoices import ubl
from samples.ledger import add, history, table, taught

from kontier.domain.files import Source
from kontier.domain.invoices import Party
from kontier.domain.problems import ConflictError, InputError, NotFoundError


def test_an_e_invoice_is_tied_to_the_creditor_in_the_history(books):
    add(books, table("supplier;creditor;account", "Büro Beispiel;70001;4930"))
    add(books, Source("a.xml", ubl([("Toner", "5.00")], supplier="Büro Beispiel GmbH")))
    stored = books.lines.get(2)
    assert (stored.line.supplier, stored.creditor) == ("Büro Beispiel", "70001")


@pytest.mark.parametrize("with_invoice", [False, True])
def test_a_bare_creditor_number_gets_its_name_from_the_creditors(books, with_invoice):
    add(books, table("creditor;description;account", "70001;Toner;4930"))
    if with_invoice:
        add(books, Source("a.xml", ubl(supplier="Büro Beispiel GmbH")))
    add(books, table("creditor;supplier;vat_id", "70001;Büro Beispiel GmbH;DE000000001"))
    assert taught(books)[0].supplier == "Büro Beispiel GmbH"
    assert books.suppliers.list().total == 1


@pytest.fixture
def spelled(books):
    add(
        books,
        history(
            "1;2025-01-10;Büro Beispiel GmbH;Toner;50.00;4930",
            "2;2025-02-10;Büro Beispiel;Papier;5.10;4930",
            "3;2025-03-10;Büro Beispiel;Stuhl;99.00;0420",
            "4;2025-03-10;Beispiel 100% Öl;Öl;1.00;4530",
        ),
    )
    return books


def test_merged_spellings_stay_one_supplier(spelled):
    (group,) = spelled.suppliers.lookalikes()
    merged = spelled.suppliers.merge(group[0].id, ["büro beispiel"])
    assert (merged.party.name, merged.spellings, merged.invoices) == (
        "Büro Beispiel GmbH",
        ("Büro Beispiel",),
        3,
    )
    assert add(spelled, history("2;2025-02-10;Büro Beispiel;Papier;5.10;4930")).outcome == "duplicate"
    uses = spelled.suppliers.history("Büro Beispiel")
    assert [(use.account, use.lines, use.amount) for use in uses] == [
        ("4930", 2, Decimal("55.10")),
        ("0420", 1, Decimal("99.00")),
    ]


def test_completion_puts_beginnings_first_and_takes_text_as_text(spelled):
    assert spelled.suppliers.complete("beisp")[0].name == "Beispiel 100% Öl"
    assert [party.name for party in spelled.suppliers.complete("öL %")] == ["Beispiel 100% Öl"]
    assert spelled.suppliers.complete("_") == []


def test_a_renamed_supplier_is_still_found_by_its_old_name(spelled):
    spelled.suppliers.rename("Beispiel 100% Öl", "Tank Fiktiv")
    assert spelled.suppliers.set_creditor("Beispiel 100% Öl", "70009").party == Party(
        "Tank Fiktiv", creditor="70009"
    )


def test_refusals(spelled):
    with pytest.raises(NotFoundError, match='There is no supplier "Niemand"'):
        spelled.suppliers.history("Niemand")
    with pytest.raises(InputError, match="Merging needs different suppliers"):
        spelled.suppliers.merge("Büro Beispiel", ["BÜRO BEISPIEL"])
    with pytest.raises(ConflictError, match="If they are the same, merge them"):
        spelled.suppliers.rename("Büro Beispiel", "Büro Beispiel GmbH")

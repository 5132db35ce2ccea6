"""Suggestions for what a carrier has paid at customs."""

from decimal import Decimal

import pytest
from samples import datev
from samples.client import monthly
from samples.ledger import add

from kontier import Line
from kontier.domain.profile_findings import ProfileCorrections

NAMES = {"1433": "Entstandene EUSt", "5840": "Zölle und Einfuhrabgaben"}


@pytest.fixture
def importer(books):
    add(books, datev.bookings(*monthly("5800", "9"), chart="04"))
    for number, name in NAMES.items():
        books.accounts.add(number, name)
    return books


def first_for(books, text, rate=0):
    line = Line("Spedition Fiktiv", text, Decimal(100), vat_rate=Decimal(rate))
    first = books.suggestions.for_lines([line])[0].suggestions[0]
    return first.account if first.evidence and first.evidence[0].kind == "customs" else None


@pytest.mark.parametrize(
    ("text", "account"),
    [
        ("Verauslagte EUSt lt. Bescheid", "1433"),
        ("Einfuhr-Umsatzsteuer", "1433"),
        ("Import VAT paid on your behalf", "1433"),
        ("Zoll, verauslagt", "5840"),
        ("Drittlandszoll 4,2 %", "5840"),
        ("Customs duty", "5840"),
        ("Zoll und EUSt", None),
        ("EUSt und Zoll", None),
        ("Vorlageprovision auf EUSt", None),
        ("Zollabfertigung", None),
        ("Monitor 24 Zoll", None),
        ("Heavy duty rack", None),
    ],
)
def test_an_untaxed_line_gets_the_account_that_it_names(importer, text, account):
    assert first_for(importer, text) == account


def test_import_vat_is_a_cost_where_it_bears_vat_or_cannot_be_deducted(importer):
    assert first_for(importer, "Einfuhrumsatzsteuer", rate=19) is None
    importer.client.correct(ProfileCorrections(deductible=Decimal(0)))
    assert first_for(importer, "Einfuhrumsatzsteuer") is None

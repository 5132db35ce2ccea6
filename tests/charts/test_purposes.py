"""The accounts that an entry's other rows go to, and accounts that are no costs."""

from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import GERMAN, by_account, document, entry_of, line

from kontier.charts.names import kind_by_name
from kontier.domain.charts import AccountKind
from kontier.domain.coding import Part
from kontier.domain.tax import TaxKind, TaxTreatment

FRENCH = replace(GERMAN, country="FR", chart="PCG", ledger=None)


def test_french_vat_on_fixed_assets_has_its_own_account():
    subject = document(line(2000, "218300", 20), line(100, "606400", 20), country="FR")
    sums = by_account(entry_of(subject, FRENCH))
    assert (sums["44562"], sums["44566"]) == ("400.00", "20.00")


def test_other_charts_have_one_account_for_input_vat():
    assert by_account(entry_of(document(line(2000, "0420"))))["1576"] == "380.00"


def test_a_french_reverse_charge_is_no_vat_on_sales():
    part = Part("604000", treatment=TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(20)))
    assert (
        by_account(entry_of(document(line(1000, part, 0, "AE"), country="FR"), FRENCH))["4452"] == "-200.00"
    )


@pytest.mark.parametrize(("chart", "account"), [("SKR03", "4635"), ("SKR04", "6620")])
def test_gifts_that_are_no_expense_for_tax_deduct_no_vat(chart, account):
    entry = entry_of(document(line(100, account)), replace(GERMAN, chart=chart))
    assert by_account(entry) == {account: "119.00", "70001": "-119.00"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Credito Fittizio c/c", AccountKind.BANK),
        ("Oneri su c/c", None),
        ("Risconti passivi", AccountKind.OTHER),
        ("Ratei attivi", AccountKind.OTHER),
        ("Erhaltene Anzahlungen", AccountKind.OTHER),
        ("Fatture da ricevere", AccountKind.OTHER),
        ("Anticipi da clienti", AccountKind.OTHER),
        ("Enasarco c/contributi", AccountKind.OTHER),
        ("Contributi Enasarco", None),
    ],
)
def test_balance_sheet_accounts_are_no_costs(name, kind):
    assert kind_by_name(name) is kind

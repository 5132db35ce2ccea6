import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from kontier.charts import tax_keys
from kontier.charts.client import ClientChart
from kontier.domain.accounts import Account
from kontier.domain.charts import AccountPurpose, LegalLimits
from kontier.domain.journal import LedgerSettings
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

DAY, LATE_2020 = datetime.date(2025, 3, 14), datetime.date(2020, 9, 1)
SKR03, SKR04 = (ClientChart(ClientProfile(chart=name)) for name in ("SKR03", "SKR04"))


def taxed(kind, rate=0, deductible=1, case=None):
    return TaxTreatment(TaxKind(kind), Decimal(rate), Decimal(deductible), case and ReverseChargeCase(case))


def chart_of(names, **profile):
    accounts = {number: Account(number, name) for number, name in names.items()}
    return ClientChart(ClientProfile(**profile), accounts)


DOMESTIC = taxed("domestic", 19)
BUILDER = taxed("reverse charge", 19, case="construction")
EU_SERVICE = taxed("reverse charge", 19, case="service from the EU")


@pytest.mark.parametrize(
    ("treatment", "skr03", "skr04", "key"),
    [
        (DOMESTIC, "4930", "6815", "9"),
        (taxed("domestic", 7), "4930", "6815", "8"),
        (taxed("domestic", 20), "4930", "6815", None),
        (taxed("domestic", 19, 0), "4930", "6815", ""),
        (taxed("foreign VAT", 20, 0), "4930", "6815", ""),
        (taxed("EU acquisition", 19), "4930", "6815", "19"),
        (taxed("EU acquisition", 19, 0), "4930", "6815", "13"),
        (BUILDER, "4930", "6815", "94"),
        (replace(BUILDER, deductible=Decimal(0)), "4930", "6815", "95"),
        (taxed("reverse charge", 19, case="gold"), "4930", "6815", None),
        (DOMESTIC, "3400", "5400", ""),
        (taxed("domestic", 7), "3400", "5400", None),
        (BUILDER, "3400", "5400", None),
        (taxed("exempt", 0, 0), "3400", "5400", "40"),
        (taxed("domestic", 19, 0), "3400", "5400", "40"),
        (BUILDER, "3120", "5920", ""),
        (EU_SERVICE, "3120", "5920", None),
        (EU_SERVICE, "3143", "5943", None),
        (replace(EU_SERVICE, deductible=Decimal(0)), "3143", "5943", ""),
        (EU_SERVICE, "3151", "5951", ""),
        (DOMESTIC, "1590", "1370", None),
        (DOMESTIC, "3109", "5909", None),
        (taxed("domestic", 19, 0), "3349", "5349", ""),
        (DOMESTIC, "8400", "4400", None),
        (taxed("exempt", 0, 0), "8400", "4400", "40"),
    ],
)
def test_the_key_makes_datev_tax_as_the_invoice_demands(treatment, skr03, skr04, key):
    assert (SKR03.key_for(treatment, skr03, DAY), SKR04.key_for(treatment, skr04, DAY)) == (key, key)


@seed(11)
@given(
    st.builds(
        taxed,
        st.sampled_from(["domestic", "reverse charge", "EU acquisition"]),
        st.sampled_from([5, 7, 16, 19]),
        st.sampled_from([0, 1]),
    ),
    st.sampled_from(["0480", "1518", "3123", "3300", "3400", "3425", "3435", "4930"]),
    st.dates(datetime.date(2020, 1, 1), datetime.date(2021, 6, 30)),
)
def test_a_written_key_reads_back_as_the_same_tax(treatment, account, day):
    key = SKR03.key_for(treatment, account, day)
    if key is not None:
        read = SKR03.treatment_of(key, day) if key else SKR03.traits(account, day).automatic
        if treatment.is_self_assessed or treatment.deductible:
            assert tax_keys.books_as(read, treatment)
        else:
            assert read is None or not read.is_declared


def test_keys_and_accounts_follow_the_rates_of_late_2020():
    lowered = taxed("domestic", 16)
    keys = [SKR03.key_for(lowered, account, LATE_2020) for account in ("4930", "3400", "1517", "1518")]
    assert keys == ["9", "", "", None]
    assert SKR03.key_for(lowered, "4930", DAY) == "7"


def test_a_key_is_read_with_its_case():
    assert SKR03.treatment_of("94", DAY, "4") == replace(BUILDER, deductible=None)
    assert SKR03.treatment_of("6506", DAY) == replace(EU_SERVICE, deductible=0)
    assert [SKR03.treatment_of(key, DAY) for key in ("3", "777")] == [None, None]
    assert (tax_keys.is_sales_key("23"), tax_keys.case_number(EU_SERVICE.case)) == (True, "7")
    assert ClientChart(ClientProfile(chart="PCG")).treatment_of("9", DAY) is None


def test_longer_accounts_follow_their_first_four_digits():
    ledger = LedgerSettings(1001, 42, DAY, 6, "03")
    chart = ClientChart(ClientProfile(chart="SKR03", ledger=ledger))
    assert chart.key_for(DOMESTIC, "340010", DAY) == ""
    assert [chart.traits(number).kind for number in ("048000", "7000001")] == ["low-value asset", "creditor"]
    assert chart.account_for(AccountPurpose.INPUT_VAT, DOMESTIC) == "157600"


def test_another_datev_chart_has_keys_but_no_automatic_accounts():
    chart = chart_of({"3400": "Material"}, ledger=LedgerSettings(1001, 42, DAY, 4, "49"))
    assert (chart.key_for(DOMESTIC, "3400", DAY), chart.vat_rates(DAY)) == ("9", (19, 7))


@pytest.mark.parametrize(
    ("treatment", "skr03", "skr04"),
    [
        (DOMESTIC, ["1576", "1776"], ["1406", "3806"]),
        (BUILDER, ["1577", "1787"], ["1407", "3837"]),
        (taxed("EU acquisition", 7), ["1572", "1772"], ["1402", "3802"]),
    ],
)
def test_vat_accounts_depend_on_kind_and_rate(treatment, skr03, skr04):
    purposes = AccountPurpose.INPUT_VAT, AccountPurpose.OUTPUT_VAT
    for chart, expected in ((SKR03, skr03), (SKR04, skr04)):
        assert [chart.account_for(purpose, treatment) for purpose in purposes] == expected


def test_names_tell_the_accounts_for_each_purpose():
    names = {
        "A": "IVA a credito",
        "B": "IVA a debito",
        "C": "Erario c/ritenute subite",
        "D": "Erario c/ritenute",
        "E": "Debiti verso fornitori",
        "F": "Risconti attivi",
        "G": "Banca c/c",
        "H": "Cassa contanti",
        "I": "Carta di credito",
        "J": "IVA a debito reverse charge",
    }
    for standard in ("", "IT"):
        chart = chart_of(names, chart=standard)
        assert "".join(chart.account_for(purpose, DOMESTIC) for purpose in AccountPurpose) == "AABDEFHI"
        assert chart.account_for(AccountPurpose.OUTPUT_VAT, BUILDER) == "J"


def test_no_account_is_invented_for_books_that_number_otherwise():
    assert chart_of({"6010": "Consulenze"}, chart="IT").account_for(AccountPurpose.PREPAID) == ""
    assert chart_of({"68.05": "Consulenze"}, chart="IT").account_for(AccountPurpose.PREPAID) == "26.01"


def test_french_accounts_are_as_long_as_the_books_have_them():
    chart = chart_of({"606400": "Fournitures", "445660": ""}, chart="PCG")
    purposes = AccountPurpose.INPUT_VAT, AccountPurpose.PREPAID
    assert [chart.account_for(purpose, DOMESTIC) for purpose in purposes] == ["445660", "486000"]


def test_limits_are_dated_and_the_users_own_count_first():
    assert SKR03.limits(datetime.date(2017, 12, 31)) == LegalLimits(Decimal(410), Decimal(500), True)
    assert SKR03.limits(DAY) == LegalLimits(Decimal(800), Decimal(800), True)
    assert chart_of({}, country="IT").limits(DAY).low_value == Decimal("516.46")
    assert chart_of({}, country="SE", currency="SEK").limits(DAY) == LegalLimits(None, Decimal(5000))
    own = chart_of({}, chart="SKR03", accrual_limit=Decimal(0), accounts={AccountPurpose.CARD: "1361"})
    assert (own.limits(DAY).accrual, own.account_for(AccountPurpose.CARD)) == (0, "1361")

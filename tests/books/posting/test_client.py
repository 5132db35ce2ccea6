"""Correcting the profile, and the files that its numbers let in."""

import datetime
from decimal import Decimal

import pytest
from samples import datev
from samples.client import batch, invoice, monthly, of_client

from kontier.domain.charts import AccountPurpose
from kontier.domain.imports import FileOutcome
from kontier.domain.problems import InputError
from kontier.domain.profile_findings import ProfileCorrections


@pytest.fixture
def client(books):
    books.imports.add(batch(*monthly(4930, "9")))
    return books.client


def bases(report):
    return {finding.field: finding.basis.code for finding in report.findings}


def test_corrections_are_tidied_shown_and_reset(client):
    before = client.report()
    corrections = ProfileCorrections(
        vat_id="136 695 976", chart="skr 04", deductible=Decimal("0.6"), client=43, cash_account="1600"
    )
    report = client.correct(corrections)
    profile = report.profile
    assert (profile.vat_id, profile.chart, profile.deductible) == ("DE136695976", "SKR04", Decimal("0.6"))
    assert (profile.ledger.chart, profile.ledger.client) == ("04", 43)
    assert profile.accounts == {AccountPurpose.CASH: "1600"}
    assert (bases(report)["client"], bases(report)["country"]) == (
        "profile.set_by_you",
        "profile.from_vat_id",
    )
    assert client.reset(*corrections.given()) == before


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"name": " "}, "invalid_name"),
        ({"vat_id": "DE136695977"}, "invalid_vat_id"),
        ({"tax_code": "?"}, "invalid_tax_number"),
        ({"country": "Germany"}, "invalid_country"),
        ({"currency": "XYZ"}, "invalid_currency"),
        ({"chart": "SKR99"}, "invalid_chart"),
        ({"deductible": Decimal(40)}, "invalid_share"),
        ({"deductible": Decimal("NaN")}, "invalid_share"),
        ({"deductible": "half"}, "wrong_type"),
        ({"fiscal_year_start": datetime.date(2024, 2, 29)}, "invalid_year_start"),
        ({"accrual_limit": Decimal(-1)}, "invalid_limit"),
        ({"adviser": 7}, "out_of_range"),
        ({"card_account": "Visa"}, "no_such_account"),
    ],
)
def test_a_bad_value_changes_nothing(client, values, code):
    with pytest.raises(InputError) as refusal:
        client.correct(ProfileCorrections(service_dates=True, **values))
    assert refusal.value.problem.code == f"profile.{code}"
    assert not client.profile().service_dates


def test_datev_settings_can_be_made_from_nothing(books):
    books.imports.add(invoice("R-1"))
    with pytest.raises(InputError, match="together"):
        books.client.correct(ProfileCorrections(adviser=1001))
    ledger = books.client.correct(ProfileCorrections(adviser=1001, client=7, chart="SKR04")).profile.ledger
    assert (ledger.adviser, ledger.client, ledger.chart) == (1001, 7, "04")
    assert books.client.reset("client").profile.ledger is None


@pytest.mark.parametrize(
    "file",
    [
        batch(*monthly(4980, "9", creditor=70009), client=777),
        of_client(datev.creditors((70009, "Fremd AG")), 777),
        of_client(
            datev._file("EXTF.csv", datev.header("20;Konten;3", chart=""), "Konto;Name", "4980;Fremd"), 777
        ),
    ],
    ids=["bookings", "creditors", "accounts without a chart"],
)
def test_another_clients_file_is_refused_until_the_profile_is_corrected(books, client, file):
    before = client.profile(), books.accounts.list(), books.suppliers.list()
    (report,) = books.imports.add(file).files
    assert (report.outcome, report.problem.code) == (FileOutcome.UNREADABLE, "profile.other_clients_file")
    assert (client.profile(), books.accounts.list(), books.suppliers.list()) == before
    assert [past.files for past in books.imports.list().items] == [0, 1]
    client.correct(ProfileCorrections(client=777))
    assert books.imports.add(file).files[0].outcome is FileOutcome.IMPORTED
    assert client.reset("client").profile.ledger.client == 777


def test_other_years_load_and_only_a_later_one_moves_the_settings(books, client):
    for year, current in ((2024, 2025), (2026, 2026)):
        assert books.imports.add(batch(*monthly(4930, "9"), year=year)).files[0].added == 12
        assert client.profile().ledger.fiscal_year_start.year == current

from decimal import Decimal

import pytest
from samples.datev import bookings, row

from kontier.domain.charts import AccountKind
from kontier.domain.files import FileRole, Source
from kontier.domain.problems import InputError


def table(name, *rows):
    return Source(name, "\n".join(rows).encode())


def kinds(books):
    classified = books.accounts.classify(books.accounts.list())
    return {account.number: (account.effective_kind, account.kind_source.name) for account in classified}


def test_a_standard_chart_tells_kinds_by_number(books):
    books.imports.add([bookings(row("119", "H", 70001, 480, "9"), row("119", "S", 70001, 1200))])
    assert kinds(books) == {"0480": ("low-value asset", "CHART"), "1200": ("bank or cash", "CHART")}


def test_purchases_in_the_history_outweigh_a_name(books):
    books.imports.create_books()
    books.accounts.add("K1", "Bank")
    books.accounts.add("K2", "Bank und Tisch")
    assert kinds(books)["K2"] == ("bank or cash", "NAME")
    books.imports.add(
        [table("history.csv", "supplier;description;amount;account", "Holz AG;Gartenbank;90;K2")]
    )
    assert kinds(books) == {"K1": ("bank or cash", "NAME"), "K2": ("expense", "USE")}


def test_a_journal_tells_the_kinds_of_nameless_accounts(books):
    rows = [
        f"2025-0{month}-10;R{month};Holz AG;{leg}"
        for month in (1, 2, 3)
        for leg in ("K;100.00;", "V;22.00;", "P;;122.00")
    ]
    books.imports.add([table("journal.csv", "date;invoice;supplier;account;debit;credit", *rows)])
    assert kinds(books) == {"K": ("expense", "USE"), "V": ("VAT", "USE"), "P": ("creditor", "USE")}


def test_corrections_outlast_an_import_of_the_chart_and_can_be_taken_back(books):
    books.imports.create_books()
    books.accounts.add("K1", "Autos")
    books.accounts.set_kind("K1", AccountKind.ASSET)
    books.accounts.set_deductible("K1", Decimal("0.4"))
    books.imports.add([table("chart.csv", "account;account_name", "K1;Wagen")], role=FileRole.ACCOUNTS)
    account = books.accounts.get("K1")
    assert (account.name, account.kind, account.deductible) == ("Wagen", "fixed asset", Decimal("0.4"))
    books.accounts.set_kind("K1", None)
    assert kinds(books) == {"K1": ("expense", "DEFAULT")}
    for share in ("40", "-0.1", "NaN"):
        with pytest.raises(InputError, match="between 0 and 100"):
            books.accounts.set_deductible("K1", Decimal(share))

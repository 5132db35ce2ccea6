import csv

import pytest
from samples.einvoices import ubl

from kontier import Books, KontierError
from kontier.domain.files import Source

VALID, INVALID = "DE999000201", "DE999000202"


@pytest.fixture
def receive(tmp_path):
    """Imports an invoice of 100 net, and gives its line's id."""

    def add(number, vat_id=VALID, net="100.00", currency="EUR", **invoice):
        content = ubl([("Toner", net, "19")], number, vat_id=vat_id, **invoice).replace(
            b"EUR", currency.encode()
        )
        with Books(tmp_path / "books.kontier") as books:
            books.imports.add(
                Source("accounts.csv", b"account;account_name\n4930;Office\n4650;Meals\n1000;Kasse\n")
            )
            books.imports.add(Source("invoice.xml", content))
            return max(line.id for line in books.suggestions.open_lines())

    return add


def entry(run, *words):
    (shown,) = run("entries", *words, "--format", "jsonl")
    return shown


def amounts(shown):
    return [(row["role"], row["amount"]) for row in shown["rows"]]


def test_a_decided_invoice_is_listed_with_its_rows(run, receive):
    run("decide", receive("RE-1"), "4930", "--text", "Ink", "--second-cost-centre", "7")
    shown = entry(run)
    assert (shown["invoice"], shown["state"], shown["flags"]) == ("RE-1", "ready", [])
    assert amounts(shown) == [("cost", "100.00"), ("input_vat", "19.00"), ("payable", "-119.00")]
    assert [shown["rows"][0][name] for name in ("account", "text", "second_cost_centre")] == [
        "4930",
        "Ink",
        "7",
    ]
    assert "Cost centre 2" in run("entries", "show", "RE-1")
    rows = csv.DictReader(run("entries", "--format", "csv").splitlines())
    assert [row["amount"] for row in rows] == ["100.00", "19.00", "-119.00"]
    assert run("entries", "--state", "in ledger", "--format", "jsonl") == []


def test_deciding_names_the_command_that_settles_a_flag(run, receive):
    printed = run("decide", receive("RE-1", INVALID), "4930")
    assert "Invoice RE-1 is held:" in printed
    run(*printed.splitlines()[-1].split()[1:])
    assert entry(run)["state"] == "ready"
    assert "invalid_vat_id: confirm" in run("review", "trail")
    assert entry(run, "unsettle", "RE-1")["flags"] == ["invalid_vat_id"]


def test_a_document_is_excluded_and_annotated(run, receive):
    receive("RE-1")
    assert entry(run, "exclude", "RE-1", "Private")["exclusion"] == "Private"
    assert entry(run, "include", "RE-1")["state"] == "open"
    assert entry(run, "note", "RE-1", "Seen")["note"] == "Seen"
    assert entry(run, "question", "RE-1", "Whose?")["state"] == "held"
    assert entry(run, "question", "RE-1", "")["state"] == "open"
    assert amounts(entry(run, "paid-from", "RE-1", "1000"))[-1] == ("paid", "-119.00")
    assert amounts(entry(run, "paid-from", "RE-1", "--owed"))[-1] == ("payable", "-119.00")
    run("entries", "paid-from", "RE-1", status=2)


def test_a_word_that_is_an_id_and_another_documents_number_is_refused(run, receive):
    receive("RE-1")
    receive("1", net="50.00")
    with pytest.raises(KontierError, match="stands for several documents"):
        run("entries", "exclude", "1", "Private")
    assert [entry(run, "show", name)["invoice"] for name in ("id:1", "number:1", "2")] == ["RE-1", "1", "1"]
    with pytest.raises(KontierError, match="No document has"):
        run("entries", "show", "RE")


def test_a_rate_may_have_a_comma_and_three_decimals(run, receive):
    receive("RE-1")
    run("client", "set", "--currency", "EUR")
    receive("RE-2", currency="USD")
    assert amounts(entry(run, "rate", "RE-2", "1,250"))[-1] == ("payable", "-95.20")
    assert entry(run, "rate", "RE-2", "")["flags"] == ["exchange_rate_missing"]
    assert "is no rate" in run("entries", "rate", "RE-2", "NaN", status=2)


def test_named_deposits_are_taken_off(run, receive):
    run("decide", receive("A-1", net="30.00", date="2025-02-01"), "4930")
    run("decide", receive("RE-1"), "4930")
    assert entry(run, "deposits", "RE-1")["invoice"] == "A-1"
    assert amounts(entry(run, "deposits", "RE-1", "A-1"))[-1] == ("payable", "-83.30")


def test_a_dry_run_shows_the_entry_and_stores_nothing(run, receive):
    words = ("decide", receive("RE-1"), "4930", "--treatment", "domestic:40%", "--dry-run")
    (preview,) = run(*words, "--format", "jsonl")
    assert amounts(preview["entry"]) == [
        ("cost", "40.00"),
        ("cost", "71.40"),
        ("input_vat", "7.60"),
        ("payable", "-119.00"),
    ]
    assert "40% deductible" in run(*words)
    assert entry(run)["state"] == "open"


def test_each_part_takes_its_own_fields(run, receive):
    parts = ("4650=33,333%", "text=Lunch, 2=3", "cost-centre=300", "4930", "accrue=1.12.2025..30.11.2026")
    assert "is split: 33.33% 4650 (cost centre 300) + the rest 4930 (spread" in run(
        "review", "split", receive("RE-1"), *parts
    )
    first = entry(run)["rows"][0]
    assert (first["amount"], first["text"], first["cost_centre"]) == ("33.33", "Lunch, 2=3", "300")


def test_filters_totals_the_month_and_whereabouts(run, receive):
    receive("RE-1")
    receive("RE-2", net="250.00", date="2025-04-20")
    assert (
        entry(run, "--search", "297,50")["invoice"] == entry(run, "--month", "2025-04")["invoice"] == "RE-2"
    )
    assert entry(run, "--totals", "--until", "31.3.2025")["sums"][0]["gross"] == "119.00"
    assert "2 open + 0 held" in run("entries", "--totals")
    assert "2025-04 is not complete." in run("entries", "month", "2025-04")
    assert entry(run, "where", "RE-2")["arrivals"][0]["file"] == "invoice.xml"
    assert "invoice.xml" in run("entries", "where", "RE-2")

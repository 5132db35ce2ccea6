import json

import pytest
from samples.einvoices import pdf
from samples.ledger import history, small_firm, table
from typer.testing import CliRunner

from kontier import Books
from kontier.cli.main import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command in this process, which is many times quicker than the `kontier` fixture."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KONTIER_USER", "anna")

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return list(map(json.loads, result.stdout.splitlines())) if "jsonl" in arguments else result.output

    return invoke


@pytest.fixture
def ids(tmp_path):
    with Books(tmp_path / "books.kontier") as books:
        return small_firm(books)


def test_import_reports_each_file_and_fails_after_the_others(kontier, tmp_path):
    odd = table("Ausgaben 2025", "Wer;Konto;Betrag", "Büro Beispiel;4930;1.250,50")
    for name, content in {"a.csv": odd.content, "b.csv": odd.content, "c.csv": b""}.items():
        (tmp_path / name).write_bytes(content)
    done = kontier("import", "a.csv", "b.csv", "c.csv", "--map", "supplier=Wer", status=1)
    first, columns, skipped, *rest = done.stdout.splitlines()
    assert first == "a.csv: imported as history; booked lines: 1 new; total 1,250.50"
    assert 'supplier = "Wer"' in columns and skipped.endswith("row 1")
    assert rest == [
        "b.csv: duplicate of a.csv (import 1)",
        "Import 1. Files: 1 imported, 1 duplicate, 1 unreadable.",
    ]
    assert done.stderr.startswith("c.csv: ")


def test_imports_are_previewed_listed_and_undone(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930").content)
    assert "Dry run, nothing was stored" in run("import", "a.csv", "--dry-run")
    assert run("import", "a.csv", "--format", "jsonl")[0]["outcome"] == "imported"
    assert "anna" in run("imports", "list") and "history" in run("imports", "files", 1)
    assert run("imports", "undo", 1) == "Removed files: 1, lines: 1, journal entries: 0.\n"
    assert "FIELD=HEADING" in run("import", "a.csv", "--map", "account", status=2)


def test_a_days_review(run, ids):
    assert "Aquarium" in run("review", "queue").splitlines()[2]
    assert "changed 1 line." in run("decide", ids[3], "4650", "--once", "--tax-key", 8)
    (step,) = run("review", "split", ids[2], "4650=70%", "4920=10,01", "4930", "--format", "jsonl")
    assert [each["line"]["amount"] for each in step["lines"]] == ["70.01", "10.01", "19.99"]
    assert "not plainly an amount" in run("review", "split", ids[0], "4650=1,234", "4930", status=2)
    run("review", "undo")
    assert "postponed" in run("review", "postpone", ids[0])
    assert "changed 2 lines." in run("review", "accept-sure")
    run("review", "reopen", ids[1])
    assert [each["line"]["id"] for each in run("lines", "list", "--state", "open", "--format", "jsonl")] == [
        *ids[:2]
    ]
    assert "accept sure" in run("review", "trail", "--by", "anna")
    assert run("review", "acceptance", "--format", "jsonl")[0]["unseen"] == 2


def test_a_scan_is_typed_in(run, ids, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(pdf())
    run("import", "scan.pdf", "--keep-scans")
    (file,) = run("lines", "waiting", "--format", "jsonl")
    invoice = ("--supplier", "Neu", "--number", "7", "--line", "A=B=12,50", "--waiting", file["id"])
    assert "not plainly a date" in run("lines", "enter", *invoice, "--date", "01/02/2025", status=2)
    (stored,) = run("lines", "enter", *invoice, "--date", "1.2.2025", "--format", "jsonl")
    assert [stored["line"][key] for key in ("description", "amount", "date")] == [
        "A=B",
        "12.50",
        "2025-02-01",
    ]
    assert "File: scan.pdf" in run("lines", "show", stored["line"]["id"])
    run("lines", "original", stored["line"]["id"], "back.pdf")
    assert (tmp_path / "back.pdf").read_bytes() == (tmp_path / "scan.pdf").read_bytes()


def test_accounts_suppliers_and_backups(run, ids):
    run("accounts", "add", "4980", "Sonstiges")
    run("accounts", "rename", "4980", "Betriebsbedarf")
    run("accounts", "describe", "4980", "=Kleinteile")
    run("accounts", "renumber", "4980", "6850")
    assert (
        run("accounts", "close", "4650", "--successor", "6850") == "Closed account 4650; 6850 succeeds it.\n"
    )
    run("accounts", "reopen", "4650")
    run("suppliers", "merge", "Gasthof Fiktiv", "Zoohandlung Erfunden")
    run("suppliers", "rename", "Gasthof Fiktiv", "Zum Zoo")
    run("suppliers", "creditor", "zum zoo", "70007")
    run("backup", "copy")
    run("restore", "copy", "--books", "other")
    assert "6850,Betriebsbedarf,,,'=Kleinteile" in run(
        "accounts", "list", "klein", "--format", "csv", "--books", "other"
    )
    assert run("suppliers", "list", "70007", "--format", "jsonl")[0]["invoices"] == 121
    assert "4650" in run("suppliers", "history", "Zum Zoo")
    assert "No names look alike" in run("suppliers", "lookalikes")


def test_a_list_says_when_there_is_more_and_a_limit_of_0_shows_all(run, ids):
    for command in (("lines", "list", "--state", "open"), ("review", "queue")):
        assert "Aquarium" in run(*command, "--limit", 0)
        assert "lines. --limit 0 shows all." in run(*command, "--limit", 1)

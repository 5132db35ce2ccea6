from samples.ledger import history, table
from samples.tables import xlsx


def test_import_reports_each_file_and_fails_after_the_others(kontier, tmp_path):
    odd = table("Ausgaben 2025", "Wer;Konto;Betrag", "Büro Beispiel;4930;1.250,50")
    for name, content in {"a.csv": odd.content, "b.csv": odd.content, "c.csv": b""}.items():
        (tmp_path / name).write_bytes(content)
    result = kontier("import", "a.csv", "b.csv", "c.csv", "--map", "supplier=Wer", status=1)
    first, columns, skipped, *rest = result.stdout.splitlines()
    assert first == "a.csv: imported as history; booked lines: 1 new; total 1,250.50"
    assert 'supplier = "Wer"' in columns and skipped.endswith("row 1")
    assert rest == [
        "b.csv: duplicate of a.csv (import 1)",
        "Duplicates add nothing, but are recorded with this import, and go when it is undone.",
        "Import 1. Files: 1 imported, 1 duplicate, 1 unreadable.",
    ]
    assert result.stderr.startswith("c.csv: ")


def test_imports_are_previewed_listed_and_undone(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930").content)
    assert "Dry run, nothing was stored" in run("import", "a.csv", "--dry-run")
    assert run("import", "a.csv", "--format", "jsonl")[0]["outcome"] == "imported"
    assert "anna" in run("imports", "list") and "history" in run("imports", "files", 1)
    assert run("imports", "undo", 1) == "Removed files: 1, lines: 1, journal entries: 0.\n"
    assert "FIELD=HEADING" in run("import", "a.csv", "--map", "account", status=2)


def test_skipped_rows_are_listed_by_sheet(kontier, tmp_path):
    cells = [["supplier", "amount", "account"], ["Muster", 1.5, "4930"], ["Summe", 1.5, ""]]
    (tmp_path / "a.xlsx").write_bytes(xlsx(cells, cells))
    printed = kontier("import", "a.xlsx").stdout.splitlines()
    skipped = [line.strip() for line in printed if "Skipped" in line and line.endswith("row 3")]
    assert [line.partition(":")[0] for line in skipped] == ['Sheet "Sheet1"', 'Sheet "Sheet2"']


def test_totals_name_their_currencies(run, tmp_path):
    rows = (
        "date;supplier;description;amount;currency",
        "2025-01-10;A;Rohr;10.00;EUR",
        "2025-01-11;B;Blech;900.00;SEK",
    )
    (tmp_path / "mixed.csv").write_text("\n".join(rows))
    assert "total 10.00 EUR + 900.00 SEK" in run("import", "mixed.csv")
    assert "Total (2 lines): 10.00 EUR + 900.00 SEK" in run("lines", "list")

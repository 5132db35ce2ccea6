from samples.einvoices import pdf


def test_a_scan_is_typed_in(run, line_ids, tmp_path):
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

import pytest
from samples.einvoices import ubl
from samples.ledger import add, history, open_invoices, table, totals

from kontier import Books, Source
from kontier.domain.problems import NotFoundError

FIRM = "Musterbüro Bedarf GmbH"
ROW = open_invoices(f"RE-1;2025-03-14;{FIRM};Toner;100.00")


@pytest.fixture
def books(tmp_path):
    with Books(tmp_path / "books.kontier") as opened:
        yield opened


def states(run):
    return [entry["state"] for entry in run("entries", "list", "--format", "jsonl")]


def test_a_suspected_pair_is_shown_side_by_side_and_joined(run, books):
    add(books, ROW, open_invoices(f"RE-1;2025-03-16;{FIRM};Toner;100.00"))
    (dates,) = [line for line in run("entries", "show", 2).splitlines() if line.count("*") == 2]
    assert dates.split() == ["Date", "2025-03-16", "*", "2025-03-14", "*"]
    assert "nothing was changed" in run("matches", "join", 2, 1, "--dry-run")
    assert states(run) == ["held", "held"]
    assert "100.00) will be exported once" in run("matches", "join", 2, 1)
    assert "(id:1)" in run("entries", "show", "id:2")
    with pytest.raises(NotFoundError):
        run("entries", "exclude", "id:2", "Listed twice")
    run("review", "undo")
    run("matches", "apart", 1, 2)
    assert states(run) == ["open", "open"]


def test_a_record_is_listed_and_detached(run, books):
    add(books, ROW, Source("a.xml", ubl([("Toner", "100.00")], number="RE-1")))
    (shown,) = run("matches", "show", "RE-1", "--format", "jsonl")
    assert [(one["file"], one["reason"]) for one in shown["records"]] == [
        ("a.xml", "leading"),
        ("invoices.csv", "proved"),
    ]
    assert run("matches", "detach", "RE-1", shown["records"][1]["id"]).count("will be exported") == 2


def test_an_entry_is_linked_moved_and_unlinked(run, books):
    add(books, ROW, open_invoices(f"X-2;2025-05-14;{FIRM};Papier;50.00"))
    add(books, totals("9;2025-06-30;Sonstige;4930;100.00"), role="journal")
    (entry,) = run("matches", "link", "RE-1", "--format", "jsonl")
    assert "will not be exported" in run("matches", "link", "RE-1", entry["id"])
    assert "Sonstige" in run("matches", "show", "RE-1")
    assert "RE-1 (2025-03-14, 100.00) will be exported" in run("matches", "link", "X-2", entry["id"])
    run("matches", "unlink", "X-2")
    assert states(run) == ["open", "open"]


def test_an_overlap_keeps_the_month_open_until_it_is_settled(run, books):
    for name, texts in (("a.csv", "toner rent"), ("b.csv", "rent paper")):
        rows = (f"Firma;{text};5.00;4210" for text in texts.split())
        add(books, table("supplier;description;amount;account", *rows, name=name))
    assert "kontier matches settle 1 2 same" in run("matches", "overlaps")
    assert "1 pair of files may overlap" in run("entries", "month", "2025-03")
    assert not books.entries.check_month("2025-03").complete
    run("matches", "settle", 1, 2, "same")
    assert books.entries.check_month("2025-03").complete
    assert books.lines.counts()["booked"] == 3


def test_the_import_says_how_a_file_matched(run, tmp_path):
    e_invoice = ubl([("Toner", "100.00")], number="RE-1")
    booked = history(f"RE-1;2025-03-14;{FIRM};Toner;100.00;4930").content
    expected = [
        ("list.csv", ROW.content, "open lines: 1 new"),
        ("a.xml", e_invoice, "0 new, 1 in place of what was listed"),
        (
            "b.xml",
            e_invoice + b"\n",
            "duplicate of a.xml (import 2)\nDuplicates add",
        ),
        ("history.csv", booked, "The history books 1 received invoice, which will not be exported."),
    ]
    for name, content, text in expected:
        (tmp_path / name).write_bytes(content)
        assert text in run("import", name, *(("--as", "history") if name == "history.csv" else ()))


def test_a_copy_with_another_iban_shows_both_ibans(run, books):
    ibans = ("DE02120300000000202051", "DE02500105170137075030")
    copies = [ubl().replace(b"DE00 0000 0000 0000 0000 01", iban.encode()) for iban in ibans]
    add(books, Source("a.xml", copies[0]), Source("b.xml", copies[1]))
    assert f"IBAN {ibans[1]} * {ibans[0]} *" in " ".join(run("entries", "show", "id:2").split())

import datetime
from decimal import Decimal

from playwright.sync_api import expect
from samples.einvoices import pdf, ubl
from samples.ledger import bookings, small_firm, table
from samples.tables import xlsx
from samples.workbench import CLIENT, choose_files, heading

from kontier import Source

ODD = ("Wer;Was;Wieviel;Wohin;Datum", "Laden Irgendwo;Schrauben;1.234;4980;01/02/2025")


def start(books, page):
    books.imports.create_books()
    page.goto(f"{CLIENT}/import")


def test_the_mapping_is_changed_on_the_preview_and_remembered(books, page):
    start(books, page)
    choose_files(page, table(*ODD), Source("invoice.xml", ubl()))
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Choose it above its column in the preview.")
    assert not [label for label in page.locator("th option").all_text_contents() if label[0].islower()]
    page.wait_for_load_state()
    for column, field in [
        ("Wer", "supplier"),
        ("Was", "description"),
        ("Wieviel", "amount"),
        ("Wohin", "account"),
    ]:
        page.get_by_label(f"What the column {column} holds").select_option(field)
        expect(page.locator(f'[name="was-0"][value="{field}"]')).to_have_count(1)
    expect(verdict).to_contain_text("Choose the decimal mark in the preview.")
    page.get_by_label("Decimal mark").select_option("comma")
    expect(verdict).to_contain_text("Choose the order of dates in the preview.")
    page.get_by_label("Order of dates").select_option("dmy")
    expect(verdict).to_contain_text("1,234.00")
    assert not bookings(books)

    page.get_by_role("button", name="Import now").click()
    heading(page, "Import finished")
    line = books.lines.find(limit=None).items[-1].line
    assert (line.account, line.amount, line.date) == ("4980", Decimal(1234), datetime.date(2025, 2, 1))
    assert len(bookings(books)) == 3

    page.goto(f"{CLIENT}/import")
    choose_files(page, table(ODD[0], "Laden Irgendwo;Muttern;2.000;4980;03/04/2025"))
    expect(verdict).to_contain_text("Booked history: 1 line")


def test_a_dropped_folder_gives_each_file_its_outcome(books, page, tmp_path):
    folder = tmp_path / "inbox"
    (folder / "march").mkdir(parents=True)
    for name, content in {"a.xml": ubl(), "march/again.xml": ubl(), "march/scan.pdf": pdf()}.items():
        (folder / name).write_bytes(content)
    start(books, page)
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 250, "data": data})
    heading(page, "Import finished")
    expect(page.locator("tbody .badge")).to_have_text(["To type in", "Duplicate", "Imported"])
    expect(page.locator("tbody tr").first).to_contain_text("inbox/march/scan.pdf")


def test_undoing_an_import_asks_before_it_discards_decisions(books, page, accessible):
    books.review.decide(small_firm(books)[0])
    page.goto(f"{CLIENT}/import")
    page.get_by_role("link", name="Undo").first.click()
    page.get_by_role("button", name="Remove from the books").click()
    expect(page.get_by_role("alert")).to_have_text(
        "People have decided 1 of its lines. To remove them all the same, tick the box."
    )
    accessible(page)
    page.get_by_label("Also remove lines").check()
    page.get_by_role("button", name="Remove from the books").click()
    expect(page.locator("#toasts")).to_contain_text("lines: 4")
    assert books.lines.counts()["open"] == 0


def test_skipped_rows_are_listed_by_sheet(books, page):
    start(books, page)
    cells = [["supplier", "amount", "account"], ["Muster", 1.5, "4930"], ["Summe", 1.5, ""]]
    choose_files(page, Source("a.xlsx", xlsx(cells, cells)))
    for sheet in ("Sheet1", "Sheet2"):
        expect(page.get_by_text(f'Sheet "{sheet}": 1 row skipped')).to_be_visible()

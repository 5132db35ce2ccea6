"""From no books at all to the export, without another command."""

import csv
import io
import zipfile

from playwright.sync_api import expect
from samples.einvoices import archive, ubl
from samples.ledger import history, totals
from samples.workbench import choose_files, expect_detail, heading, open_dialog, step

from kontier import Books, Source

PAST = [
    f"{supplier[0]}{n};2024-{n % 12 + 1:02}-{n // 12 + 1:02};{supplier};{text};{20 + n}.00;{account}"
    for supplier, text, account in [
        ("Musterbüro Bedarf GmbH", "Kopierpapier", "4930"),
        ("Telefon Muster AG", "Mobilfunk", "4920"),
        ("Gasthof Fiktiv", "Bewirtung", "4650"),
    ]
    for n in range(100)
]
INBOX = {
    "paper.xml": ubl([("Kopierpapier", "41.00")], "N-1", vat_id="DE123456788"),
    "zoo.xml": ubl([("Aquarium", "900.00")], "N-2", supplier="Zoohandlung Erfunden", vat_id="DE811111113"),
    "broken.xml": ubl()[:400],
}
BOOKED_BEFORE = ubl(
    [("Posten A", "50.00"), ("Posten B", "50.00")], "J-1", "2025-02-03", "Laden Irgendwo", "DE000000003"
)
JOURNAL = totals("J-1;2025-02-03;Laden Irgendwo;4930;50.00", "J-1;2025-02-03;Laden Irgendwo;4920;50.00")


def test_the_whole_path(page, tmp_path, accessible):
    go = page.get_by_role("navigation", name="Sections").get_by_role
    heading(page, "Welcome to Kontier")
    accessible(page)
    page.get_by_label("Name of the client").fill("Musterwerk")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Set up this client")).to_be_visible()
    accessible(page)

    go("link", name="Import").click()
    choose_files(page, history(*PAST))
    heading(page, "Check before importing")
    expect(page.locator(".verdict")).to_contain_text("Booked history: 300 lines")
    accessible(page)
    page.get_by_role("button", name="Import now").click()
    page.get_by_role("link", name="Import more").click()
    choose_files(page, Source("inbox.zip", archive(INBOX)))
    heading(page, "Import finished")
    expect(page.locator("tbody .badge")).to_have_text(["Unreadable", "Imported", "Imported"])
    accessible(page)

    page.get_by_role("link", name="Start reviewing").click()
    expect_detail(page, "Aquarium")
    page.wait_for_load_state()
    page.keyboard.type("4650")
    expect(page.get_by_role("option", name="4650")).to_be_visible()
    page.keyboard.press("Escape")  # the list
    page.keyboard.press("Escape")  # the field
    dialog = open_dialog(page, "r")
    expect(dialog).to_contain_text("1 open line would follow the rule")
    page.keyboard.press("Enter")
    expect(page.locator(".reason").first).to_contain_text("Your rule 1 says 4650")
    expect(page.locator("#queue h2")).to_have_text("2 open lines")
    page.wait_for_load_state()
    step(page, "Enter")
    step(page, "Enter")
    expect(page.get_by_role("heading", name="Everything is reviewed")).to_be_visible()

    go("link", name="Import").click()
    choose_files(page, Source("booked.xml", BOOKED_BEFORE), JOURNAL)
    page.get_by_role("button", name="Import now").click()
    page.get_by_role("link", name="Reconcile", exact=True).click()
    page.get_by_role("button", name="Reconcile", exact=True).click()
    page.get_by_role("link", name="Answer").first.click()
    expect(page.locator("#difference")).to_have_text("100.00")
    accessible(page)
    expect(page.locator(".assignable:focus")).to_have_count(1)
    page.keyboard.press("1")
    expect(page.locator("#difference")).to_have_text("0.00")

    go("link", name="Export").click()
    page.get_by_label("Format").select_option("csv")
    page.get_by_role("button", name="Export 2 invoices").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    accessible(page)

    text = zipfile.Path(download.value.path(), "postings.csv").read_text("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), csv.Sniffer().sniff(text.splitlines()[0])))[1:]
    assert len(rows) == 2
    assert any({"Aquarium", "4650"} <= set(row) for row in rows)
    assert any({"Kopierpapier", "4930"} <= set(row) for row in rows)
    with Books(next(tmp_path.glob("*.kontier"))) as books:
        assert books.lines.counts()["open"] == 0

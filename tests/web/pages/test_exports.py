from playwright.sync_api import expect
from samples.exports import confirm_line, datev_client, invoice
from samples.ledger import add
from samples.workbench import CLIENT

from kontier import Books, Source


def test_a_datev_export_says_what_it_lacks_and_can_be_withdrawn(books, page, accessible):
    add(books, Source("dollars.xml", invoice(currency="USD")))
    books.accounts.add("4930", "Bürobedarf")
    books.review.decide(1, "4930", whole_invoice=True)
    page.goto(f"{CLIENT}/export")
    check = page.locator("#check")

    page.get_by_label("Format").select_option("datev")
    expect(check).to_contain_text("fill in adviser, client and chart under DATEV settings")
    page.get_by_text("DATEV settings", exact=True).click()
    for label, value in [("Adviser number", "7"), ("Client number", "1"), ("Chart (SKR)", "03")]:
        page.get_by_label(label).fill(value)
    expect(check).to_contain_text("The adviser number must lie between 1001 and")
    page.get_by_label("Adviser number").fill("1001")
    expect(check).to_contain_text("It is in USD")
    accessible(page)
    page.get_by_label("Rate: USD").fill("1085")
    expect(check).to_contain_text("not a plausible rate for USD")
    page.get_by_label("Rate: USD").fill("1,190")
    expect(check).to_contain_text("fill in the first free creditor")
    page.get_by_label("First free creditor").fill("70100")
    expect(check.get_by_role("row", name="70100")).to_be_visible()
    expect(check).to_contain_text("For adviser 1001, client 1, SKR03.")
    expect(check.get_by_role("row", name="RE-1")).to_contain_text("100.00")
    expect(check).not_to_contain_text("--")

    page.get_by_role("button", name="Export 1 invoice").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    assert download.value.path().read_bytes() == books.exports.download(1).content
    page.get_by_role("button", name="Withdraw").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#toasts")).to_contain_text("Withdrew batch 1. Invoices to export anew: 1.")
    assert books.lines.counts()["exported"] == 0


def test_a_batch_shows_although_its_answer_got_lost(books, page):
    datev_client(books)
    confirm_line(books)
    page.goto(f"{CLIENT}/export")
    page.evaluate(
        """() => {
          const real = fetch;
          window.fetch = async (url, options) => {
            const response = await real(url, options);
            if (url.endsWith("/export")) throw new TypeError("cut off");
            return response;
          };
        }"""
    )
    page.get_by_role("button", name="Export 1 invoice").click()
    expect(page.locator("#ready-batches")).to_contain_text("Batch 1")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    assert download.value.suggested_filename == "EXTF_Buchungsstapel_2025_batch-0001_books.csv"
    page.reload()
    expect(page.locator("#ready-batches")).to_be_hidden()


def test_restored_books_ask_before_they_export(books, page, accessible, tmp_path):
    with Books(tmp_path / "old.kontier") as old:
        datev_client(old)
        confirm_line(old)
        books.backups.restore(old.location)
    page.goto(f"{CLIENT}/export")
    expect(page.get_by_role("button", name="Export 1 invoice")).to_be_disabled()
    accessible(page)
    page.get_by_label("Last batch that went out").fill("0")
    page.get_by_label("These books take the place of").check()
    page.get_by_role("button", name="Resume exporting").click()
    expect(page.get_by_role("button", name="Export 1 invoice")).to_be_enabled()

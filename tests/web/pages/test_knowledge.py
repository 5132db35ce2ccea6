import pytest
from playwright.sync_api import expect
from samples.knowledge import changed_practice
from samples.ledger import HISTORY, add, history, small_firm, table
from samples.workbench import CLIENT, heading

from kontier.domain.knowledge import ExpertRule
from kontier.i18n.languages import Language
from kontier.web.pages import catalogues

KNOWLEDGE = f"{CLIENT}/knowledge"
TABS = (
    "",
    "/weak",
    "/learned",
    "/topics",
    "/accounts",
    "/suppliers",
    "/suppliers/alike",
    "/audit",
    "/precision",
    "/sparql",
)
SLOW = 60_000
HOSTILE = "<img src=x onerror=alert(1)><b id=hostile>'/?&#{n}{{7*7}}</b>"


@pytest.fixture
def ids(books):
    return small_firm(books)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def dialog_from(page, link):
    page.get_by_role("main").get_by_role("link", name=link).first.click()
    dialog = page.locator("dialog[open]")
    expect(dialog).to_be_visible()
    return dialog


def told(page, text):
    expect(page.locator("#toasts")).to_contain_text(text, timeout=SLOW)


def open_tab(page, tab):
    assert page.goto(KNOWLEDGE + tab).ok
    expect(page.locator("[data-poll]")).to_have_count(0, timeout=SLOW)
    page.wait_for_load_state()


def test_a_rule_is_written_with_its_preview_changed_and_removed(books, ids, page, accessible):
    open_tab(page, "")
    dialog = dialog_from(page, "New rule")
    dialog.get_by_label("Book to account").fill("4650")
    dialog.get_by_label("Words in the text").fill("Kopierpapier")
    expect(dialog).to_contain_text("120 past lines were booked differently")
    accessible(page)
    press(dialog, "Save the rule")
    told(page, "Rule 1 was saved.")
    assert books.review.advice([ids[0]])[ids[0]].suggestions[0].account == "4650"
    books.accounts.close("4650", "4920")
    page.reload()
    expect(page.locator("tbody")).to_contain_text("Inactive")
    accessible(page)
    dialog = dialog_from(page, "kopierpapier")
    expect(dialog).to_contain_text("The account's successor is 4920.")
    dialog.get_by_label("Book to account").fill("4920")
    dialog.get_by_label("Note").fill("By order")
    press(dialog, "Save the rule")
    expect(page.locator("tbody").first).to_contain_text("By order")
    press(page, "Remove")
    press(page, "Confirm")
    told(page, "Rule 1 was removed.")
    assert not books.expert.list()


def test_rules_go_out_as_a_table_and_come_back(books, ids, page, accessible):
    books.expert.add(ExpertRule("4650", ("aquarium",)))
    open_tab(page, "")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    books.expert.remove(1)
    dialog = dialog_from(page, "Import rules")
    dialog.get_by_label("Table of rules").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": b"account;topics\n9999;x\n"}
    )
    press(dialog, "Import rules")
    expect(dialog.get_by_role("alert")).to_contain_text("9999")
    accessible(page)
    dialog.get_by_label("Table of rules").set_input_files(download.value.path())
    press(dialog, "Import rules")
    told(page, "Rules added: 1.")
    assert [each.rule.topics for each in books.expert.list()] == [("aquarium",)]


@pytest.mark.parametrize(("button", "rules"), [("Accept the rule", 1), ("Dismiss", 0)])
def test_a_proposal_is_accepted_or_dismissed(books, page, accessible, button, rules):
    changed_practice(books)
    proposed = books.expert.weak_accounts()[0].proposals[0]
    open_tab(page, "/weak")
    accessible(page)
    press(page, button)
    told(page, "was saved" if rules else "will not come back")
    expect(page.locator(f'form[action*="{proposed.key}"]')).to_have_count(0)
    assert len(books.expert.list()) == rules


def test_a_learned_rules_counts_lead_to_its_postings(books, ids, page, accessible):
    add(books, history("X;2024-12-30;Gasthof Fiktiv;Kopierpapier;3.00;4650"))
    open_tab(page, "/learned?word=kopierpapier&kind=topic&account=4930")
    accessible(page)
    dialog = dialog_from(page, "120")
    expect(dialog).to_contain_text("1–50 of 120")
    accessible(page)
    dialog.get_by_role("link", name="Differ (1)").click()
    expect(dialog.locator("tbody tr")).to_contain_text(["Gasthof Fiktiv"])


def test_a_topic_is_blocked_and_the_search_stays(books, ids, page, accessible):
    open_tab(page, "/topics?text=kopier")
    press(page.locator("tbody"), "Block")
    told(page, "“kopierpapier” no longer counts as evidence.")
    expect(page.get_by_role("searchbox")).to_have_value("kopier", timeout=SLOW)
    accessible(page)
    press(page, "Take back")
    told(page, "like any other word again")
    page.get_by_label("Word or phrase").fill("Auf Probe")
    press(page, "Add")
    told(page, "“auf probe” is now a topic.")
    assert [(each.text, each.added) for each in books.topics.list(chosen=True).items] == [("auf probe", True)]


def test_an_account_is_described_closed_with_a_successor_and_renumbered(books, ids, page, accessible):
    open_tab(page, "/accounts")
    dialog = dialog_from(page, "New account")
    dialog.get_by_label("Account number").fill("0480")
    dialog.get_by_label("Handbook text").fill("Aquarium\nZierfische")
    press(dialog, "Save")
    told(page, "Account 0480 was saved.")
    open_tab(page, "/accounts?text=4930")
    dialog = dialog_from(page, "Edit")
    accessible(page)
    dialog.get_by_label("Successor").fill("0480")
    dialog.get_by_label("Name", exact=True).click()
    press(dialog, "Close the account")
    expect(page.locator("tbody")).to_contain_text("Closed → 0480")
    accessible(page)
    open_tab(page, "/accounts?text=zierfische")
    dialog = dialog_from(page, "Edit")
    dialog.get_by_label("New account number").fill("0481")
    press(dialog, "Renumber")
    press(page, "Confirm")
    told(page, "Account 0480 now has the number 0481.")
    assert books.accounts.get("0481").description == "Aquarium\nZierfische"
    assert books.review.advice([ids[0]])[ids[0]].suggestions[0].account == "0481"


def test_a_suppliers_history_is_shown_and_its_spellings_are_merged(books, ids, page, accessible):
    add(
        books, history("X;2024-12-30;Papier Beispiel KG;Stifte;3.00;4930", "Y;2024-12-30;PB;Stifte;3.00;4650")
    )
    open_tab(page, "/suppliers/alike")
    accessible(page)
    press(page, "Merge")
    press(page, "Confirm")
    told(page, "Merged into Papier Beispiel GmbH.")
    open_tab(page, "/suppliers")
    dialog = dialog_from(page, "Papier Beispiel GmbH")
    expect(dialog.locator("tbody tr")).to_contain_text(["121"])
    accessible(page)
    dialog.get_by_label("Creditor").fill("70001")
    press(dialog, "Save")
    told(page, "Papier Beispiel GmbH was saved.")
    dialog = dialog_from(page, "Papier Beispiel GmbH")
    dialog.get_by_label("Another supplier").fill("PB")
    press(dialog, "Merge")
    press(page, "Confirm")
    told(page, "Merged into")
    supplier = books.suppliers.get("PB")
    assert (supplier.party.creditor, supplier.spellings) == ("70001", ("PB", "Papier Beispiel KG"))


def test_suspected_misbookings_are_rebooked_or_confirmed(books, ids, page, accessible):
    add(
        books,
        history(
            "X;2024-06-15;Telefon Muster AG;Mobilfunk;33.00;4650",
            "Y;2024-07-15;Gasthof Fiktiv;Bewirtung;35.00;4930",
        ),
    )
    open_tab(page, "/audit")
    press(page, "Start the check")
    expect(page.get_by_role("heading", name="2 findings")).to_be_visible(timeout=SLOW)
    accessible(page)
    press(page.locator("tr", has_text="Mobilfunk"), "Rebook")
    told(page, "Rebooked to 4920")
    press(page, "It is right")
    expect(page.get_by_text("Nothing looks wrong")).to_be_visible()
    assert [(each.account, each.user) for each in books.review.trail().items] == [("4920", "tester")]
    assert not books.evaluation.audit().findings


def test_the_precision_is_typed_in_the_local_format(books, ids, visit, accessible):
    page = visit(locale="de-DE")
    open_tab(page, "/precision")
    page.get_by_label("Anteil der sicheren").fill("100")
    press(page, "Speichern")
    expect(page.get_by_role("alert")).to_contain_text("Wählen Sie einen Wert von 50 % bis 99,9 %.")
    accessible(page)
    page.get_by_label("Anteil der sicheren").fill("99,5 %")
    press(page, "Speichern")
    told(page, "99,5")
    assert books.suggestions.precision() == 0.995


def test_sparql_answers_examples_and_stops_at_its_time_limit(ids, page, accessible):
    open_tab(page, "/sparql")
    page.get_by_role("link", name="Which suppliers invoiced the most?").click()
    expect(page.locator("tbody")).to_contain_text("Gasthof Fiktiv", timeout=SLOW)
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "Gasthof Fiktiv" in download.value.path().read_text("utf-8-sig")
    page.get_by_role("textbox").fill("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }")
    page.get_by_label("Time limit").select_option("2")
    press(page, "Run the query")
    expect(page.get_by_role("main")).to_contain_text("The query was stopped after 2 seconds.", timeout=SLOW)
    expect(dialog_from(page, "Ontology")).to_contain_text("k:hasAccount")
    accessible(page)
    assert page.request.get(f"{KNOWLEDGE}/sparql?query=ASK+{{}}&seconds=61").status == 422
    assert "Gasthof Fiktiv" in page.request.get(f"{KNOWLEDGE}/sparql/graph").text()


def test_every_tab_works_on_empty_books(books, visit):
    books.imports.create_books()
    page = visit(locale="it-IT")
    for tab in TABS:
        open_tab(page, tab)
        expect(page.locator("main .card").first).to_be_visible()
        expect(page.locator("main .notice")).to_have_count(0)


def test_hostile_text_stays_text(books, page):
    rows = (f"{n};2024-01-{n:02};{HOSTILE};{HOSTILE};5.00;{HOSTILE};{HOSTILE}!" for n in range(1, 9))
    add(books, table(f"{HISTORY};account_name", *rows))
    books.expert.add(ExpertRule(HOSTILE, ("img",), note=HOSTILE), user=HOSTILE)
    links = {
        "": "img",
        "/learned": "8",
        "/accounts": "Edit",
        "/suppliers": "hostile",
        "/sparql?example=largest-suppliers": "",
    }
    for tab, link in links.items():
        open_tab(page, tab)
        expect(dialog_from(page, link) if link else page.locator("tbody")).to_contain_text("<b id=hostile>")
        expect(page.locator("#hostile, img[src=x]")).to_have_count(0)
    open_tab(page, "/accounts")
    press(dialog_from(page, "Edit"), "Close the account")
    told(page, f"Account {HOSTILE} is closed.")
    heading(page, "Accounts")


def test_every_example_question_is_translated(books):
    questions = [each.question for each in books.graph.examples()]
    assert questions and all(catalogues.message(each, Language.DE, str) for each in questions)

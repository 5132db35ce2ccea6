from playwright.sync_api import expect
from samples.workbench import KNOWLEDGE, SLOW, dialog_from, open_tab, press

from kontier.i18n.languages import Language
from kontier.i18n.localizer import Localizer, activated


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


def test_every_example_question_is_translated(books):
    english = {example.question for example in books.graph.examples()}
    with activated(Localizer(Language.DE)):
        german = {example.question for example in books.graph.examples()}
    assert english and not english & german

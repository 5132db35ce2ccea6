"""Suggestions and explanations through the API."""

from samples.api import PAPER, suggested
from samples.ledger import history, open_invoices
from samples.server import ok, upload

from kontier import Source


def test_a_suggestion_comes_with_its_reason_and_stores_nothing(api):
    before = ok(api.get("/counts"))
    advice = suggested(api, PAPER, top=2, language="de")
    first = advice["suggestions"][0]
    assert (first["account"], first["tax_key"], advice["amount"], len(advice["reasons"])) == (
        "4930",
        "9",
        "31.50",
        2,
    )
    assert "4930" in advice["reasons"][0] and advice["reasons"] != suggested(api, PAPER, top=2)["reasons"]
    assert ok(api.get("/counts")) == before


def test_a_supplier_is_known_in_any_spelling_also_once_it_is_new(api):
    assert suggested(api, PAPER | {"supplier": " PAPIER  beispiel gmbh"}) == suggested(api, PAPER)
    assert suggested(api, {"supplier": "NEU KG"})["supplier"] == "NEU KG"
    ok(api.post("/imports", files=upload(history("X1;2025-01-05;Neu KG;Leiter;5.00;4985"))))
    assert suggested(api, {"supplier": "NEU KG"})["supplier"] == "Neu KG"


def test_an_explanation_lists_the_postings_that_it_counts(api):
    for answer in (
        api.post("/explanations?postings=1000", json={"lines": [PAPER]}),
        api.get(f"/lines/{api.lines[0]}/explanation?postings=1000"),
    ):
        traced = ok(answer)["rules"][0]
        assert len(traced["supporting"]) == traced["rule"]["correct"] > 0
        assert {line["account"] for line in traced["supporting"]} == {"4930"}


def test_files_get_suggestions_page_by_page_beside_an_unreadable_one(api):
    rows = [f"A{n // 2};2025-02-01;Telefon Muster AG;Mobilfunk {n};9.00" for n in range(5)]
    files = upload(open_invoices(*rows), Source("broken.xml", b"<Invoice"))
    whole, page = (
        ok(api.post("/suggestions/files", files=files, params=q)) for q in ({}, {"offset": 1, "limit": 2})
    )
    assert [advice["description"] for advice in page["items"]] == ["Mobilfunk 1", "Mobilfunk 2"]
    assert (page["total"], page["items"][0]["reasons"]) == (5, whole["items"][1]["reasons"])
    assert [problem["file"] for problem in page["unreadable"]] == ["broken.xml"]


def test_reasons_follow_the_header_unless_the_query_names_a_language(api):
    english, german = suggested(api, PAPER), suggested(api, PAPER, language="de")
    api.headers["Accept-Language"] = "de"
    assert (suggested(api, PAPER), suggested(api, PAPER, language="en")) == (german, english)

"""Entries, previews and what people say about a document, through the API."""

import pytest
from samples.server import ok, refusal

DOMESTIC = {"kind": "domestic", "rate": "19", "deductible": "1"}


def test_a_document_is_held_excluded_and_counted(api):
    page = ok(api.get("/entries?state=open&limit=1"))
    path = f"/entries/{page['items'][0]['id']}"
    held = ok(api.put(f"{path}/question", json={"text": "Whose?"}))
    assert (held["state"], held["flags"]) == ("held", ["question"])
    assert "Whose?" in held["problems"][0]["cause"]
    assert "does not have this flag" in refusal(api.post(f"{path}/settle", json={"flag": "pro_forma"}), 409)
    assert ok(api.post(f"{path}/exclude", json={"reason": "Private"}))["exclusion"] == "Private"
    counts = ok(api.get("/entries/counts"))
    assert (counts["open"], counts["excluded"]) == (page["total"] - 1, 1)
    assert ok(api.post(f"{path}/include")) == ok(api.get(path)) == held
    refusal(api.get("/entries/99999"), 404)


def test_a_preview_is_what_the_decision_then_posts(api):
    parts = [{"account": "4930", "amount": "50", "booking_text": "Ink"}, {"account": "4920"}]
    path = f"/lines/{api.lines[2]}"
    preview = ok(api.post(f"{path}/preview", json={"parts": parts, "changes": {"treatment": DOMESTIC}}))[
        "entry"
    ]
    assert {"account": "4930", "amount": "50.00", "text": "Ink"}.items() <= next(
        row for row in preview["rows"] if row["text"] == "Ink"
    ).items()
    assert ok(api.get(path))["parts"] == []
    ok(api.post(f"{path}/decision", json={"parts": parts, "changes": {"treatment": "domestic:19:100%"}}))
    assert [row for row in preview["rows"] if row["text"] == "Ink"] == [
        row for row in ok(api.get(f"/entries/{preview['id']}"))["rows"] if row["text"] == "Ink"
    ]


def test_unclear_codings_are_refused(api):
    path = f"/lines/{api.lines[2]}/decision"
    refusal(api.post(path, json={"account": "4930", "parts": [{"account": "4920"}]}), 422)
    refusal(api.post(path, json={"changes": {"treatment": "sometimes"}}), 422)
    refusal(api.post(path, json={"changes": {"account": "4920"}}), 422)


@pytest.mark.parametrize(
    "treatment", ["reverse-charge:scrap:#8", {"kind": "reverse charge", "case": "scrap", "case_number": "8"}]
)
def test_a_treatment_keeps_its_case_number(api, treatment):
    path = f"/lines/{api.lines[2]}"
    ok(api.post(f"{path}/decision", json={"account": "4930", "changes": {"treatment": treatment}}))
    assert ok(api.get(path))["parts"][0]["treatment"]["case_number"] == "8"


def test_filters_totals_the_month_and_whereabouts(api):
    first = ok(api.get("/entries"))["items"][0]
    month = first["date"][:7]
    query = f"?month={month}&text={first['net']}"
    page, totals = ok(api.get(f"/entries{query}")), ok(api.get(f"/entries/totals{query}"))
    assert first in page["items"]
    assert page["total"] == totals["documents"] == sum(totals["states"].values())
    assert ok(api.get(f"/entries/months/{month}"))["complete"] is False
    assert ok(api.get(f"/entries/{first['id']}/whereabouts"))["arrivals"][0]["file"] == first["file"]
    refusal(api.get("/entries?month=March"), 422)


def test_an_unreadable_file_is_listed_until_it_is_dismissed(api):
    ok(api.post("/imports", files={"files": ("cut.xml", b"<Invoice><ID>")}))
    (listed,) = ok(api.get("/unreadable"))["items"]
    path = f"/unreadable/{listed['id']}"
    assert listed["problem"]["cause"]
    assert api.get(f"{path}/file").content == b"<Invoice><ID>"
    assert ok(api.post(f"{path}/retry"))["outcome"] == "unreadable"
    ok(api.post(f"{path}/dismiss", json={"reason": "Sent again"}))
    assert ok(api.get("/unreadable"))["total"] == 0
    assert ok(api.post(f"{path}/restore")) == listed

"""Looking things up through the API."""

from samples.server import ok


def test_lists_are_paged(api):
    pages = [
        ok(api.get("/lines", params={"state": "booked", "offset": n, "limit": 150})) for n in (0, 150, 300)
    ]
    assert (
        len({stored["line"]["id"] for page in pages for stored in page["items"]}) == pages[0]["total"] == 360
    )
    assert [account["number"] for account in ok(api.get("/accounts?offset=1&limit=1"))["items"]] == ["4920"]
    assert ok(api.get("/suppliers?text=telefon"))["total"] == 1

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


def test_an_account_is_corrected_field_by_field(api):
    def correct(**body):
        return api.post("/accounts/corrections", json={"number": "4920", **body})

    ok(correct(deductible="0.4"))
    account = ok(correct(kind="fixed asset"))
    assert (account["effective_kind"], account["deductible"]) == ("fixed asset", "0.4")
    assert ok(correct(kind=None))["effective_kind"] == "expense"
    assert correct(deductible="40").status_code == 422


def test_a_merge_is_previewed_made_and_undone(api):
    kept, other = (supplier["id"] for supplier in ok(api.get("/suppliers"))["items"][:2])
    preview = ok(api.post(f"/suppliers/{kept}/merge", json={"others": [other], "preview": True}))
    assert (preview["supplier"]["spellings"], len(preview["sentences"])) == ([], 1)
    assert ok(api.post(f"/suppliers/{kept}/merge", json={"others": [other]}))["supplier"]["spellings"]
    (entry,) = ok(api.get("/trail?limit=1"))["items"]
    assert (entry["action"], entry["message"]["code"], entry["undoable"]) == (
        "merge",
        "supplier.merged",
        True,
    )
    assert ok(api.post(f"/suppliers/{other}/unmerge"))["text"] == entry["text"]

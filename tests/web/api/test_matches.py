"""Records, matches and overlaps through the API."""

from samples.ledger import add, open_invoices, table, totals
from samples.server import ok, refusal


def test_two_documents_are_joined_after_a_dry_run_and_parted_again(api, books):
    add(books, *(open_invoices(f"Z-1;2025-03-{day};Zeta GmbH;Toner;100.00") for day in (14, 16)))
    one, other = (entry["id"] for entry in ok(api.get("/entries?flag=possible_duplicate"))["items"])
    assert [entry["id"] for entry in ok(api.get(f"/entries/{one}/match-candidates"))] == [other]
    for dry_run in (True, False):
        assert ok(api.get(f"/entries/{other}"))["state"] == "held"
        after = ok(api.post(f"/entries/{one}/matches/join", json={"other": other, "dry_run": dry_run}))
        assert [(entry["id"], entry["state"]) for entry in after] == [(one, "open")]
    assert ok(api.get(f"/entries/{other}"))["id"] == one
    record = ok(api.get(f"/entries/{other}/matches"))["records"][1]
    assert len(ok(api.post(f"/entries/{one}/matches/detach", json={"other": record["id"]}))) == 2
    refusal(api.post(f"/entries/{one}/matches/join", json={"other": 99999}), 404)
    refusal(api.post(f"/entries/{one}/matches/unlink", json={}), 422)


def test_an_entry_is_found_by_its_amount_and_linked(api, books):
    add(books, open_invoices("Z-1;2025-03-14;Zeta GmbH;Toner;123.45"))
    add(books, totals("9;2025-04-30;Sonstige;4930;123.45"), role="journal")
    path = f"/entries/{books.entries.by_number('Z-1')[0].stored.id}"
    (found,) = ok(api.get(f"{path}/match-candidates?in_ledger=true"))
    assert ok(api.post(f"{path}/matches/join", json={"other": found["id"]}))[0]["state"] == "in ledger"
    assert ok(api.get(f"{path}/matches"))["entries"][0]["entry"]["number"] == "9"


def test_an_overlap_is_listed_and_settled(api, books):
    for texts in ("toner rent", "rent paper"):
        add(books, table("supplier;description;amount", *(f"Firma;{text};5.00" for text in texts.split())))
    (overlap,) = ok(api.get("/overlaps"))["items"]
    assert [row["text"] for row in overlap["rows"]] == ["rent"]
    path = f"/overlaps/{overlap['file']['id']}/{overlap['other_file']['id']}"
    assert api.post(path, json={"same": True}).status_code == 204
    assert ok(api.get("/overlaps"))["total"] == 0
    refusal(api.post("/overlaps/998/999", json={"same": True}), 404)

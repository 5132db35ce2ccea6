"""Exporting through the API."""

from samples.api import finished
from samples.server import ok
from samples.tables import unpacked


def test_sure_lines_are_accepted_and_go_out_once(api):
    assert len(ok(api.post("/queue/accept-sure"))["lines"]) == 3
    options = {"format": "csv", "vat_rate": 19}
    check = ok(api.post("/exports/check", json=options))
    assert (check["lines"], check["unreviewed"], list(check["totals"].values())) == (3, 1, ["165.01"])
    batch = ok(api.post("/exports", json=options))["batch"]
    content = api.get(f"/exports/{batch['id']}/file").content
    assert b"Kopierpapier" in unpacked(content)["postings.csv"]
    assert finished(api, api.post("/exports?background=true", json=options))["result"]["batch"] is None
    assert ok(api.post(f"/exports/{batch['id']}/withdraw"))["state"] == "withdrawn"
    assert ok(api.get("/exports"))["total"] == 1

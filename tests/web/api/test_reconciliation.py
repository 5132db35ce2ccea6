"""Reconciling through the API."""

from samples.ledger import open_invoices, totals
from samples.server import ok, upload


def test_reconciling_asks_only_what_the_totals_leave_open(api):
    rows = [f"R1;2025-02-01;Neu KG;{text}" for text in ("Xq;50.00", "Zk;50.00", "Wv;7.00")]
    ok(api.post("/imports", files=upload(open_invoices(*rows))))
    sums = [f"R1;2025-02-01;Neu KG;{total}" for total in ("7001;50.00", "7002;50.00", "7003;7.00")]
    ok(api.post("/imports", files=upload(totals(*sums)), data={"role": "journal"}))
    assert ok(api.post("/reconciliation"))["questions"] == 2
    (invoice,) = ok(api.get("/reconciliation/invoices?status=ambiguous"))["items"]
    asked = ok(api.get("/reconciliation/questions"))["items"][0]["line"]
    ok(api.post(f"/reconciliation/lines/{asked['id']}/answer", json={"account": "7002"}))
    state = ok(api.get(f"/reconciliation/invoices/{invoice['invoice']['id']}"))
    assert sorted(line["account"] for line in state["lines"]) == ["7001", "7002", "7003"]

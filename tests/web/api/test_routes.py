"""The API as an integrator uses it, on SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

from samples.einvoices import ubl
from samples.ledger import history, long_history, open_invoices, table, totals
from samples.server import ok, refusal, serving, upload

from kontier import Source

PAPER = {"supplier": "Papier Beispiel GmbH", "description": "Kopierpapier", "amount": "31.50"}
AQUARIUM = {"supplier": "Zoohandlung Erfunden", "description": "Aquarium"}


def suggested(http, line, **query):
    return ok(http.post("/suggestions", json={"lines": [line]}, params=query))["items"][0]


def finished(http, started):
    ok(started, 202)
    while not (job := ok(http.get(str(started.url.join(started.headers["location"])))))["finished"]:
        time.sleep(0.02)
    return job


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
    assert [each["description"] for each in page["items"]] == ["Mobilfunk 1", "Mobilfunk 2"]
    assert (page["total"], page["items"][0]["reasons"]) == (5, whole["items"][1]["reasons"])
    assert [each["file"] for each in page["unreadable"]] == ["broken.xml"]


def test_each_imported_file_has_its_outcome(api):
    files = upload(Source("a.xml", ubl()), Source("again.xml", ubl()), Source("broken.xml", b"<Invoice"))
    assert ok(api.post("/imports", files=files, data={"dry_run": "true"}))["id"] == 0
    report = ok(api.post("/imports", files=files))
    assert [each["outcome"] for each in report["files"]] == ["imported", "duplicate", "unreadable"]
    assert api.get(f"/files/{report['files'][0]['file_id']}").content == ubl()
    assert ok(api.get("/imports?limit=1"))["items"][0]["user"] == "tester"
    assert ok(api.get(f"/imports/{report['id']}/files"))["items"][0]["name"] == "a.xml"
    assert ok(api.delete(f"/imports/{report['id']}"))["lines"] == report["files"][0]["added"]


def test_an_import_takes_a_mapping_and_runs_in_the_background(api):
    odd = table("Eins;Zwei;Drei;Vier", "01/02/2025;Neu KG;Leiter;0480")
    form = {"map": ["date=Eins", "supplier=Zwei", "description=Drei", "account=Vier"], "date_order": "mdy"}
    job = finished(api, api.post("/imports?background=true", files=upload(odd), data=form))
    assert (job["error"], job["result"]["files"][0]["outcome"]) == (None, "imported")
    (stored,) = ok(api.get("/lines?text=leiter"))["items"]
    assert (stored["line"]["account"], stored["line"]["date"]) == ("0480", "2025-01-02")


def test_an_invoice_sent_twice_is_stored_once(api):
    invoice = {
        "number": "7",
        "date": "2025-03-01",
        "supplier": {"name": "Neu KG"},
        "lines": [{"amount": 11.37}],
    }
    stored = ok(api.post("/invoices", json=invoice), 201)
    assert ok(api.get(f"/invoices/{stored['id']}"))["lines"][0]["line"]["amount"] == "11.37"
    assert refusal(api.post("/invoices", json=invoice), 409).startswith("The books hold this invoice already")


def test_a_decision_teaches_leaves_a_trail_and_can_be_undone(api):
    queue = ok(api.get("/queue?limit=1"))
    line = queue["items"][0]["line"]["line"]
    assert (queue["total"], line["description"]) == (4, "Aquarium")
    decision = {"account": "4650", "revision": line["revision"]}
    step = ok(api.post(f"/lines/{line['id']}/decision", json=decision))
    assert suggested(api, AQUARIUM)["suggestions"][0]["account"] == "4650"
    assert "tester" in refusal(api.post(f"/lines/{line['id']}/decision", json=decision), 409)
    ok(api.post(f"/steps/{step['id']}/undo"))
    assert ok(api.get(f"/lines/{line['id']}"))["line"]["account"] == ""
    assert [each["user"] for each in ok(api.get("/trail"))["items"]] == ["tester", "tester"]


def test_lines_are_split_postponed_and_reopened(api):
    parts = [{"account": "4930", "percent": 50}, {"account": "4920"}]
    step = ok(api.post(f"/lines/{api.lines[2]}/split", json={"parts": parts}))
    assert sorted(each["line"]["amount"] for each in step["lines"]) == ["50.00", "50.01"]
    assert ok(api.post(f"/lines/{api.lines[3]}/postpone", json={}))["lines"][0]["postponed"]
    assert ok(api.get("/queue"))["items"][-1]["line"]["line"]["id"] == api.lines[3]
    assert not ok(api.post(f"/lines/{api.lines[3]}/reopen", json={}))["lines"][0]["postponed"]


def test_sure_lines_are_accepted_and_go_out_once(api):
    assert len(ok(api.post("/queue/accept-sure"))["lines"]) == 3
    wishes = {"format": "csv", "vat_rate": 19}
    check = ok(api.post("/exports/check", json=wishes))
    assert (check["lines"], check["unreviewed"], list(check["totals"].values())) == (3, 1, ["165.01"])
    batch = ok(api.post("/exports", json=wishes))["batch"]
    content = api.get(f"/exports/{batch['id']}/file").content
    assert b"Kopierpapier" in content
    assert finished(api, api.post("/exports?background=true", json=wishes))["result"]["batch"] is None
    assert ok(api.post(f"/exports/{batch['id']}/withdraw"))["state"] == "withdrawn"
    assert ok(api.get("/exports"))["total"] == 1


def test_reconciling_asks_only_what_the_totals_leave_open(api):
    rows = [f"R1;2025-02-01;Neu KG;{text}" for text in ("Xq;50.00", "Zk;50.00", "Wv;7.00")]
    ok(api.post("/imports", files=upload(open_invoices(*rows))))
    sums = [f"R1;2025-02-01;Neu KG;{each}" for each in ("7001;50.00", "7002;50.00", "7003;7.00")]
    ok(api.post("/imports", files=upload(totals(*sums)), data={"role": "journal"}))
    assert ok(api.post("/reconciliation"))["questions"] == 2
    (invoice,) = ok(api.get("/reconciliation/invoices?status=ambiguous"))["items"]
    asked = ok(api.get("/reconciliation/questions"))["items"][0]["line"]
    ok(api.post(f"/reconciliation/lines/{asked['id']}/answer", json={"account": "7002"}))
    state = ok(api.get(f"/reconciliation/invoices/{invoice['invoice']['id']}"))
    assert sorted(line["account"] for line in state["lines"]) == ["7001", "7002", "7003"]


def test_lists_are_paged(api):
    pages = [
        ok(api.get("/lines", params={"state": "booked", "offset": n, "limit": 150})) for n in (0, 150, 300)
    ]
    assert len({each["line"]["id"] for page in pages for each in page["items"]}) == pages[0]["total"] == 360
    assert [each["number"] for each in ok(api.get("/accounts?offset=1&limit=1"))["items"]] == ["4920"]
    assert ok(api.get("/suppliers?text=telefon"))["total"] == 1


def test_every_error_has_one_shape(api):
    decision = f"/lines/{api.lines[0]}/decision"
    assert refusal(api.get("/lines/99999"), 404) == "There is no line 99999."
    assert refusal(api.get("/nowhere"), 404) == "There is nothing at this address."
    assert refusal(api.put("/lines"), 405) == "This address does not take this method."
    assert refusal(api.get("/queue?limit=0"), 422) == "Input should be greater than or equal to 1."
    assert refusal(api.get("/jobs/none"), 404) == "This job is no longer known."
    misspelt = api.post(decision, json={"acount": "4650"})
    assert (refusal(misspelt, 422), misspelt.json()["error"]["place"]) == (
        "Extra inputs are not permitted.",
        "body.acount",
    )
    for body in ({"account": 480}, {"account": "49\x0030"}, {"revision": 2**70}):
        refusal(api.post(decision, json=body), 422)
    for body in (
        b"{",
        b'{"lines": [{"amount": NaN}]}',
        b'{"lines": [{"amount": 1e999}]}',
        b'{"lines": [{"area": "\\ud800"}]}',
    ):
        refusal(api.post("/suggestions", content=body, headers={"Content-Type": "application/json"}), 422)


def test_two_servers_see_each_others_decisions(api, location):
    with serving(location) as other, other.http(client=other.preferred) as there:
        assert suggested(there, AQUARIUM)["unfamiliar"] and ok(there.get("/queue?limit=1"))["total"] == 4
        ok(api.post(f"/lines/{api.lines[3]}/decision", json={"account": "4650"}))
        assert suggested(there, AQUARIUM)["suggestions"][0]["account"] == "4650"
        assert ok(there.get("/queue?limit=1"))["total"] == 3
        refusal(there.post(f"/lines/{api.lines[3]}/decision", json={"account": "4920", "revision": 2}), 409)


def test_twenty_reviewers_work_during_an_import(api):
    rows = [f"V{n};2025-02-01;Telefon Muster AG;Mobilfunk;{n + 1}.00" for n in range(20)]
    ok(api.post("/imports", files=upload(open_invoices(*rows))))
    lines = [each["line"] for each in ok(api.get("/lines?state=open&text=mobilfunk"))["items"]]
    started = api.post("/imports?background=true", files=upload(long_history(3000)))

    def review(reviewer):
        """Every line is tried by two reviewers."""
        with api.server.http(client=api.server.preferred) as http:
            won = []
            for line in lines[reviewer % 10 :: 10]:
                ok(http.get("/queue?limit=1"))
                account = "4920" if reviewer < 10 else "4650"
                answer = http.post(
                    f"/lines/{line['id']}/decision", json={"account": account, "revision": line["revision"]}
                )
                assert answer.status_code in (200, 409), answer.text
                won += [(line["id"], account)] * answer.is_success
            return won

    with ThreadPoolExecutor(20) as pool:
        won = sorted(each for result in pool.map(review, range(20)) for each in result)
    assert finished(api, started)["result"]["files"][0]["added"] == 3000
    decided = ok(api.get("/lines?state=decided"))["items"]
    assert won == [(each["line"]["id"], each["line"]["account"]) for each in decided] and len(won) == 20

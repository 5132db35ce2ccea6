"""Deciding lines through the API, also from many reviewers and servers at once."""

from concurrent.futures import ThreadPoolExecutor

from samples.api import AQUARIUM, finished, suggested
from samples.ledger import long_history, open_invoices
from samples.server import ok, refusal, serving, upload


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
    assert [entry["user"] for entry in ok(api.get("/trail"))["items"]] == ["tester", "tester"]


def test_lines_are_split_postponed_and_reopened(api):
    parts = [{"account": "4930", "percent": 50}, {"account": "4920"}]
    step = ok(api.post(f"/lines/{api.lines[2]}/split", json={"parts": parts}))
    assert [part["account"] for part in step["lines"][0]["parts"]] == ["4930", "4920"]
    assert ok(api.post(f"/lines/{api.lines[3]}/postpone", json={}))["lines"][0]["postponed"]
    assert ok(api.get("/queue"))["items"][-1]["line"]["line"]["id"] == api.lines[3]
    assert not ok(api.post(f"/lines/{api.lines[3]}/reopen", json={}))["lines"][0]["postponed"]


def test_two_servers_see_each_others_decisions(api, location):
    with serving(location) as other, other.http(client=other.default_client) as there:
        assert suggested(there, AQUARIUM)["unfamiliar"] and ok(there.get("/queue?limit=1"))["total"] == 4
        ok(api.post(f"/lines/{api.lines[3]}/decision", json={"account": "4650"}))
        assert suggested(there, AQUARIUM)["suggestions"][0]["account"] == "4650"
        assert ok(there.get("/queue?limit=1"))["total"] == 3
        refusal(there.post(f"/lines/{api.lines[3]}/decision", json={"account": "4920", "revision": 2}), 409)


def test_twenty_reviewers_work_during_an_import(api):
    rows = [f"V{n};2025-02-01;Telefon Muster AG;Mobilfunk;{n + 1}.00" for n in range(20)]
    ok(api.post("/imports", files=upload(open_invoices(*rows))))
    lines = [stored["line"] for stored in ok(api.get("/lines?state=open&text=mobilfunk"))["items"]]
    started = api.post("/imports?background=true", files=upload(long_history(3000)))

    def review(reviewer):
        """Every line is tried by two reviewers."""
        with api.server.http(client=api.server.default_client) as http:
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
        won = sorted(decision for result in pool.map(review, range(20)) for decision in result)
    assert finished(api, started)["result"]["files"][0]["added"] == 3000
    decided = ok(api.get("/lines?state=decided"))["items"]
    assert won == [(stored["line"]["id"], stored["line"]["account"]) for stored in decided] and len(won) == 20


def test_only_the_shown_sure_lines_are_accepted(api):
    tickets = ok(api.get("/queue/sure"))["tickets"]
    ok(api.post(f"/lines/{api.lines[0]}/postpone", json={}))
    accepted = ok(api.post("/queue/accept-shown", json={"tickets": tickets[:2]}))
    assert [stored["line"]["id"] for stored in accepted["step"]["lines"]] == [api.lines[1]]
    assert accepted["left"] == [api.lines[0]]

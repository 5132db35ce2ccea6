"""The shape, codes and language of errors."""

import pytest
from samples.server import ok, refusal, serving


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


def test_a_fault_is_answered_in_the_same_shape_and_without_details(server, monkeypatch):
    monkeypatch.setattr("kontier.books.reviewing.lines.Lines.counts", lambda _: 1 / 0)
    with server.http() as http:
        answer = http.get("/api/clients/alpha/counts")
    assert refusal(answer, 500) == "Something went wrong inside Kontier."
    assert "content-security-policy" in answer.headers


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


def test_an_error_has_the_same_code_and_arguments_in_every_language(server):
    with server.http() as http:
        english, german = (
            ok(http.get("/api/clients/gamma/counts", headers=headers), 404)["error"]
            for headers in ({"Cookie": "kontier_language=it"}, {"Accept-Language": "de-AT"})
        )
    for error in (english, german):
        assert (error["code"], error["arguments"]) == ("client.not_found", {"name": "gamma"})
    assert english["cause"] == 'There is no client "gamma".'
    assert german["cause"] == "Es gibt keinen Mandanten „gamma“."


def test_the_frameworks_errors_have_codes_too(server):
    with server.http(client="alpha") as http:
        codes = [
            response.json()["error"]["code"]
            for response in (
                http.get("/nowhere"),
                http.put("/lines"),
                http.get("/queue?limit=0"),
                http.get("/queue?limit=1001"),
                http.get("/queue?limit=many"),
                http.post("/suggestions", json={}),
                http.post("/lines/1/decision", json={"acount": "4650"}),
            )
        ]
    assert codes == [
        "request.unknown_address",
        "request.method_not_allowed",
        "request.value_too_small",
        "request.value_too_large",
        "request.invalid_value",
        "request.missing_field",
        "request.unknown_field",
    ]

"""The limits on a request's size."""

import pytest
from samples.einvoices import ubl
from samples.server import ok, refusal, serving, upload

from kontier import Source
from kontier.web.security import limits


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "chunked"])
def test_an_upload_past_the_limit_is_refused_and_stores_nothing(server, monkeypatch, declared):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", limits.MEGABYTE)
    with server.http(client="beta") as http:
        request = http.build_request(
            "POST", "/imports", files=upload(Source("a.xml", ubl() + b" " * limits.MEGABYTE))
        )
        body = request.read()
        headers = {"Content-Type": request.headers["content-type"]}
        answer = http.post("/imports", content=body if declared else iter([body]), headers=headers)
        assert ("content-length" in answer.request.headers) is declared
        assert refusal(answer, 413) == "The request is larger than the limit of 1 MB."
        assert ok(http.get("/imports"))["total"] == 0


def test_json_has_a_smaller_limit_and_no_endless_nesting(server):
    headers = {"Content-Type": "application/json"}
    with server.http(client="alpha") as http:
        answer = http.post("/suggestions", content=iter([b" " * (limits.BODY_BYTES + 1)]), headers=headers)
        assert refusal(answer, 413) == "The request is larger than the limit of 16 MB."
        refusal(http.post("/suggestions", content=b"[" * 100_000, headers=headers), 400)


def test_a_folder_of_more_than_a_thousand_files_goes_in(server):
    files = [Source(f"post/{n}.xml", ubl(number=f"R{n}")) for n in range(1100)]
    with server.http(client="beta") as http:
        report = ok(http.post("/imports", files=upload(*files)))
    assert [(file["file"], file["outcome"]) for file in report["files"]] == [
        (f.name, "imported") for f in files
    ]

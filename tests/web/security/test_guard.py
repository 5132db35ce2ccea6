"""The link, other sites, forms, headers and limits, on a server without named users."""

import mimetypes
import re

import pytest
from samples.einvoices import pdf, ubl
from samples.server import TOKEN, csrf_in, ok, refusal, serving, upload

from kontier import Books, KontierError, Source
from kontier.web import downloads
from kontier.web.app import create_app
from kontier.web.security import limits
from kontier.web.security.addresses import Address

DECISION = "/api/clients/alpha/lines/361/decision"


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


@pytest.fixture
def browser(server):
    with server.http(None) as http:
        assert http.get(server.link).status_code == 303
        yield http


def test_no_route_answers_without_the_token(server):
    from fastapi.routing import iter_route_contexts

    routes = [
        (method, re.sub(r"\{[^}]+\}", "1", route.path.replace("{client}", "alpha")))
        for route in iter_route_contexts(server.app.routes)
        for method in route.methods or ()
    ]
    assert len(routes) > 50
    with server.http(None) as nobody, server.http("not-the-token") as stranger:
        answered = {
            path
            for http in (nobody, stranger)
            for method, path in routes
            if http.request(method, path).status_code != 401
        }
        assert "alpha" not in nobody.get("/").text
    assert answered == {"/api/health"}


def test_the_link_becomes_a_cookie_and_leaves_the_address(server):
    with server.http(None) as http:
        answer = http.get(f"/clients?token={TOKEN}&x=1")
        assert (answer.status_code, answer.headers["location"]) == (303, "/clients?x=1")
        cookie = answer.headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
        page = http.get("/clients")
        assert "alpha" in page.text and TOKEN not in page.text


def test_a_link_never_leads_to_another_site(server):
    with server.http(None) as http:
        assert http.get(f"{server.url}//example.org/?token={TOKEN}").headers["location"] == "/"


def test_the_api_takes_no_token_in_the_address(server):
    with server.http(None) as http:
        assert refusal(http.get(f"/api/clients?token={TOKEN}"), 401) == "The token is missing or not valid."


def test_the_token_that_starts_the_browser_works_once(server):
    link = f"/?token={server.app.state.site.gate.single_use_token()}"
    with server.http(None) as first, server.http(None) as second:
        assert first.get(link).status_code == 303
        assert second.get(link).status_code == 401
        assert first.get(link).headers["location"] == "/"


def test_two_servers_on_one_machine_keep_their_own_cookies(server, browser, folder):
    with serving(folder, token="another-token-for-tests") as other:
        assert browser.get(f"{other.url}/clients").status_code == 401
        browser.get(f"{other.url}/?token=another-token-for-tests")
        assert [browser.get(f"{each.url}/clients").status_code for each in (server, other)] == [200, 200]


def test_only_this_machines_names_are_answered(server):
    with server.http() as http:
        for host in ("localhost:9000", "LOCALHOST", "[::1]:80"):
            ok(http.get("/api/clients", headers={"Host": host}))
        for host in (
            "example.org",
            "localhost.example.org",
            "localhost@example.org",
            "192.0.2.1",
            "localhost/x",
        ):
            cause = refusal(http.get("/api/clients", headers={"Host": host}), 400)
            assert cause == "The server does not answer to this host name."


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "empty"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_sites_can_neither_read_nor_change(browser, headers):
    headers = {**headers, "X-CSRF-Token": csrf_in(browser.get("/clients"))}
    assert (
        refusal(browser.post(DECISION, json={}, headers=headers), 403)
        == "The request came from another site."
    )
    assert browser.get("/api/clients", headers=headers).status_code == 403


def test_a_link_from_another_site_opens_a_page(browser):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert browser.get("/clients", headers=headers).status_code == 200


def test_a_browsers_change_needs_the_csrf_token(server, browser):
    assert refusal(browser.post(DECISION, json={}), 403) == "This page is out of date."
    assert browser.post("/clients", data={"name": "gamma", "csrf": "wrong ü"}).status_code == 403
    token = csrf_in(browser.get("/clients"))
    ok(browser.post(DECISION, json={}, headers={"X-CSRF-Token": token, "Origin": server.url}))
    assert browser.post("/clients", data={"name": "gamma", "csrf": token}).headers["location"] == "/c/gamma"


def test_every_answer_carries_the_policy(server, browser):
    with server.http(None) as nobody:
        answers = [nobody.get("/"), *map(browser.get, ("/clients", "/nowhere", "/api/clients"))]
    for answer in answers:
        policy = answer.headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert (answer.headers["cache-control"], answer.headers["x-content-type-options"]) == (
            "no-store",
            "nosniff",
        )
    assert [browser.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_static_files_give_nothing_else_away(server):
    with server.http(None) as http:
        assert http.get("/static/logo.svg").status_code == 200
        assert http.get("/static/%2e%2e/app.py").status_code == 404


def test_a_fault_is_answered_in_the_same_shape_and_without_details(server, monkeypatch):
    monkeypatch.setattr("kontier.books.lines.Lines.counts", lambda _: 1 / 0)
    with server.http() as http:
        answer = http.get("/api/clients/alpha/counts")
    assert refusal(answer, 500) == "Something went wrong inside Kontier."
    assert "content-security-policy" in answer.headers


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
    assert [(each["file"], each["outcome"]) for each in report["files"]] == [
        (f.name, "imported") for f in files
    ]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (pdf(), "application/pdf"),
        (b"\x89PNG\r\n", "image/png"),
        (ubl(), None),
        (b"<html><script>alert(1)</script>%PDF-1.4", None),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', None),
    ],
    ids=["pdf", "png", "xml", "html", "svg"],
)
def test_only_pdfs_and_pictures_are_shown_whatever_their_name(content, kind):
    headers = downloads.shown(Source('in.zip/Büro "1"\r\n.pdf', content)).headers
    assert headers["content-type"] == (kind or "application/octet-stream")
    name = "filename=\"B_ro _1___.pdf\"; filename*=UTF-8''B%C3%BCro%20%221%22%0D%0A.pdf"
    assert headers["content-disposition"] == f"{'inline' if kind else 'attachment'}; {name}"
    assert headers["content-security-policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"url": "https://kontier.example.org"}]
)
def test_other_machines_are_served_only_with_named_users(tmp_path, options):
    with pytest.raises(KontierError, match="Serving other machines needs named users"):
        create_app(tmp_path, **options)


@pytest.mark.parametrize("url", ["kontier.example.org", "ftp://example.org", "https://example.org/kontier"])
def test_the_public_address_is_a_whole_site(url):
    with pytest.raises(KontierError, match="is not a site's address"):
        Address(url=url)


def test_a_network_server_answers_to_numbers_and_its_given_name():
    address = Address("0.0.0.0", "https://Kontier.example.org:443/")
    assert all(map(address.answers_to, ["192.0.2.7:8250", "kontier.example.org"]))
    assert not any(map(address.answers_to, ["example.org", ""]))
    assert address.is_own("https://kontier.example.org", "kontier.example.org")
    assert not address.is_own("http://kontier.example.org", "kontier.example.org")


def test_serving_changes_nothing_in_the_folder(tmp_path):
    with serving(tmp_path) as server, server.http() as http:
        assert ok(http.get("/api/clients"))["items"] == []
        assert http.get("/").status_code == 200
        refusal(http.post("/api/clients/new/imports", files=upload(Source("a.xml", ubl()))), 404)
    assert not list(tmp_path.iterdir())


def test_a_name_in_the_address_never_reaches_other_files(tmp_path):
    (tmp_path / "served").mkdir()
    with Books(tmp_path / "outside.kontier") as outside:
        outside.imports.create_books()
    with serving(tmp_path / "served") as server, server.http() as http:
        for name in ("..%2Foutside", "..%5Coutside", "%00"):
            refusal(http.get(f"/api/clients/{name}/counts"), 404)
        for name in ("../outside2", "..", "a/b", "a\\b", "CON", "nul.txt", " ", "x" * 61, "a:b"):
            assert (
                refusal(http.post("/api/clients", json={"name": name}), 422)
                == "This name cannot be used for a client."
            )


def test_scripts_keep_their_type_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with serving(tmp_path) as server, server.http(None) as http:
        assert http.get("/static/js/frame.js").headers["content-type"].startswith("text/javascript")

"""Tokens, other sites and security headers, on a server without named users."""

import re

import pytest
from samples.server import TOKEN, csrf_in, refusal, serving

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


def test_the_api_takes_no_token_in_the_address(server):
    with server.http(None) as http:
        assert refusal(http.get(f"/api/clients?token={TOKEN}"), 401) == "The token is missing or not valid."


def test_the_token_that_starts_the_browser_works_once(server):
    link = f"/?token={server.app.state.site.authenticator.issue_single_use_token()}"
    with server.http(None) as first, server.http(None) as second:
        assert first.get(link).status_code == 303
        assert second.get(link).status_code == 401
        assert first.get(link).headers["location"] == "/"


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

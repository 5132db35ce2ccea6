"""The session cookie and the CSRF check."""

import pytest
from samples.server import TOKEN, csrf_in, ok, refusal, serving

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


def test_two_servers_on_one_machine_keep_their_own_cookies(server, browser, folder):
    with serving(folder, token="another-token-for-tests") as other:
        assert browser.get(f"{other.url}/clients").status_code == 401
        browser.get(f"{other.url}/?token=another-token-for-tests")
        assert [browser.get(f"{running.url}/clients").status_code for running in (server, other)] == [
            200,
            200,
        ]


def test_a_browsers_change_needs_the_csrf_token(server, browser):
    assert refusal(browser.post(DECISION, json={}), 403) == "This page is out of date."
    assert browser.post("/clients", data={"name": "gamma", "csrf": "wrong ü"}).status_code == 403
    token = csrf_in(browser.get("/clients"))
    ok(browser.post(DECISION, json={}, headers={"X-CSRF-Token": token, "Origin": server.url}))
    assert browser.post("/clients", data={"name": "gamma", "csrf": token}).headers["location"] == "/c/gamma"

"""A server with named users, in a folder and in a PostgreSQL database."""

# ruff: noqa: F811 - the imported fixtures are also parameters

import datetime
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from samples.databases import postgres_clients  # noqa: F401
from samples.ledger import history
from samples.server import TOKEN, csrf_in, ok, refusal, serving, upload
from samples.users import PASSWORD, firm_location, quick_hashes, users  # noqa: F401

from kontier.books.clients import users as users_module
from kontier.books.clients.users import Users
from kontier.store.client_registry import open_registry
from kontier.store.tables.schema import now


@pytest.fixture
def servers(firm_location, users):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(serving(firm_location, **options))


def sign_in(http, name="bruno", password=PASSWORD, **fields):
    return http.post("/login", data={"name": name, "password": password, **fields})


def clients(http):
    return [client["name"] for client in ok(http.get("/api/clients"))["items"]]


def test_signing_in_leads_to_the_page_that_was_asked_for(servers):
    with servers().http(None) as http:
        assert http.get(f"/clients?token={TOKEN}").headers["location"] == "/login?next=%2Fclients"
        refusal(http.get("/api/clients", headers={"Authorization": f"Bearer {TOKEN}"}), 401)
        for wrong in (sign_in(http, password="wrong"), sign_in(http, "nobody\0")):
            assert wrong.status_code == 401 and "The name or the password is wrong." in wrong.text
        assert sign_in(http, target="https://example.org").headers["location"] == "/"
        assert sign_in(http, " Bruno", target="/clients").headers["location"] == "/clients"
        page, cookies = http.get("/clients"), dict(http.cookies)
        assert "alpha" in page.text and "beta" not in page.text
        assert http.post("/logout", data={"csrf": csrf_in(page)}).headers["location"] == "/login"
        http.cookies.update(cookies)
        refusal(http.get("/api/clients"), 401)


def test_clients_are_kept_apart(servers, users):
    server = servers()
    with (
        server.http(users.add_token("bruno", "erp")) as bruno,
        server.http(users.add_token("anna", "erp")) as anna,
    ):
        assert (clients(bruno), clients(anna)) == (["alpha"], ["alpha", "beta"])
        assert refusal(bruno.get("/api/clients/beta/lines"), 404) == 'There is no client "beta".'
        assert bruno.get("/c/beta").status_code == 404
        assert (
            refusal(bruno.post("/api/clients", json={"name": "x"}), 403)
            == "Only an admin can create clients."
        )
        asked = {"lines": [{"supplier": "Papier Beispiel GmbH", "description": "Kopierpapier"}]}
        alpha, beta = (
            ok(anna.post(f"/api/clients/{n}/suggestions", json=asked))["items"][0] for n in ("alpha", "beta")
        )
        assert (alpha["suggestions"][0]["account"], beta["suggestions"]) == ("4930", [])
        ok(bruno.post("/api/clients/alpha/lines/361/decision", json={}))
        assert [entry["user"] for entry in ok(anna.get("/api/clients/alpha/trail"))["items"]] == ["bruno"]
        started = anna.post(
            "/api/clients/alpha/imports?background=true", files=upload(history("1;2025-01-01;A;B;1;1"))
        )
        job = started.headers["location"]
        refusal(bruno.get(job), 404)
        refusal(anna.get(job.replace("alpha", "beta")), 404)
        while not ok(anna.get(job))["finished"]:
            pass
        users.grant("bruno", ["beta"])
        users.revoke("bruno", ["alpha"])
        assert clients(bruno) == ["beta"]
        refusal(bruno.get("/api/clients/alpha/lines"), 404)


def test_a_new_client_gets_a_name_that_its_place_can_hold(servers, users, firm_location):
    with servers().http(users.add_token("anna", "erp")) as http:
        name = ok(http.post("/api/clients", json={"name": " Müller & Söhne S.r.l. "}), 201)["name"]
        assert name == ("mueller-soehne-s-r-l" if "://" in firm_location else "Müller & Söhne S.r.l")
        assert ok(http.get(f"/api/clients/{name}/counts"))["open"] == 0
        assert refusal(http.post("/api/clients", json={"name": "ALPHA"}), 409).endswith("already.")


@pytest.mark.parametrize("change", ["remove", "password"])
def test_a_session_holds_on_every_server_until_the_user_changes(servers, users, change):
    first, second = (servers(url="https://kontier.example.org") for _ in range(2))
    with first.http(None) as here, second.http(None) as there:
        cookie = sign_in(here).headers["set-cookie"]
        assert cookie.startswith("__Host-kontier=") and "Secure" in cookie
        for http in (here, there):
            http.headers.update({"Cookie": cookie.split(";")[0], "Host": "kontier.example.org"})
        headers = {"X-CSRF-Token": csrf_in(here.get("/clients")), "Origin": "https://kontier.example.org"}
        answer = there.post("/api/clients/alpha/lines/361/decision", json={}, headers=headers)
        assert ok(answer) and "strict-transport-security" in answer.headers
        users.remove("bruno") if change == "remove" else users.set_password("bruno", "another long password")
        assert [http.get("/api/clients").status_code for http in (here, there)] == [401, 401]


def test_failed_sign_ins_are_throttled_across_servers(servers, users, monkeypatch):
    with servers().http(None) as here, servers().http(None) as there:
        with ThreadPoolExecutor(8) as pool:
            answers = pool.map(lambda http: sign_in(http, password="wrong").status_code, [here, there] * 4)
        assert sorted(answers) == [401] * 5 + [429] * 3
        there.headers["X-Forwarded-For"] = "192.0.2.1"  # believed only behind a proxy
        blocked = sign_in(there)
        assert (blocked.status_code, blocked.headers["retry-after"]) == (429, "900")
        assert (
            users.sign_in("bruno", PASSWORD, "another address") and sign_in(here, "anna").status_code == 303
        )
        monkeypatch.setattr(users_module, "now", lambda: now() + datetime.timedelta(minutes=16))
        assert sign_in(here).status_code == 303


def test_a_stranger_can_send_only_a_small_form(servers):
    with servers().http(None) as http:
        assert sign_in(http, password="x" * 10_000).status_code == 413
        assert http.post("/login", headers={"Origin": "https://example.org"}).status_code == 403


def test_only_an_admin_is_told_where_damaged_books_lie(tmp_path):
    (tmp_path / "alpha.kontier").write_text("no database at all, but long enough to be looked at" * 9)
    users = Users(open_registry(str(tmp_path)))
    users.add("anna", PASSWORD, admin=True)
    users.add("bruno", PASSWORD, clients=["alpha"])
    with serving(tmp_path) as server:
        for name, told in (("anna", str(tmp_path / "alpha.kontier")), ("bruno", "")):
            with server.http(users.add_token(name, "erp"), "alpha") as http:
                assert ok(http.get("/counts"), 503)["error"]["file"] == told

"""The books that a server keeps open, and its demo."""

import threading

import pytest
from samples.server import refusal, serving

from kontier import Books, KontierError
from kontier.books.clients.directory import ClientDirectory
from kontier.domain.problems import InputError
from kontier.domain.progress import silent
from kontier.web import clients
from kontier.web.clients import ClientView, ServedClients
from kontier.web.errors import RefusedError
from kontier.web.security.authentication import Visitor


def test_books_that_were_closed_to_save_memory_open_again(folder, monkeypatch):
    monkeypatch.setattr(clients, "MAX_OPEN_BOOKS", 1)
    served = ServedClients(ClientDirectory(folder))
    first = served.find("alpha").books
    assert served.find("alpha").books is first and served.find("beta").books.lines.counts()["open"] == 0
    assert served.find("alpha").books is not first and first.lines.counts()["open"] == 4
    served.close()


def test_a_demo_that_fails_leaves_no_client(tmp_path, monkeypatch):
    def fail(books, progress):
        books.imports.create_books()
        raise InputError("page.nothing_to_export")

    monkeypatch.setattr("kontier.demo.build.fill", fail)
    served = ServedClients(ClientDirectory(tmp_path))
    with pytest.raises(KontierError):
        served.open_demo(silent)
    assert served.list() == []


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


def test_a_name_in_the_address_never_reaches_other_files(tmp_path):
    (tmp_path / "served").mkdir()
    with Books(tmp_path / "outside.kontier") as outside:
        outside.imports.create_books()
    with serving(tmp_path / "served") as server, server.http() as http:
        for name in ("..%2Foutside", "..%5Coutside", "%00"):
            refusal(http.get(f"/api/clients/{name}/counts"), 404)
        for name in (" ", "x" * 201):
            assert (
                refusal(http.post("/api/clients", json={"name": name}), 422)
                == "This name cannot be used for a client."
            )


def test_closing_waits_for_the_thread_that_warms_the_books(folder, monkeypatch):
    may_finish, finished = threading.Event(), []
    monkeypatch.setattr(clients, "_warm_caches", lambda books: finished.append(may_finish.wait()))
    served = ServedClients(ClientDirectory(folder))
    assert served.find("alpha").books
    threading.Timer(0.1, may_finish.set).start()
    served.close()
    assert finished == [True]


def test_a_client_is_renamed_and_deleted_through_the_api(server):
    with server.http() as http:
        assert http.post("/api/clients/alpha/rename", json={"name": "A/B"}).json()["title"] == "A/B"
        assert http.get("/api/clients/alpha/counts").json()["open"] == 4
        refusal(http.delete("/api/clients/alpha?confirmation=alpha"), 422)
        assert "deleted" in http.delete("/api/clients/alpha?confirmation=A/B").json()["backup"]
        refusal(http.get("/api/clients/alpha/counts"), 404)
        assert http.post("/api/clients", json={"name": "alpha"}).json() == {"name": "alpha", "title": "alpha"}
        assert http.get("/api/clients/alpha/counts").json()["open"] == 0


def test_only_an_admin_renames_and_deletes(folder):
    served = ServedClients(ClientDirectory(folder))
    view = ClientView(served, Visitor("bruno", admin=False, clients=("alpha",)))
    for step in view.rename, view.delete:
        with pytest.raises(RefusedError):
            step("alpha", "alpha")
    served.close()

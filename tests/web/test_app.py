"""Building the application, and its static files."""

import mimetypes

import pytest
from samples.einvoices import ubl
from samples.server import ok, refusal, serving, upload

from kontier import KontierError, Source
from kontier.web.app import create_app


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


def test_static_files_give_nothing_else_away(server):
    with server.http(None) as http:
        assert http.get("/static/logo.svg").status_code == 200
        assert http.get("/static/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"url": "https://kontier.example.org"}]
)
def test_other_machines_are_served_only_with_named_users(tmp_path, options):
    with pytest.raises(KontierError, match="Serving other machines needs named users"):
        create_app(tmp_path, **options)


def test_serving_changes_nothing_in_the_folder(tmp_path):
    with serving(tmp_path) as server, server.http() as http:
        assert ok(http.get("/api/clients"))["items"] == []
        assert http.get("/").status_code == 200
        refusal(http.post("/api/clients/new/imports", files=upload(Source("a.xml", ubl()))), 404)
    assert not list(tmp_path.iterdir())


def test_scripts_keep_their_type_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with serving(tmp_path) as server, server.http(None) as http:
        assert http.get("/static/js/frame.js").headers["content-type"].startswith("text/javascript")

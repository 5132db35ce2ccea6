import json

import pytest
from samples.ledger import small_firm
from typer.testing import CliRunner

from kontier import Books
from kontier.cli.main import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command in this process, which is many times quicker than the `kontier` fixture."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KONTIER_USER", "anna")

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return list(map(json.loads, result.stdout.splitlines())) if "jsonl" in arguments else result.output

    return invoke


@pytest.fixture
def line_ids(tmp_path):
    with Books(tmp_path / "books.kontier") as books:
        return small_firm(books)

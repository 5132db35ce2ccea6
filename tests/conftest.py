import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from samples.ledger import small_firm

from kontier import Books

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def books(tmp_path):
    with Books(tmp_path / "books.kontier") as opened:
        yield opened


@pytest.fixture
def kontier(tmp_path):
    """Run the real command in the test's folder, where it finds the same books as the `books` fixture."""

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "kontier", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        if "jsonl" in arguments:
            done.records = [json.loads(line) for line in done.stdout.split("\n") if line]
        return done

    return run


@pytest.fixture
def folder(tmp_path):
    """Two clients: alpha with a history and four open lines, beta empty."""
    with Books(tmp_path / "alpha.kontier") as alpha, Books(tmp_path / "beta.kontier") as beta:
        small_firm(alpha)
        beta.imports.create_books()
    return tmp_path

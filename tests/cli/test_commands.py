import subprocess
import sys

import pytest

from kontier.cli.commands import COMMANDS, load_commands

REPORT = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from kontier.cli.main import run
run()
"""
SLOW = {"babel", "alembic", "fastapi", "joblib", "lxml", "pyoxigraph", "pypdf", "rich", "sklearn"}


def loaded_modules(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", REPORT, *arguments], cwd=folder, capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


@pytest.mark.parametrize("module", COMMANDS)
def test_the_list_names_every_command_of_its_modules(module):
    assert load_commands(module).keys() == COMMANDS[module].keys()


def test_help_loads_no_command(tmp_path):
    modules = loaded_modules(tmp_path, "--help")
    assert "kontier.cli.commands" in modules
    assert not modules & {*SLOW, "numpy", "sqlalchemy", *(f"kontier.cli.{module}" for module in COMMANDS)}


def test_importing_and_suggesting_for_a_table_load_only_what_they_need(tmp_path):
    (tmp_path / "lines.csv").write_text("supplier,description,amount,account\nMuster AG,Toner,10.00,4930\n")
    assert not loaded_modules(tmp_path, "import", "lines.csv") & {*SLOW, "numpy"}
    assert not loaded_modules(tmp_path, "suggest", "lines.csv", "--format", "jsonl") & SLOW


def test_a_mistyped_command_is_answered_with_the_closest(kontier):
    assert "Did you mean 'suggest'?" in kontier("sugest", status=2).stderr

import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from kontier.cli.output import _format_cell
from kontier.i18n.localizer import Localizer, activated

FULL = Path("/dev/full")


@pytest.mark.skipif(not FULL.exists(), reason="this system has no device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_cannot_be_written_ends_in_one_line(books, unbuffered):
    books.imports.create_books()
    command = [sys.executable, "-m", "kontier", "precision", "--books", books.location]
    with FULL.open("w") as full:
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=environment)
    assert (done.returncode, done.stderr) == (1, "The command could not finish: No space left on device.\n")


@pytest.mark.parametrize(("language", "expected"), [("en", "1,000.00"), ("it", "1.000,00")])
def test_a_table_groups_thousands_as_the_text_around_it_does(language, expected):
    with activated(Localizer(language)):
        assert _format_cell(Decimal("1000.00")) == expected

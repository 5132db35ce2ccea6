import errno
import itertools
import os
import subprocess
import sys

import pytest
from samples.exports import NEWCOMER, confirm_line, datev_client

from kontier import Books
from kontier.domain.exports import ExportOptions
from kontier.domain.problems import InputError

FILES = ["EXTF_Buchungsstapel_2025.csv", "EXTF_Debitoren_Kreditoren.csv", "originals.zip"]

# Exports, and stops to be killed at the nth step that touches the disk or commits.
STOPPING_EXPORT = """
import os, sys, time
from sqlalchemy import Connection
from kontier import Books
from kontier.domain.exports import ExportOptions

steps = iter(range(int(sys.argv[1]), -1, -1))

def stopping(function):
    def step(*arguments):
        if not next(steps):
            print("stopped", flush=True)
            time.sleep(60)
        return function(*arguments)
    return step

os.fsync, os.rename, Connection.commit = map(stopping, (os.fsync, os.rename, Connection.commit))
Books("books.kontier").exports.write("export", ExportOptions(originals=True))
"""


def ready_books(folder):
    books = Books(folder / "books.kontier")
    datev_client(books)
    confirm_line(books, **NEWCOMER)
    return books


def visible(folder):
    return {
        batch.name: sorted(file.name for file in batch.iterdir()) for batch in folder.glob("export/[!.]*")
    }


def test_a_month_end_on_the_command_line(kontier, tmp_path):
    with ready_books(tmp_path) as books:
        confirm_line(books, "Büro", number="RE-2")
    checked = kontier("export", "--dry-run", status=1)
    assert (
        checked.stdout == "Dry run (datev); invoices: 1, lines: 1, net: 100.00 EUR.\n"
        "For adviser 1001, client 42, SKR03.\nNew creditor 70011: Neu GmbH\n"
    )
    assert checked.stderr.startswith("Held back, invoice RE-2 of Musterbüro Bedarf GmbH: Line 1: ")
    assert (
        kontier("export", "--originals", "--format", "jsonl", status=1).records[0]["batch"]["files"] == FILES
    )
    assert visible(tmp_path) == {"batch-0001": FILES}
    assert os.path.join("copy", "batch-0001") in kontier("exports", "again", 1, "--to", "copy").stdout  # noqa: PTH118
    assert "Withdrew batch 1." in kontier("exports", "withdraw", 1).stdout
    assert kontier("exports", "list", "--format", "jsonl").records[0]["state"] == "withdrawn"


def test_a_kill_at_any_step_leaves_no_half_export(tmp_path):
    states = set()
    for step in itertools.count():
        (folder := tmp_path / str(step)).mkdir()
        ready_books(folder).close()
        with subprocess.Popen(
            [sys.executable, "-c", STOPPING_EXPORT, str(step)], cwd=folder, stdout=-1
        ) as process:
            if not process.stdout.readline():
                break
            process.kill()
        with Books(folder / "books.kontier") as books:
            recorded = books.exports.list().total
            states.add((recorded, bool(visible(folder))))
            assert visible(folder) in ({}, {"batch-0001": FILES})
            assert books.exports.check().invoices == 1 - recorded
            books.exports.write(folder / "export", ExportOptions(originals=True))
            assert [batch.state for batch in books.exports.list().items] == ["written"]
            on_disk = {file.name: file.read_bytes() for file in folder.glob("export/[!.]*/*")}
            assert on_disk == {file.name: file.content for file in books.exports.files(1)}
            assert not list(folder.glob("export/*.partial"))
    assert process.returncode == 0
    assert states == {(0, False), (1, False), (1, True)}


def test_a_full_disk_leaves_neither_files_nor_a_batch(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with ready_books(tmp_path) as books:
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(InputError, match="The export cannot be written: No space left on device"):
            books.exports.write(tmp_path / "export")
        assert not list(tmp_path.glob("export/*batch*"))
        assert (books.exports.list().total, books.exports.check().invoices) == (0, 1)
        assert books.suppliers.get("Neu GmbH").party.creditor == ""

"""Each client's batches have a place of their own."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from samples.exports import confirm_line, datev_client

from kontier import Books

EXPORT_ON_SIGNAL = """
import sys
from kontier import Books
exports = Books(sys.argv[1]).exports
exports.check()
print(flush=True)
sys.stdin.readline()
print(exports.write(sys.argv[2]).batch.folder)
"""


def fill(location, number):
    with Books(location) as books:
        datev_client(books)
        confirm_line(books, number=number)


def export_at_once(locations, target):
    with ExitStack() as stack:
        command = [sys.executable, "-c", EXPORT_ON_SIGNAL]
        processes = [
            stack.enter_context(subprocess.Popen([*command, place, target], stdin=-1, stdout=-1, text=True))
            for place in locations
        ]
        for process in processes:
            process.stdout.readline()
        for process in processes:
            process.stdin.close()
        return [Path(process.stdout.read().strip()) for process in processes]


def test_clients_that_export_at_once_never_share_a_folder(location, tmp_path):
    locations = [location, *(tmp_path / year / "books.kontier" for year in "abc")]
    for index, place in enumerate(locations):
        if index:
            place.parent.mkdir()
        fill(place, f"RE-{index}")
    folders = export_at_once(locations, tmp_path / "out")
    assert len(set(folders)) == 4
    for index, (place, folder) in enumerate(zip(locations, folders, strict=True)):
        (file,) = folder.iterdir()
        assert f'"RE-{index}"'.encode() in file.read_bytes()
        with Books(place) as books:
            confirm_line(books, number="RE-9")
            assert Path(books.exports.write(tmp_path / "out").batch.folder) == folder.with_name("batch-0002")


def test_the_folder_is_named_after_the_books_unless_they_have_the_default_name(tmp_path):
    for name, expected in {"rossi": "rossi", "books": ".", "batch-0001": "batch-0001-client"}.items():
        fill(tmp_path / f"{name}.kontier", "RE-1")
        with Books(tmp_path / f"{name}.kontier") as books:
            folder = books.exports.write(tmp_path / "out").batch.folder
            assert Path(folder) == tmp_path / "out" / expected / "batch-0001"
            assert books.exports.download(1).name == f"EXTF_Buchungsstapel_2025_batch-0001_{name}.csv"


def test_another_clients_batches_from_an_older_kontier_are_not_in_the_way(tmp_path):
    (tmp_path / "batch-0001").mkdir()
    (tmp_path / "batch-0001" / "postings.csv").touch()
    fill(tmp_path / "books.kontier", "RE-1")
    with Books(tmp_path / "books.kontier") as books:
        assert Path(books.exports.write(tmp_path).batch.folder) == tmp_path / "books" / "batch-0001"

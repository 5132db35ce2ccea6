import os
import zipfile

import pytest
from samples.einvoices import archive

from kontier.domain.files import Source
from kontier.domain.problems import Problem
from kontier.formats.sources import unpack


def test_folders_are_walked_in_order_without_clutter(tmp_path):
    books = ["books.kontier", "books.kontier-wal", "books.kontier.cache/model.npz"]
    for name in ["b.xml", "a/z.xml", "a/.DS_Store", "Thumbs.db", "~$open.xlsx", ".git/x", *books]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(name.encode())
    assert list(unpack([tmp_path])) == [Source(str(tmp_path / n), n.encode()) for n in ["a/z.xml", "b.xml"]]


def test_archives_within_archives_are_opened():
    packed = archive({"b.xml": b"1", "in.zip": archive({"a.xml": b"2"}), "__MACOSX/._b.xml": b"", "d/": b""})
    assert list(unpack([Source("x.zip", packed)])) == [
        Source("x.zip/b.xml", b"1"),
        Source("x.zip/in.zip/a.xml", b"2"),
    ]


def test_no_name_leads_out_of_its_archive(tmp_path):
    (tmp_path / "x.zip").write_bytes(archive({"../../a.xml": b"1", "/b.xml": b"2", "..\\c.xml": b"3"}))
    names = {source.name for source in unpack([tmp_path / "x.zip"])}
    assert names == {f"{tmp_path / 'x.zip'}/{name}.xml" for name in "abc"}
    assert [path.name for path in tmp_path.iterdir()] == ["x.zip"]


@pytest.mark.parametrize("part", ["[Content_Types].xml", "mimetype"])
def test_a_spreadsheet_stays_whole(part):
    sheet = Source("t.xlsx", archive({part: b"", "sheet.xml": b""}))
    assert list(unpack([sheet])) == [sheet]


def test_a_missing_file_does_not_stop_the_others():
    unpacked = list(unpack(["no such.xml", Source("a", b"1")]))
    assert unpacked == [
        Problem("file.not_found", file="no such.xml"),
        Source("a", b"1"),
    ]


def test_nothing_to_read_is_said(tmp_path):
    causes = [problem.cause for problem in unpack([tmp_path, Source("x.zip", archive({}))])]
    assert causes == ["There are no files in it."] * 2


def test_a_damaged_member_does_not_stop_the_others():
    packed = archive({"a.xml": b"first", "b.xml": b"second"}, zipfile.ZIP_STORED).replace(b"first", b"FIRST")
    damaged, whole = unpack([Source("x.zip", packed)])
    assert (damaged.file, damaged.cause) == ("x.zip/a.xml", "This part of the ZIP archive is damaged.")
    assert whole.content == b"second"


def test_a_password_is_named():
    packed = bytearray(archive({"a.xml": b"1"}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    (problem,) = unpack([Source("x.zip", bytes(packed))])
    assert problem.cause == "The ZIP archive is protected by a password."


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege there")
def test_a_link_back_up_is_not_followed_in_circles(tmp_path):
    (tmp_path / "a.xml").write_bytes(b"1")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [source.content for source in unpack([tmp_path])] == [b"1"]

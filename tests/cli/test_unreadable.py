import pytest

from kontier import Books, KontierError, Source


def test_a_file_is_listed_saved_tried_again_and_dismissed(run, tmp_path):
    with Books(tmp_path / "books.kontier") as books:
        books.imports.create_books()
        books.imports.add(Source("cut.xml", b"<Invoice><ID>"))
    assert "cut.xml" in run("unreadable")
    run("unreadable", "save", "1", str(tmp_path / "saved.xml"))
    assert (tmp_path / "saved.xml").read_bytes() == b"<Invoice><ID>"
    with pytest.raises(KontierError, match=r"cut\.xml"):
        run("unreadable", "retry", "1")
    run("unreadable", "dismiss", "1", "Sent again")
    assert run("unreadable", "--format", "jsonl") == []
    assert "Sent again" in run("unreadable", "--dismissed")
    run("unreadable", "restore", "1")
    (listed,) = run("unreadable", "--format", "jsonl")
    assert listed["problem"]["cause"]

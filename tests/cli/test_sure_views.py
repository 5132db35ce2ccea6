from typer.testing import CliRunner

from kontier import Books
from kontier.cli import sure_views
from kontier.cli.main import app


def answer(text):
    return CliRunner().invoke(app, ["review", "accept-sure", "--ask"], input=text).output


def test_nothing_is_booked_without_a_yes(run, line_ids):
    assert "4930 (cost centre K1)" in run("review", "accept-sure", "--dry-run")
    for text in ("\n", "", "no\n"):
        assert "Accept 3 lines? [y/N]\nNothing was booked." in answer(text)
    assert "changed 3 lines" in answer("y\n")


def test_a_line_that_changed_during_the_question_is_left(run, line_ids, monkeypatch):
    def agree_later(_):
        with Books("books.kontier") as books:
            books.review.postpone(line_ids[0], user="bea")
        return True

    monkeypatch.setattr(sure_views, "_is_agreed", agree_later)
    output = answer("")
    assert "changed 2 lines" in output
    assert f"1 line had changed meanwhile and was left: {line_ids[0]}" in output

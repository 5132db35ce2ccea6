# ruff: noqa: F811 - the imported fixtures run these tests on both databases
"""Listing, creating, renaming and deleting clients."""

import secrets
import shutil

import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.ledger import everything, small_firm

from kontier import Books, KontierError
from kontier.books.clients.directory import ClientDirectory
from kontier.domain.problems import ConflictError, InputError


def test_a_new_client_is_listed_and_its_title_is_taken_in_any_letter_case(tmp_path):
    with ClientDirectory(tmp_path) as directory:
        assert directory.create(" Rossi  S.r.l. ") == "Rossi S.r.l"
        assert directory.titles() == {"Rossi S.r.l": "Rossi S.r.l."}
        with pytest.raises(ConflictError) as caught:
            directory.create("ROSSI S.R.L.")
    assert caught.value.problem.code == "client.name_taken"


def test_any_text_is_a_title_and_its_books_stay_in_the_folder(tmp_path):
    titles = ["Müller/Meier \u2013 GbR", "a/b", "a:b", "../up", "..", "CON", "東京" * 90, "<b>&", ".x"]
    with ClientDirectory(tmp_path) as directory:
        names = [directory.create(title) for title in titles]
        assert directory.titles() == dict(zip(names, titles, strict=True))
    assert {path.name for path in tmp_path.glob("*.kontier")} == {f"{name}.kontier" for name in names}


def test_a_deleted_client_can_be_restored(books):
    small_firm(books)
    before, title = everything(books), f"Alt/Neu \u2013 {secrets.token_hex(4)}"
    with ClientDirectory(books.location) as directory:
        name = directory.default_client
        assert directory.rename(name, title) == books.title() == directory.titles()[name]
        with pytest.raises(InputError, match="was not deleted"):
            directory.delete(name, "yes")
        place = directory.delete(title, title)
        assert name not in directory.names()
        with pytest.raises(KontierError):
            books.accounts.add("4980")
        books.close()
        place = directory.location_of(place.partition("?client=")[2]) if "?" in place else place
    with Books(books.location) as restored, Books(place) as backup:
        restored.backups.restore(place)
        assert (everything(restored), restored.title()) == (before, title)
        backup._store.remove()


def test_neither_a_right_nor_a_plain_copy_outlives_its_client(folder):
    shutil.copy(folder / "alpha.kontier", folder / "copy.kontier")
    with ClientDirectory(folder) as directory:
        directory.rename("alpha", "A/B")
        assert directory.users.add("bruno", "a long password", clients=["a/b", "beta"]).clients[0] == "alpha"
        directory.delete("alpha", "A/B")
        assert directory.names() == ["beta"]
        assert directory.users.list()[0].clients == ("beta",)

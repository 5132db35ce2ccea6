"""Listing and creating clients."""

import pytest

from kontier.books.clients.directory import ClientDirectory
from kontier.domain.problems import ConflictError


def test_a_new_client_is_listed_and_its_name_is_taken_in_any_letter_case(tmp_path):
    with ClientDirectory(tmp_path) as directory:
        assert directory.create(" Rossi  S.r.l. ") == "Rossi S.r.l"
        assert directory.names() == ["Rossi S.r.l"]
        with pytest.raises(ConflictError) as caught:
            directory.create("ROSSI S.R.L")
    assert caught.value.problem.code == "client.name_taken"

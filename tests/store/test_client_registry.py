"""Finding the clients of a folder."""

import pytest

from kontier import KontierError
from kontier.store.client_registry import open_registry


def test_a_named_file_is_served_with_its_neighbours_whatever_its_ending(folder):
    (folder / "alpha.kontier").rename(folder / "alpha.db")
    registry = open_registry(str(folder / "alpha.db"))
    assert (registry.clients(), registry.location(registry.default_client)) == (
        ["alpha.db", "beta"],
        str(folder / "alpha.db"),
    )
    with pytest.raises(KontierError, match="There is no such folder"):
        open_registry(str(folder / "misspelt"))

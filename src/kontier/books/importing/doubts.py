"""The warnings that tell an import's user what matching has left in doubt."""

from collections import Counter
from collections.abc import Collection, Iterator

from sqlalchemy import Connection

from kontier.books.matching.doubts import open_overlaps
from kontier.domain.problems import Problem
from kontier.domain.records import Likeness
from kontier.store import imports, matches

_NAMED_ONE_BY_ONE = 10


def doubt_warnings(connection: Connection, file_ids: Collection[int]) -> Iterator[tuple[int, Problem]]:
    """The doubts that these files have raised, each with the id of the later file."""
    rows = Counter[tuple[int, int]]()
    for overlap in (*open_overlaps(connection), *matches.doubtful_overlaps(connection, "journal")):
        rows[overlap.files] += len(overlap.pairs) * (overlap.files[1] in file_ids)
    files = imports.files_by_id(connection, [earlier for earlier, _ in +rows])
    for (earlier, later), count in (+rows).items():
        yield later, Problem("imports.doubtful_overlap", count=count, other=files[earlier].name)
    for file_id, suspected in matches.suspected_since(connection, file_ids).items():
        if len(suspected) > _NAMED_ONE_BY_ONE:
            yield file_id, Problem("imports.possible_duplicates", count=len(suspected))
            continue
        for likeness, number, supplier in suspected:
            if likeness is Likeness.VERSION:
                yield file_id, Problem("imports.number_used_twice", number=number, supplier=supplier)
            else:
                yield file_id, Problem("imports.possible_duplicate", number=number, supplier=supplier)

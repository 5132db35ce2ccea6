"""The books as RDF: export and SPARQL."""

import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection
from xxhash import xxh3_64_hexdigest

from kontier.books.atomic_files import Target, save
from kontier.books.knowledge.query_process import run_query
from kontier.domain.choices import one_of
from kontier.domain.graph import DEFAULT_ROWS, DEFAULT_SECONDS, ExampleQuery, GraphFormat, QueryResult
from kontier.domain.problems import InputError, StoreError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.graph import examples, rdf
from kontier.store import knowledge, line_search, lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.state import version
from kontier.store.training_checksum import checksum

MAX_SECONDS = 3600
MAX_ROWS = 1_000_000
MAX_CHARACTERS = 100_000
_FORMAT_BY_SUFFIX = {".ttl": GraphFormat.TURTLE, ".nt": GraphFormat.NTRIPLES}


class Graph:
    """The books as an RDF graph: the ontology, the chart and all lines, with the paths that rules use."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._build_lock = threading.Lock()

    def stream(
        self, form: GraphFormat | str = GraphFormat.TURTLE, progress: Progress = silent
    ) -> Iterator[bytes]:
        """The graph as the books stand at this call, a part at a time."""
        form = one_of(GraphFormat, form)
        with self._store.reading() as connection:
            parts = rdf.turtle(_read_contents(connection), progress)
        return (
            map(_to_ntriples, parts)
            if form == GraphFormat.NTRIPLES
            else map(str.encode, chain([rdf.HEADER], parts))
        )

    def export(
        self,
        target: Target,
        form: GraphFormat | str | None = None,
        *,
        replace: bool = False,
        progress: Progress = silent,
    ) -> None:
        """Write the graph to a file, whole or not at all: as N-Triples if it ends in .nt, else as Turtle."""
        form = form or _FORMAT_BY_SUFFIX.get(Path(target).suffix.lower(), GraphFormat.TURTLE)
        save(target, self.stream(form, progress), replace)

    def ontology(self) -> str:
        """The ontology alone, as Turtle."""
        return rdf.HEADER + rdf.ontology()

    def examples(self) -> Sequence[ExampleQuery]:
        """The queries that come with Kontier."""
        return examples.list_examples()

    def example(self, name: str, values: Mapping[str, str] | None = None) -> ExampleQuery:
        """One example query, with other values for its parameters."""
        return examples.fill_example(name, values or {})

    def query(
        self,
        sparql: str,
        seconds: float = DEFAULT_SECONDS,
        limit: int = DEFAULT_ROWS,
        progress: Progress = silent,
    ) -> QueryResult:
        """Answer a SELECT, ASK, CONSTRUCT or DESCRIBE query. The export's prefixes need no declaring.

        The first query after a change of the books builds the graph, which does not count towards `seconds`.
        """
        _check_query_limits(sparql, seconds, limit)
        folder = self._current_triple_store(progress)
        try:
            return run_query(folder, sparql, seconds, limit)
        except StoreError:  # damaged, or just replaced by a newer one
            shutil.rmtree(folder, ignore_errors=True)
            return run_query(self._current_triple_store(progress), sparql, seconds, limit)

    def _current_triple_store(self, progress: Progress) -> Path:
        """The folder of a triple store of the current books, which is built if the cache has none."""
        try:
            cache = self._store.cache_folder
            with self._build_lock:
                with self._store.reading() as connection:
                    stamp = ascii((version(connection), checksum(connection), self.ontology()))
                    folder = cache / f"graph-{xxh3_64_hexdigest(stamp.encode())}"
                    if folder.exists():
                        return folder
                    contents = _read_contents(connection)
                for outdated in set(cache.glob("graph-*")) - set(cache.glob(f"{folder.name}*")):
                    shutil.rmtree(outdated, ignore_errors=True)
                _build_triple_store(folder, contents, progress)
        except OSError as error:
            raise StoreError(
                "query.graph_not_built", file=self._store.name, reason=error.strerror or str(error)
            ) from None
        return folder


def _read_contents(connection: Connection) -> rdf.RdfInput:
    """Read all that the graph holds. Lines booked `once` come without their account, which is read apart."""
    all_lines = lines.changed_since(connection, -1)
    not_learned = lines.by_ids(connection, (line.id for line in all_lines if not line.account))
    booked_once = {line.id: line.account for line in not_learned if line.account}
    return rdf.RdfInput(
        all_lines,
        booked_once,
        knowledge.currencies(connection),
        chart(connection),
        knowledge.topic_choices(connection),
        {
            stored.line.id: stored.parts
            for stored in lines.stored(connection, line_search.split_ids(connection))
        },
    )


def _build_triple_store(folder: Path, contents: rdf.RdfInput, progress: Progress) -> None:
    """Build a triple store in a temporary folder, and move it to `folder` when it is complete."""
    import pyoxigraph

    with tempfile.TemporaryDirectory(
        prefix=folder.name, dir=folder.parent, ignore_cleanup_errors=True
    ) as scratch:
        source, draft = Path(scratch, "graph.ttl"), Path(scratch, "store")
        with source.open("wb") as file:
            file.writelines(map(str.encode, chain([rdf.HEADER], rdf.turtle(contents, progress))))
        progress(ProgressStep.INDEXING_GRAPH, 0, 0)
        triples = pyoxigraph.Store(draft)
        triples.bulk_load(path=source, lenient=True)
        triples.optimize()  # merging what the loader wrote makes joins on large books many times quicker
        del triples  # closes it
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # otherwise another process was quicker
                raise


def _to_ntriples(part: str) -> bytes:
    from pyoxigraph import RdfFormat, parse, serialize

    return serialize(parse(rdf.HEADER + part, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""


def _check_query_limits(sparql: str, seconds: float, limit: int) -> None:
    if len(sparql) > MAX_CHARACTERS:
        raise InputError("query.too_long", maximum=MAX_CHARACTERS)
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError("query.seconds_out_of_range", seconds=seconds, maximum=MAX_SECONDS)
    if not 1 <= limit <= MAX_ROWS:
        raise InputError("query.rows_out_of_range", rows=limit, maximum=MAX_ROWS)

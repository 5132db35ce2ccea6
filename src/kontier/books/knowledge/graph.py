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
from kontier.books.knowledge.query_process import ask
from kontier.domain.choices import one_of
from kontier.domain.graph import DEFAULT_ROWS, DEFAULT_SECONDS, ExampleQuery, GraphFormat, QueryResult
from kontier.domain.problems import InputError, StoreError
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.graph import examples, rdf
from kontier.store import knowledge, lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.learned import checksum
from kontier.store.state import version

MOST_SECONDS = 3600
MOST_ROWS = 1_000_000
MOST_CHARACTERS = 100_000
_ENDINGS = {".ttl": GraphFormat.TURTLE, ".nt": GraphFormat.NTRIPLES}


class Graph:
    """The ontology, the chart and all lines, with the paths that rules are counted on."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._building = threading.Lock()

    def stream(
        self, form: GraphFormat | str = GraphFormat.TURTLE, progress: Progress = silent
    ) -> Iterator[bytes]:
        """The graph as the books stand at this call, a part at a time."""
        form = one_of(GraphFormat, form, "graph format")
        with self._store.reading() as connection:
            parts = rdf.turtle(_holdings(connection), progress)
        return (
            map(_ntriples, parts)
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
        form = form or _ENDINGS.get(Path(target).suffix.lower(), GraphFormat.TURTLE)
        save(target, self.stream(form, progress), replace)

    def ontology(self) -> str:
        """The ontology alone, as Turtle."""
        return rdf.HEADER + rdf.ontology()

    def examples(self) -> Sequence[ExampleQuery]:
        """The queries that come with Kontier."""
        return examples.examples()

    def example(self, name: str, values: Mapping[str, str] | None = None) -> ExampleQuery:
        """One example query, with other values for its parameters."""
        return examples.example(name, values or {})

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
        _refuse_excess(sparql, seconds, limit)
        folder = self._built(progress)
        try:
            return ask(folder, sparql, seconds, limit)
        except StoreError:  # damaged, or just replaced by a newer one
            shutil.rmtree(folder, ignore_errors=True)
            return ask(self._built(progress), sparql, seconds, limit)

    def _built(self, progress: Progress) -> Path:
        """The folder of a triple store that holds the books as they stand."""
        try:
            cache = self._store.cache_folder
            with self._building:
                with self._store.reading() as connection:
                    stamp = ascii((version(connection), checksum(connection), self.ontology()))
                    folder = cache / f"graph-{xxh3_64_hexdigest(stamp.encode())}"
                    if folder.exists():
                        return folder
                    holdings = _holdings(connection)
                for outdated in set(cache.glob("graph-*")) - set(cache.glob(f"{folder.name}*")):
                    shutil.rmtree(outdated, ignore_errors=True)
                _build(folder, holdings, progress)
        except OSError as error:
            cause = f"The graph cannot be built beside the books: {error.strerror or error}."
            raise StoreError(cause, "Check your permissions and the free space.", self._store.name) from None
        return folder


def _holdings(connection: Connection) -> rdf.GraphContents:
    found = lines.changed_since(connection, -1)
    untaught = lines.by_ids(connection, (line.id for line in found if not line.account))
    once = {line.id: line.account for line in untaught if line.account}
    return rdf.GraphContents(
        found, once, knowledge.currencies(connection), chart(connection), knowledge.topic_choices(connection)
    )


def _build(folder: Path, holdings: rdf.GraphContents, progress: Progress) -> None:
    import pyoxigraph

    with tempfile.TemporaryDirectory(
        prefix=folder.name, dir=folder.parent, ignore_cleanup_errors=True
    ) as scratch:
        source, draft = Path(scratch, "graph.ttl"), Path(scratch, "store")
        with source.open("wb") as file:
            file.writelines(map(str.encode, chain([rdf.HEADER], rdf.turtle(holdings, progress))))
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


def _ntriples(part: str) -> bytes:
    from pyoxigraph import RdfFormat, parse, serialize

    return serialize(parse(rdf.HEADER + part, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""


def _refuse_excess(sparql: str, seconds: float, limit: int) -> None:
    if len(sparql) > MOST_CHARACTERS:
        raise InputError(f"The query is longer than {MOST_CHARACTERS:,} characters.", "Shorten it.")
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"A query cannot be given {seconds:g} seconds.", f"Allow up to {MOST_SECONDS:,}.")
    if not 1 <= limit <= MOST_ROWS:
        raise InputError(
            f"{limit} rows cannot be given.", f"Ask for 1 to {MOST_ROWS:,}, or export the graph."
        )

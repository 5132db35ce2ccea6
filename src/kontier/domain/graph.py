"""Types for the RDF view of the books: export formats, query results and example queries."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

DEFAULT_SECONDS = 30
DEFAULT_ROWS = 10_000

Value = str | bool | int | Decimal | None


class GraphFormat(StrEnum):
    """The file format of an RDF export."""

    TURTLE = "turtle"
    NTRIPLES = "ntriples"


@dataclass(frozen=True, slots=True)
class QueryResult:
    """A query's result, with nodes as prefixed names. It is `truncated` if there were more rows."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    truncated: bool


@dataclass(frozen=True, slots=True)
class ExampleQuery:
    """A question in the reader's language, and its SPARQL. `parameters` holds the values that can be set."""

    name: str
    question: str
    sparql: str
    parameters: dict[str, str]

"""The books as RDF: its file formats, and questions to it."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

DEFAULT_SECONDS = 30
DEFAULT_ROWS = 10_000

Value = str | bool | int | Decimal | None


class GraphFormat(StrEnum):
    """How RDF is written."""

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
    """A question and its SPARQL. `parameters` holds the values that can be set, as they are now."""

    name: str
    question: str
    sparql: str
    parameters: dict[str, str]

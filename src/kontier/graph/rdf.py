"""The graph as RDF: the same paths that learning counts, written as Turtle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from importlib.resources import files

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.coding import Coding, part_amounts
from kontier.domain.knowledge import TopicChoice
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.suggestions import Path
from kontier.graph.names import HAS_ACCOUNT, PREFIXES, STEPS, literal, node, term
from kontier.graph.paths import TOPIC_PATHS, VALUE_PATHS, ColumnarGraph

HEADER = "".join(f"@prefix {prefix}: <{name}> .\n" for prefix, name in PREFIXES.items()) + "\n"

_LINES_AT_ONCE = 10_000
_NAMED_AS_WRITTEN = (Path.SUPPLIER, Path.AREA)

Facts = Iterable[tuple[str, str]]
"""Predicates with their objects, both as Turtle. A blank object says nothing."""


@dataclass(frozen=True, slots=True)
class RdfInput:
    """The data that the RDF is written from.

    `lines` have an account only if it is learned from. `once` has, by line id, the accounts of lines that
    were booked "this once". `currencies` is by invoice id, and `splits` by line id.
    """

    lines: Sequence[Line]
    once: Mapping[int, str]
    currencies: Mapping[int, str]
    chart: Mapping[str, Account]
    choices: Sequence[TopicChoice]
    splits: Mapping[int, Coding] = field(default_factory=dict)


def ontology() -> str:
    """The ontology as Turtle that follows the `HEADER`."""
    return files("kontier.graph").joinpath("ontology.ttl").read_text("utf-8")


def turtle(contents: RdfInput, progress: Progress) -> Iterator[str]:
    """The ontology and the data, in parts that are each complete Turtle after the `HEADER`."""
    yield ontology() + "\n"
    yield "".join(map(_account, contents.chart.values()))
    writer = _TurtleWriter(contents)
    for start in range(0, len(contents.lines), _LINES_AT_ONCE):
        progress(ProgressStep.MAKING_GRAPH, start, len(contents.lines))
        yield writer.part(ColumnarGraph(contents.lines[start : start + _LINES_AT_ONCE], contents.choices))


class _TurtleWriter:
    """Writes lines as Turtle a part at a time, describing each node that they lead to only once."""

    def __init__(self, contents: RdfInput) -> None:
        self._contents = contents
        self._accounts = {number: node("account", number) for number in contents.chart} | {"": ""}
        self._current_accounts = {
            number: self._accounts[current_account(number, contents.chart) or number]
            for number in self._accounts
        }
        self._terms: dict[Path, dict[str, str]] = defaultdict(dict)
        self._invoices: set[int] = set()
        self._new_nodes: list[str] = []

    def part(self, graph: ColumnarGraph) -> str:
        paths = _next_paths(None)
        columns = [map(self._objects(graph, path).__getitem__, _places(graph, path)) for path in paths]
        predicates, seller = [STEPS[path].predicate for path in paths], paths.index(Path.SUPPLIER)
        lines = [
            self._invoice(line, objects[seller]) + self._line(line, zip(predicates, objects, strict=True))
            for line, *objects in zip(graph.lines, *columns, strict=True)
        ]
        text = "".join([*self._new_nodes, *lines])
        self._new_nodes.clear()
        return text

    def _objects(self, graph: ColumnarGraph, path: Path) -> list[str]:
        """The objects at the end of a path, for each of the distinct values that `_places` points to."""
        if path in TOPIC_PATHS:
            return self._topics(graph, path)
        values = graph.values[path]
        first_rows = np.unique(values.places, return_index=True)[1].tolist()
        further = [
            (STEPS[next_path].predicate, self._objects(graph, next_path), _places(graph, next_path))
            for next_path in _next_paths(path)
        ]
        terms = []
        for name, row in zip(values.names, first_rows, strict=True):
            label = getattr(graph.lines[row], VALUE_PATHS[path][0]) if path in _NAMED_AS_WRITTEN else name
            facts = ((predicate, ends[places[row]]) for predicate, ends, places in further)
            terms.append(name and (self._terms[path].get(name) or self._add_node(path, name, label, facts)))
        return terms

    def _topics(self, graph: ColumnarGraph, path: Path) -> list[str]:
        topics, known = graph.topics[path], self._terms[path]
        _, entries, topic_indices = np.unique(topics.codes, return_index=True, return_inverse=True)
        terms = [
            known.get(name) or self._add_node(path, name, name, ()) for name in map(topics.name, entries)
        ]
        terms_by_text: list[dict[str, None]] = [{} for _ in graph.values[TOPIC_PATHS[path][0]].names]
        for text, topic in zip(topics.texts.tolist(), topic_indices.tolist(), strict=True):
            terms_by_text[text][terms[topic]] = None
        return [" , ".join(text_terms) for text_terms in terms_by_text]

    def _add_node(self, path: Path, name: str, label: str, facts: Facts) -> str:
        """Describe a node that has not appeared before, and return its name."""
        subject = self._terms[path][name] = term(path, name)
        if kind := STEPS[path].kind:
            self._new_nodes.append(_describe(subject, kind, [("rdfs:label", literal(label)), *facts]))
        return subject

    def _invoice(self, line: Line, seller: str) -> str:
        subject = f"invoice:{line.invoice_id}"
        link = f"{subject} inv:hasInvoiceLine line:{line.id} .\n"
        if line.invoice_id in self._invoices:
            return link
        self._invoices.add(line.invoice_id)
        facts = (
            ("inv:invoiceNumber", _text(line.invoice)),
            ("inv:dateOfIssue", f'"{line.date}"^^xsd:date' if line.date else ""),
            ("inv:hasSeller", seller),
            ("k:currency", _text(self._contents.currencies.get(line.invoice_id, ""))),
        )
        return _describe(subject, "k:Invoice", facts) + link

    def _line(self, line: Line, paths: Facts) -> str:
        facts = (
            ("k:position", str(line.position)),
            ("k:serviceDescription", _text(line.description)),
            (HAS_ACCOUNT, self._current_accounts[line.account]),
            ("k:bookedTo", self._accounts[self._contents.once.get(line.id, line.account)]),
            ("k:taxKey", _text(line.tax_key)),
            ("k:costCentre", _text(line.cost_centre)),
            *paths,
        )
        text = _describe(f"line:{line.id}", "k:Line", facts)
        return text + "".join(self._parts(line)) if line.id in self._contents.splits else text

    def _parts(self, line: Line) -> Iterator[str]:
        coding = self._contents.splits[line.id]
        amounts = part_amounts(line.amount or Decimal(0), coding)
        for position, (part, amount) in enumerate(zip(coding, amounts, strict=True), 1):
            subject = f"line:{line.id}-{position}"
            facts = (
                ("k:partAccount", self._accounts[part.account]),
                ("k:partAmount", f'"{amount:f}"^^xsd:decimal'),
                ("k:partCostCentre", _text(part.cost_centre or "")),
            )
            yield f"line:{line.id} k:hasPart {subject} .\n" + _describe(subject, "k:Part", facts)


def _account(account: Account) -> str:
    facts = (
        ("k:accountNumber", literal(account.number)),
        ("rdfs:label", _text(account.name)),
        ("k:longDescription", _text(account.description)),
        ("k:isClosed", "true" if account.closed else "false"),
        ("k:hasSuccessor", account.successor and node("account", account.successor)),
    )
    return _describe(node("account", account.number), "k:Account", facts)


def _describe(subject: str, kind: str, facts: Facts) -> str:
    statements = "".join([f" ;\n  {predicate} {objects}" for predicate, objects in facts if objects])
    return f"{subject} a {kind}{statements} .\n"


def _text(text: str) -> str:
    return text and literal(text)


def _next_paths(path: Path | None) -> list[Path]:
    """The paths that go one step further than this one, or that start at the line."""
    return [next_path for next_path, step in STEPS.items() if step.after is path]


def _places(graph: ColumnarGraph, path: Path) -> list[int]:
    """For each line, the place of its value, or of the text that holds its topics."""
    places: list[int] = graph.values[TOPIC_PATHS[path][0] if path in TOPIC_PATHS else path].places.tolist()
    return places

"""The RDF view: the very paths that learning counts, written as Turtle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import TopicChoice
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.suggestions import Path
from kontier.graph.names import HAS_ACCOUNT, PREFIXES, STEPS, literal, node, term
from kontier.graph.paths import TOPIC_PATHS, VALUE_PATHS, PathGraph

HEADER = "".join(f"@prefix {prefix}: <{name}> .\n" for prefix, name in PREFIXES.items()) + "\n"

_LINES_AT_ONCE = 10_000
_NAMED_AS_WRITTEN = (Path.SUPPLIER, Path.AREA)

Facts = Iterable[tuple[str, str]]
"""Predicates with their objects, both as Turtle. A blank object says nothing."""


@dataclass(frozen=True, slots=True)
class GraphContents:
    """What the graph is made from. `lines` have an account only if they teach; `once` has the others'."""

    lines: Sequence[Line]
    once: Mapping[int, str]
    currencies: Mapping[int, str]
    chart: Mapping[str, Account]
    choices: Sequence[TopicChoice]


def ontology() -> str:
    """The ontology as Turtle that follows the `HEADER`."""
    return files("kontier.graph").joinpath("ontology.ttl").read_text("utf-8")


def turtle(holdings: GraphContents, progress: Progress) -> Iterator[str]:
    """The ontology and the data, in parts that are each complete Turtle after the `HEADER`."""
    yield ontology() + "\n"
    yield "".join(map(_account, holdings.chart.values()))
    writer = _Writer(holdings)
    for start in range(0, len(holdings.lines), _LINES_AT_ONCE):
        progress(ProgressStep.MAKING_GRAPH, start, len(holdings.lines))
        yield writer.part(PathGraph(holdings.lines[start : start + _LINES_AT_ONCE], holdings.choices))


class _Writer:
    """Describes lines a part at a time, and each node that they lead to once."""

    def __init__(self, holdings: GraphContents) -> None:
        self._holdings = holdings
        self._accounts = {number: node("account", number) for number in holdings.chart} | {"": ""}
        self._heirs = {
            number: self._accounts[current_account(number, holdings.chart) or number]
            for number in self._accounts
        }
        self._terms: dict[Path, dict[str, str]] = defaultdict(dict)
        self._invoices: set[int] = set()
        self._new_nodes: list[str] = []

    def part(self, graph: PathGraph) -> str:
        paths = _onward(None)
        columns = [map(self._ends(graph, path).__getitem__, _places(graph, path)) for path in paths]
        predicates, seller = [STEPS[path].predicate for path in paths], paths.index(Path.SUPPLIER)
        lines = [
            self._invoice(line, objects[seller]) + self._line(line, zip(predicates, objects, strict=True))
            for line, *objects in zip(graph.lines, *columns, strict=True)
        ]
        text = "".join([*self._new_nodes, *lines])
        self._new_nodes.clear()
        return text

    def _ends(self, graph: PathGraph, path: Path) -> list[str]:
        """The objects at the end of a path, for each of the distinct values that `_places` points to."""
        if path in TOPIC_PATHS:
            return self._topics(graph, path)
        values = graph.values[path]
        first_rows = np.unique(values.places, return_index=True)[1].tolist()
        further = [
            (STEPS[each].predicate, self._ends(graph, each), _places(graph, each)) for each in _onward(path)
        ]
        terms = []
        for name, row in zip(values.names, first_rows, strict=True):
            label = getattr(graph.lines[row], VALUE_PATHS[path][0]) if path in _NAMED_AS_WRITTEN else name
            facts = ((predicate, ends[places[row]]) for predicate, ends, places in further)
            terms.append(name and (self._terms[path].get(name) or self._introduce(path, name, label, facts)))
        return terms

    def _topics(self, graph: PathGraph, path: Path) -> list[str]:
        topics, known = graph.topics[path], self._terms[path]
        _, entries, which = np.unique(topics.codes, return_index=True, return_inverse=True)
        terms = [
            known.get(name) or self._introduce(path, name, name, ()) for name in map(topics.name, entries)
        ]
        held: list[dict[str, None]] = [{} for _ in graph.values[TOPIC_PATHS[path][0]].names]
        for text, topic in zip(topics.texts.tolist(), which.tolist(), strict=True):
            held[text][terms[topic]] = None
        return [" , ".join(each) for each in held]

    def _introduce(self, path: Path, name: str, label: str, facts: Facts) -> str:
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
            ("k:currency", _text(self._holdings.currencies.get(line.invoice_id, ""))),
        )
        return _describe(subject, "k:Invoice", facts) + link

    def _line(self, line: Line, paths: Facts) -> str:
        facts = (
            ("k:position", str(line.position)),
            ("k:serviceDescription", _text(line.description)),
            (HAS_ACCOUNT, self._heirs[line.account]),
            ("k:bookedTo", self._accounts[self._holdings.once.get(line.id, line.account)]),
            ("k:taxKey", _text(line.tax_key)),
            ("k:costCentre", _text(line.cost_centre)),
            *paths,
        )
        return _describe(f"line:{line.id}", "k:Line", facts)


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
    said = "".join([f" ;\n  {predicate} {objects}" for predicate, objects in facts if objects])
    return f"{subject} a {kind}{said} .\n"


def _text(text: str) -> str:
    return text and literal(text)


def _onward(path: Path | None) -> list[Path]:
    """The paths that go one step further than this one, or that start at the line."""
    return [each for each, step in STEPS.items() if step.after is path]


def _places(graph: PathGraph, path: Path) -> list[int]:
    """For each line, the place of its value, or of the text that holds its topics."""
    places: list[int] = graph.values[TOPIC_PATHS[path][0] if path in TOPIC_PATHS else path].places.tolist()
    return places

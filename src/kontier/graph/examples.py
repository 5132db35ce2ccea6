"""The example queries in `queries/`. In these files, a VALUES clause with a single text is a parameter."""

import re
from collections.abc import Mapping
from importlib.resources import files

from kontier.domain.graph import ExampleQuery
from kontier.domain.problems import InputError, NotFoundError
from kontier.graph.names import literal
from kontier.graph.topics import phrase
from kontier.i18n.localizer import gettext as _

_PARAMETER = re.compile(r'VALUES \?(\w+) \{ "([^"]*)" \}')


def list_examples() -> list[ExampleQuery]:
    """All example queries, sorted by name, with their questions in the active language."""
    questions, queries = _questions(), []
    for file in sorted(files("kontier.graph").joinpath("queries").iterdir(), key=lambda file: file.name):
        name, sparql = file.name.removesuffix(".rq"), file.read_text("utf-8")
        queries.append(ExampleQuery(name, questions[name], sparql, dict(_PARAMETER.findall(sparql))))
    return queries


def fill_example(name: str, values: Mapping[str, str]) -> ExampleQuery:
    """The example query of this name, with these values for its parameters."""
    by_name = {query.name: query for query in list_examples()}
    if name not in by_name:
        raise NotFoundError("graph.unknown_example", name=name, names=list(by_name))
    query = by_name[name]
    for unknown in values.keys() - query.parameters.keys():
        if not query.parameters:
            raise InputError("graph.example_without_parameters", name=name, parameter=unknown)
        raise InputError(
            "graph.unknown_parameter", name=name, parameter=unknown, parameters=list(query.parameters)
        )
    parameters = {**query.parameters, **values}
    if "topic" in parameters:  # LCASE in the query would keep the engine from using its index
        parameters["topic"] = phrase(parameters["topic"])
    sparql = _PARAMETER.sub(
        lambda match: f"VALUES ?{match[1]} {{ {literal(parameters[match[1]])} }}", query.sparql
    )
    return ExampleQuery(name, query.question, sparql, parameters)


def _questions() -> dict[str, str]:
    """The question that each example answers, which its file repeats in English in its first line."""
    return {
        "account-totals": _("How much was booked to each account in each year?"),
        "accounts-by-topic": _("Which accounts did the lines with a description topic go to?"),
        "booked-differently": _(
            "Where did one supplier's lines with the same text go to different accounts?"
        ),
        "largest-suppliers": _("Which suppliers invoiced the most?"),
        "possible-duplicates": _(
            "Which invoices share their supplier, date and total, and might have been billed twice?"
        ),
        "sellers-by-topic": _("Which suppliers have a topic in their name, and lines on an account?"),
        "shared-topics": _(
            "Which lines on an account have a description topic in common with another line on it?"
        ),
        "unused-accounts": _("Which open accounts have no line at all?"),
    }

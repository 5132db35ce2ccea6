"""The example queries. Each file starts with its question, and a VALUES clause of one text is a parameter."""

import re
from collections.abc import Mapping
from importlib.resources import files

from kontier.domain.graph import ExampleQuery
from kontier.domain.problems import InputError, NotFoundError
from kontier.graph.names import literal
from kontier.graph.topics import phrase

_PARAMETER = re.compile(r'VALUES \?(\w+) \{ "([^"]*)" \}')


def examples() -> list[ExampleQuery]:
    """All of them, by name."""
    found = []
    for file in sorted(files("kontier.graph").joinpath("queries").iterdir(), key=lambda file: file.name):
        sparql = file.read_text("utf-8")
        question = sparql.partition("\n")[0].removeprefix("# ")
        found.append(
            ExampleQuery(file.name.removesuffix(".rq"), question, sparql, dict(_PARAMETER.findall(sparql)))
        )
    return found


def example(name: str, values: Mapping[str, str]) -> ExampleQuery:
    """One of them, with these values for its parameters."""
    known = {each.name: each for each in examples()}
    if name not in known:
        raise NotFoundError(f'There is no example "{name}".', f"Choose one of: {', '.join(known)}.")
    query = known[name]
    for unknown in values.keys() - query.parameters.keys():
        remedy = f"It has: {', '.join(query.parameters) or 'none'}."
        raise InputError(f'The example "{name}" has no parameter "{unknown}".', remedy)
    parameters = {**query.parameters, **values}
    if "topic" in parameters:  # LCASE in the query would keep the engine from using its index
        parameters["topic"] = phrase(parameters["topic"])
    sparql = _PARAMETER.sub(
        lambda found: f"VALUES ?{found[1]} {{ {literal(parameters[found[1]])} }}", query.sparql
    )
    return ExampleQuery(name, query.question, sparql, parameters)

"""Writing learned rules in the text format of the rule learner AnyBURL, under their names in RDF."""

from kontier.domain.knowledge import LearnedRule, RuleKind
from kontier.domain.suggestions import Condition
from kontier.graph.names import HAS_ACCOUNT, node, predicates, term
from kontier.graph.topics import normalise


def format_rule(rule: LearnedRule) -> str:
    """A line of AnyBURL's rule file: predictions, correct ones, their ratio and the rule, tab-separated.

    AnyBURL takes every body for one path and would misapply two conditions, so such rules become comments.
    """
    if rule.kind is RuleKind.CYCLIC:
        (link,) = predicates(rule.conditions[0].path)
        head, body = "Y", [f"{link}(X,A)", f"{link}(B,A)", f"{HAS_ACCOUNT}(B,Y)"]
    else:
        head, body = (
            node("account", rule.account),
            [pattern for condition in rule.conditions for pattern in _triple_patterns(condition)],
        )
    comment = "# " if len(rule.conditions) > 1 else ""
    counts = f"{comment}{rule.predicted}\t{rule.correct}\t{rule.correct / rule.predicted}"
    return f"{counts}\t{HAS_ACCOUNT}(X,{head}) <= {', '.join(body)}\n"


def _triple_patterns(condition: Condition) -> list[str]:
    """A condition as `predicate(subject,object)`, once for each edge from the line X to the value."""
    links = predicates(condition.path)
    ends = [*"XA"[: len(links)], term(condition.path, normalise(condition.value))]
    return [f"{link}({ends[place]},{ends[place + 1]})" for place, link in enumerate(links)]

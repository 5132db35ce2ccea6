"""Bringing a table of expert rules into the books."""

import datetime
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from kontier.books.knowledge.expert_checks import RuleChecker, account_meant
from kontier.domain.files import Source, TableOptions
from kontier.domain.knowledge import ExpertRule, RuleImport
from kontier.domain.problems import InputError, Problem
from kontier.formats.rule_tables import read_rules
from kontier.formats.sources import Given, unpack
from kontier.predict.expert import key, scope
from kontier.store import knowledge
from kontier.store.accounts import chart
from kontier.store.database import Store


def import_rules(
    store: Store, file: Given, options: TableOptions | None, sole: bool, user: str
) -> RuleImport:
    """Add a table's rules, all or none. With `sole`, every other rule is removed."""
    source = _single(file)
    with _located(file=source.name):
        rows, warnings = read_rules(source, options)
    with store.writing() as connection:
        with _located(file=source.name):
            wanted = _checked(connection, rows, warnings)
        known = {scope(rule): rule for rule in knowledge.expert_rules(connection)}
        kept = [(known[each], rule) for each, rule in wanted.items() if each in known]
        changed = [(old, new) for old, new in kept if (old.account, old.note) != (new.account, new.note)]
        for old, new in changed:
            overwrite(connection, old, new, user)
        added = knowledge.add_rules(
            connection, [signed(rule, user) for each, rule in wanted.items() if each not in known]
        )
        removed = [rule.id for each, rule in known.items() if sole and each not in wanted]
        knowledge.dismiss_rules(connection, removed)
    remarks = tuple(each.at(source.name) for each in warnings)
    return RuleImport(tuple(added), len(changed), len(kept) - len(changed), len(removed), remarks)


def signed(rule: ExpertRule, user: str) -> ExpertRule:
    """The rule as this person's, from today."""
    return replace(rule, author=user, created=datetime.date.today())


def overwrite(connection: Connection, old: ExpertRule, new: ExpertRule, user: str) -> ExpertRule:
    """Put a rule in another's place. Unless only the note differs, the old one counts as removed."""
    if key(old) == key(new):
        new = replace(new, id=old.id, author=old.author, created=old.created)
    else:
        knowledge.add_rules(connection, [old], dismissed=True)
        new = replace(signed(new, user), id=old.id)
    knowledge.change_rule(connection, new)
    return new


def _single(file: Given) -> Source:
    first, *others = islice(unpack([file]), 2)
    if isinstance(first, Problem):
        raise InputError(first.cause, first.remedy, first.file)
    if others:
        raise InputError("It comes with other files.", "Give one table of rules.", first.name)
    return first


def _checked(
    connection: Connection, rows: Mapping[str, ExpertRule], warnings: list[Problem]
) -> dict[Hashable, ExpertRule]:
    checker, accounts = RuleChecker(connection), chart(connection)
    found: dict[Hashable, tuple[str, ExpertRule]] = {}
    for place, given in rows.items():
        with _located(place=place):
            rule = checker.clean(given)
            rule = replace(rule, account=account_meant(rule.account, accounts))
            earlier, twin = found.setdefault(scope(rule), (place, rule))
            if twin.account != rule.account:
                raise InputError(
                    f"The same conditions lead to {twin.account} in {earlier}.", "Keep one of the two rows."
                )
        if accounts[rule.account].closed:
            warnings.append(
                Problem(f"Account {rule.account} is closed, so the rule is inactive.", place=place)
            )
    return {each: rule for each, (_, rule) in found.items()}


@contextmanager
def _located(**where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problem = Problem(error.problem.cause, error.problem.remedy, **where)  # type: ignore[arg-type]
        raise InputError(problem.cause, problem.remedy, problem.file, problem.place) from None

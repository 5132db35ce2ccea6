"""Bringing a table of expert rules into the books."""

import datetime
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.knowledge.expert_checks import RuleChecker, resolve_account
from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.domain.files import Source, TableOptions
from kontier.domain.knowledge import ExpertRule, RuleImport
from kontier.domain.problems import InputError, Problem
from kontier.formats.rule_tables import read_rules
from kontier.formats.sources import Given, unpack
from kontier.i18n.messages import Message
from kontier.predict.expert import normalised_conditions, rule_hash
from kontier.store import knowledge
from kontier.store.accounts import chart


class RuleTable(NamedTuple):
    """A file's name, its rules by their location, and the warnings from reading it."""

    name: str
    rows: Mapping[Message, ExpertRule]
    warnings: list[Problem]


def read_table(file: Given, options: TableOptions | None) -> RuleTable:
    """Read one file of rules."""
    source = _single_file(file)
    with _locating_errors(file=source.name):
        return RuleTable(source.name, *read_rules(source, options, parse_treatment))


def import_rules(connection: Connection, table: RuleTable, remove_others: bool, user: str) -> RuleImport:
    """Add a table's rules. With `remove_others`, rules that it does not hold are removed."""
    name, rows, warnings = table
    with _locating_errors(file=name):
        imported = _check_rows(connection, rows, warnings)
    stored = {normalised_conditions(rule): rule for rule in knowledge.expert_rules(connection)}
    pairs = [(stored[conditions], rule) for conditions, rule in imported.items() if conditions in stored]
    changed = [
        (old, new)
        for old, new in pairs
        if (old.account, old.coding, old.note) != (new.account, new.coding, new.note)
    ]
    for old, new in changed:
        replace_rule(connection, old, new, user)
    added = knowledge.add_rules(
        connection,
        [with_author(rule, user) for conditions, rule in imported.items() if conditions not in stored],
    )
    removed = [rule.id for conditions, rule in stored.items() if remove_others and conditions not in imported]
    knowledge.dismiss_rules(connection, removed)
    located_warnings = tuple(warning.at(name) for warning in warnings)
    return RuleImport(tuple(added), len(changed), len(pairs) - len(changed), len(removed), located_warnings)


def with_author(rule: ExpertRule, user: str) -> ExpertRule:
    """The rule with this person as its author, created today."""
    return replace(rule, author=user, created=datetime.date.today())


def replace_rule(connection: Connection, old: ExpertRule, new: ExpertRule, user: str) -> ExpertRule:
    """Store a rule under another's id. Unless only the note differs, the old one is kept as dismissed."""
    if rule_hash(old) == rule_hash(new):
        new = replace(new, id=old.id, author=old.author, created=old.created)
    else:
        knowledge.add_rules(connection, [old], dismissed=True)
        new = replace(with_author(new, user), id=old.id)
    knowledge.change_rule(connection, new)
    return new


def _single_file(file: Given) -> Source:
    first, *others = islice(unpack([file]), 2)
    if isinstance(first, Problem):
        raise InputError(first)
    if others:
        raise InputError("expert.several_files", file=first.name)
    return first


def _check_rows(
    connection: Connection, rows: Mapping[Message, ExpertRule], warnings: list[Problem]
) -> dict[Hashable, ExpertRule]:
    """The rows' cleaned rules by their conditions. Adds a warning for each rule on a closed account."""
    checker, accounts = RuleChecker(connection), chart(connection)
    by_conditions: dict[Hashable, tuple[Message, ExpertRule]] = {}
    for location, row_rule in _with_parts_joined(rows).items():
        with _locating_errors(location=location):
            rule = checker.clean(row_rule)
            coding = tuple(
                replace(part, account=resolve_account(part.account, accounts)) for part in rule.coding
            )
            rule = replace(rule, account=resolve_account(rule.account, accounts), coding=coding)
            first_location, first_rule = by_conditions.setdefault(
                normalised_conditions(rule), (location, rule)
            )
            if (first_rule.account, first_rule.coding) != (rule.account, rule.coding):
                raise InputError("expert.conflicting_rows", account=first_rule.account, row=first_location)
        closed = (number for number in rule.accounts if accounts[number].closed)
        warnings += [Problem("expert.account_closed", location=location, account=number) for number in closed]
    return {conditions: rule for conditions, (_, rule) in by_conditions.items()}


def _with_parts_joined(rows: Mapping[Message, ExpertRule]) -> dict[Message, ExpertRule]:
    """Rows with a share and the same conditions are the parts of one rule, which stands at the first."""
    joined: dict[Message, ExpertRule] = {}
    first_locations: dict[Hashable, Message] = {}
    for location, rule in rows.items():
        is_share = rule.coding[0].percent is not None and rule.coding[0].percent != 100
        first = first_locations.setdefault(normalised_conditions(rule), location) if is_share else location
        earlier = joined.get(first, replace(rule, coding=()))
        joined[first] = replace(earlier, coding=earlier.coding + rule.coding, note=earlier.note or rule.note)
    return joined


@contextmanager
def _locating_errors(file: str = "", location: Message | None = None) -> Iterator[None]:
    """Add a file or a location to any input error raised in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problem.at(file, location)) from None

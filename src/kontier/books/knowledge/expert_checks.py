"""What an expert rule must meet before it is tried out or stored."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.importing.master_data import load_directory
from kontier.books.master_data.supplier_directory import SupplierDirectory
from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError
from kontier.formats.limits import AMOUNT_DIGITS
from kontier.formats.rule_tables import TOPIC_SEPARATOR
from kontier.graph.topics import phrase
from kontier.predict.expert import conditions

_MOST_TOPICS = 50
_MOST_CHARACTERS = 2000
_MOST_DECIMALS = 9


class RuleChecker:
    """Brings rules into the books' own spelling, and refuses those that could never work."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def clean(self, rule: ExpertRule) -> ExpertRule:
        """The rule without stray spaces and repeated topics, and with its supplier's stored name."""
        _refuse_oversize(rule)
        topics = (" ".join(TOPIC_SEPARATOR.sub(" ", topic).split()) for topic in rule.topics)
        rule = replace(
            rule,
            account=rule.account.strip(),
            topics=tuple({phrase(topic): topic for topic in topics if topic}.values()),
            supplier=self._stored_name(" ".join(rule.supplier.split())),
            area=" ".join(rule.area.split()),
            note=rule.note.strip(),
        )
        _refuse_senseless(rule)
        return rule

    @cached_property
    def _directory(self) -> SupplierDirectory:
        return load_directory(self._connection)

    def _stored_name(self, supplier: str) -> str:
        found = self._directory.find(Party(supplier)) if phrase(supplier) else None
        return self._directory.parties[found].name if found else supplier


def account_meant(number: str, chart: Mapping[str, Account]) -> str:
    """The chart's account for a table's cell, from which a spreadsheet may have dropped leading zeros."""
    if number in chart:
        return number
    padded = [each for each in chart if each.lstrip("0") == number]
    if len(padded) != 1:
        raise InputError(f'There is no account "{number}".', "Check the number, or add the account first.")
    return padded[0]


def _refuse_oversize(rule: ExpertRule) -> None:
    texts = rule.account, rule.supplier, rule.area, rule.note, *rule.topics
    if len(rule.topics) > _MOST_TOPICS or max(map(len, texts)) > _MOST_CHARACTERS:
        cause = f"A rule has at most {_MOST_TOPICS} topics, and {_MOST_CHARACTERS:,} characters in each text."
        raise InputError(cause, "Shorten it.")
    for amount in (rule.min_amount, rule.max_amount):
        if amount is not None and not _is_money(amount):
            raise InputError("A limit of the rule is not an amount.", "Write it like 1234.50.")


def _is_money(amount: Decimal) -> bool:
    return amount.is_finite() and -_MOST_DECIMALS <= amount.adjusted() < AMOUNT_DIGITS


def _refuse_senseless(rule: ExpertRule) -> None:
    if not rule.account:
        raise InputError("The rule has no account.", "Name the account that its lines belong on.")
    if not conditions(rule):
        remedy = "Give a topic, a supplier, an area, an amount range or valid dates."
        raise InputError("The rule has no condition, and would take every line.", remedy)
    for text in (*rule.topics, rule.supplier, rule.area):
        if text and not phrase(text):
            raise InputError(f'"{text}" has no letters or digits.', "Conditions are compared word by word.")
    if rule.min_amount is not None and rule.max_amount is not None and rule.min_amount > rule.max_amount:
        raise InputError(f"No amount lies from {rule.min_amount} to {rule.max_amount}.", "Swap the two.")
    if rule.valid_from and rule.valid_to and rule.valid_from > rule.valid_to:
        raise InputError(f"No day lies from {rule.valid_from} to {rule.valid_to}.", "Swap the two.")

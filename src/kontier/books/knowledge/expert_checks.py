"""Cleaning and validating an expert rule before it is previewed or stored."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.knowledge.expert_codings import with_clean_coding
from kontier.books.master_data.supplier_directory import SupplierDirectory
from kontier.books.master_data.supplier_names import load_directory
from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError
from kontier.formats.limits import AMOUNT_DIGITS
from kontier.formats.rule_tables import TOPIC_SEPARATOR
from kontier.graph.topics import phrase
from kontier.predict.expert import count_conditions

_MAX_TOPICS = 50
_MAX_CHARACTERS = 2000
_MAX_DECIMALS = 9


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
        rule = with_clean_coding(rule)
        _refuse_unworkable(rule)
        return rule

    @cached_property
    def _directory(self) -> SupplierDirectory:
        return load_directory(self._connection)

    def _stored_name(self, supplier: str) -> str:
        supplier_id = self._directory.find(Party(supplier)) if phrase(supplier) else None
        return self._directory.parties[supplier_id].name if supplier_id else supplier


def resolve_account(number: str, chart: Mapping[str, Account]) -> str:
    """The chart's account for a table's cell, from which a spreadsheet may have dropped leading zeros."""
    if number in chart:
        return number
    matches = [account for account in chart if account.lstrip("0") == number]
    if len(matches) != 1:
        raise InputError("account.not_in_chart", account=number)
    return matches[0]


def _refuse_oversize(rule: ExpertRule) -> None:
    texts = rule.account, rule.supplier, rule.area, rule.note, *rule.topics
    if len(rule.topics) > _MAX_TOPICS or max(map(len, texts)) > _MAX_CHARACTERS:
        raise InputError("expert.rule_too_large", topics=_MAX_TOPICS, characters=_MAX_CHARACTERS)
    for amount in (rule.min_amount, rule.max_amount):
        if amount is not None and not _is_money(amount):
            raise InputError("expert.limit_not_an_amount")


def _is_money(amount: Decimal) -> bool:
    return amount.is_finite() and -_MAX_DECIMALS <= amount.adjusted() < AMOUNT_DIGITS


def _refuse_unworkable(rule: ExpertRule) -> None:
    if not rule.account:
        raise InputError("expert.no_account")
    if not count_conditions(rule):
        raise InputError("expert.no_condition")
    for text in (*rule.topics, rule.supplier, rule.area):
        if text and not phrase(text):
            raise InputError("expert.blank_condition", text=text)
    if rule.min_amount is not None and rule.max_amount is not None and rule.min_amount > rule.max_amount:
        raise InputError("expert.empty_amount_range", low=rule.min_amount, high=rule.max_amount)
    if rule.valid_from and rule.valid_to and rule.valid_from > rule.valid_to:
        raise InputError("expert.empty_date_range", first=rule.valid_from, last=rule.valid_to)

"""A full journal in a table: every side of every transaction, as in a French FEC or a prima nota."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import TypeVar

from kontier.charts.names import broad_kind_by_name
from kontier.domain.charts import AccountKind
from kontier.domain.invoices import Party
from kontier.domain.journal import Posting
from kontier.formats.tables.account_classification import classify_accounts, skr_account_length
from kontier.formats.tables.documents import parties
from kontier.formats.tables.headings import normalise
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, posting_roles
from kontier.formats.tables.vocabulary import LINES

T = TypeVar("T")

_NO_NUMBER = {"", "0", "-", "sans", "neant", "néant", "n/a", "s/n", "ohne"}
_NUMBER_IN_TEXT = re.compile(
    r"\b(?:facture|fattura|factura|rechnung|invoice|fact|fatt|fac|ft|rg|re)\b[\s.:#]*(?:n[°or]?\b[.°]?\s*)?"
    r"([\w/-]*\d[\w/-]*)",
    re.IGNORECASE,
)
_NUMBER_AND_NAME = re.compile(r"[\d./-]+ (?:[-–] )?(\D.*)")
_OPENING_JOURNALS = {"an", "ran", "ano", "anv", "ouv"}
_OPENING_TEXT = re.compile(
    r"(report |solde )?[aà][ -]nouveau|(ri)?apertura (dei )?conti|saldo (iniziale|di apertura)"
    r"|opening balance|saldenvortr|saldovortr|eb-wert|asiento de apertura",
    re.IGNORECASE,
)
_MIN_BALANCED_SHARE = 0.7
_MIN_BALANCED_SHARE_WITH_CREDITORS = 0.4


def balanced_runs(table: Table, amounts: Sequence[Decimal]) -> list[list[int]] | None:
    """Each transaction's row indexes, or None unless most rows have their other side in the table.

    A run is a sequence of rows that ends where their amounts add up to zero.
    """
    has_sides = table.has("debit", "side")
    is_fec = has_sides and table.has("journal") and table.has("entry")
    turnover = sum(map(Decimal.copy_abs, amounts), Decimal(0))
    if not turnover or (not is_fec and 2 * sum(amounts, Decimal(0)).copy_abs() > turnover):
        return None
    runs = [run for rows in _group_by_entry(table) for run in _cut_where_balanced(rows, amounts)]
    accounts = table.texts("account")
    balanced = [run for run in runs if not sum(amounts[row] for row in run)]
    balanced_share = sum(len(run) for run in balanced if len({accounts[row] for row in run}) > 1) / len(
        amounts
    )
    names_creditors = any(
        broad_kind_by_name(name) is AccountKind.CREDITOR for name in {*accounts, *table.texts("account_name")}
    )
    if is_fec or (names_creditors and balanced_share >= _MIN_BALANCED_SHARE_WITH_CREDITORS):
        return runs
    return runs if balanced_share >= _MIN_BALANCED_SHARE and (has_sides or len(balanced) > 2) else None


def transactions_from_runs(
    table: Table, amounts: Sequence[Decimal], runs: list[list[int]]
) -> Iterator[Transaction]:
    """One transaction for each run of rows, with a role on every posting."""
    accounts, texts, journals = map(table.texts, ("account", "description", "journal"))
    kinds = classify_accounts(table, [[(accounts[row], amounts[row]) for row in run] for run in runs])
    suppliers, dates, numbers = _row_suppliers(table, kinds), table.dates("date"), _invoice_numbers(table)
    postings, posting_dates = plain_postings(table, amounts), cache(lambda: _posting_dates(table))
    for run in runs:
        text = _first_filled(texts, run) or ""
        leg_kinds = tuple(kinds[accounts[row]] for row in run)
        if normalise(journals[run[0]]) in _OPENING_JOURNALS or _OPENING_TEXT.match(text):
            leg_kinds = (AccountKind.OPENING,) * len(run)
        creditor_first = sorted(run, key=lambda row: kinds[accounts[row]] is not AccountKind.CREDITOR)
        run_suppliers = (suppliers[row] for row in creditor_first if suppliers[row] != Party())
        leg_roles = posting_roles(leg_kinds, [amounts[row] for row in run])
        yield Transaction(
            _first_filled(numbers, creditor_first) or "",
            _first_filled(dates, run) or _first_filled(posting_dates(), run),
            Party()
            if AccountKind.DEBTOR in leg_kinds or AccountKind.OPENING in leg_kinds
            else next(run_suppliers, Party()),
            [
                replace(postings[row], role=role, text=texts[row] or text)
                for row, role in zip(run, leg_roles, strict=True)
            ],
            leg_kinds,
        )


def plain_postings(table: Table, amounts: Sequence[Decimal]) -> list[Posting]:
    """One posting for each row as it stands, without working out its role."""
    texts = map(table.texts, ("account", "description", "booking_area", "tax_key", "cost_centre"))
    foreign = table.amounts("foreign_amount", lenient=True), table.texts("foreign_currency")
    return [
        Posting(
            account,
            amount,
            text=text,
            area=area,
            tax_key=key,
            cost_centre=centre,
            foreign_amount=foreign_amount.copy_sign(amount) if foreign_amount and currency else None,
            currency=currency.upper() if foreign_amount else "",
            row=row,
        )
        for account, text, area, key, centre, foreign_amount, currency, amount, row in zip(
            *texts, *foreign, amounts, table.row_numbers, strict=True
        )
    ]


def _first_filled(cells: Sequence[T], rows: Sequence[int]) -> T | None:
    """The first filled cell of these rows. Many programs print what rows share only once."""
    return next(filter(None, map(cells.__getitem__, rows)), None)


def _posting_dates(table: Table) -> list[datetime.date | None]:
    """A second column of dates, for wages, payments and whatever else has no document."""
    unused_headings = [
        "" if index in table.columns.values() else heading for index, heading in enumerate(table.headings)
    ]
    column = LINES.recognise(unused_headings).get("date") if table.has("date") else None
    columns = {**table.columns, **({} if column is None else {"posting_date": column})}
    return replace(table, columns=columns).dates("posting_date", lenient=True)


def _group_by_entry(table: Table) -> list[list[int]]:
    """Row indexes by journal, entry number and date. A row that lacks all three joins the row above."""
    key_field = "entry" if len(set(table.texts("entry"))) > 1 else "invoice_id"
    groups = defaultdict(list)
    current_key: tuple[str, str, datetime.date | None] = ("", "", None)
    for row, key in enumerate(
        zip(map(normalise, table.texts("journal")), table.texts(key_field), table.dates("date"), strict=True)
    ):
        current_key = key if any(key) else current_key
        groups[current_key].append(row)
    return list(groups.values())


def _cut_where_balanced(rows: list[int], amounts: Sequence[Decimal]) -> list[list[int]]:
    """Split rows into runs, each ending where the running balance returns to zero."""
    runs: list[list[int]] = []
    balance, is_balanced = Decimal(0), False
    for row in rows:
        if not runs or (is_balanced and amounts[row]):
            runs.append([])
        runs[-1].append(row)
        balance += amounts[row]
        is_balanced = not balance and (is_balanced or bool(amounts[row]))
    return runs


def _invoice_numbers(table: Table) -> list[str]:
    """Each row's invoice number, taken from its text where the column holds only a placeholder."""
    numbers = table.texts("invoice_id")
    return [
        number
        if number.lower() not in _NO_NUMBER
        else (match[1] if (match := _NUMBER_IN_TEXT.search(text)) else "")
        for number, text in zip(numbers, table.texts("description"), strict=True)
    ]


def _name_in_account_cell(account: str) -> str:
    """The name in a cell that holds an account's number and name, as some programs print it."""
    return match[1] if (match := _NUMBER_AND_NAME.fullmatch(account)) else ""


def _row_suppliers(table: Table, kinds: Mapping[str, AccountKind]) -> list[Party]:
    """Each row's supplier. A creditor's own account, unlike a collective one, bears its name."""
    rows = list(zip(table.texts("account"), table.texts("account_name"), strict=True))
    length = skr_account_length(table)
    by_personal_account = {
        (account, account_name): Party(name, creditor=account)
        for account, account_name in set(rows)
        for name in [account_name or _name_in_account_cell(account)]
        if kinds[account] is AccountKind.CREDITOR
        and (len(account) > length if length else name and not broad_kind_by_name(name))
    }
    return [
        party if party.name or party.creditor else by_personal_account.get(row, party)
        for party, row in zip(parties(table), rows, strict=True)
    ]

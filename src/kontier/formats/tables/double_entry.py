"""A full journal in a table: every side of every transaction, as in a FEC or an Italian prima nota."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import TypeVar

from kontier.domain.invoices import Party
from kontier.domain.journal import Posting
from kontier.formats.tables.documents import parties
from kontier.formats.tables.headings import plain
from kontier.formats.tables.kinds import Kind, by_name
from kontier.formats.tables.numbering import account_kinds, skr_account_length
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, roles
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
_BALANCED = 0.7
_BALANCED_IF_CREDITORS = 0.4


def balanced_runs(table: Table, amounts: Sequence[Decimal]) -> list[list[int]] | None:
    """The rows of each transaction, if this is a full journal: most rows have their other side."""
    sided = table.has("debit", "side")
    is_fec = sided and table.has("journal") and table.has("entry")
    turnover = sum(map(Decimal.copy_abs, amounts), Decimal(0))
    if not turnover or (not is_fec and 2 * sum(amounts, Decimal(0)).copy_abs() > turnover):
        return None
    runs = [run for rows in _by_entry(table) for run in _cut_where_balanced(rows, amounts)]
    accounts = table.texts("account")
    balanced = [run for run in runs if not sum(amounts[row] for row in run)]
    share = sum(len(run) for run in balanced if len({accounts[row] for row in run}) > 1) / len(amounts)
    named = any(by_name(name) is Kind.CREDITOR for name in {*accounts, *table.texts("account_name")})
    if is_fec or (named and share >= _BALANCED_IF_CREDITORS):
        return runs
    return runs if share >= _BALANCED and (sided or len(balanced) > 2) else None


def transactions(table: Table, amounts: Sequence[Decimal], runs: list[list[int]]) -> Iterator[Transaction]:
    """The transactions that these runs of rows are."""
    accounts, texts, journals = map(table.texts, ("account", "description", "journal"))
    kinds = account_kinds(table, [[(accounts[row], amounts[row]) for row in run] for run in runs])
    suppliers, dates, numbers = _suppliers(table, kinds), table.dates("date"), _numbers(table)
    postings, posted = plain_postings(table, amounts), cache(lambda: _posting_dates(table))
    for run in runs:
        text = _first(texts, run) or ""
        legs = tuple(kinds[accounts[row]] for row in run)
        if plain(journals[run[0]]) in _OPENING_JOURNALS or _OPENING_TEXT.match(text):
            legs = (Kind.OPENING,) * len(run)
        creditor_first = sorted(run, key=lambda row: kinds[accounts[row]] is not Kind.CREDITOR)
        named = (suppliers[row] for row in creditor_first if suppliers[row] != Party())
        booked = roles(legs, [amounts[row] for row in run])
        yield Transaction(
            _first(numbers, creditor_first) or "",
            _first(dates, run) or _first(posted(), run),
            Party() if Kind.DEBTOR in legs or Kind.OPENING in legs else next(named, Party()),
            [
                replace(postings[row], role=role, text=texts[row] or text)
                for row, role in zip(run, booked, strict=True)
            ],
            legs,
        )


def plain_postings(table: Table, amounts: Sequence[Decimal]) -> list[Posting]:
    """Each row as it stands."""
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
            foreign_amount=written.copy_sign(amount) if written and currency else None,
            currency=currency.upper() if written else "",
            row=row,
        )
        for account, text, area, key, centre, written, currency, amount, row in zip(
            *texts, *foreign, amounts, table.numbers, strict=True
        )
    ]


def _first(cells: Sequence[T], rows: Sequence[int]) -> T | None:
    """Many programs print what a transaction's rows share only once."""
    return next(filter(None, map(cells.__getitem__, rows)), None)


def _posting_dates(table: Table) -> list[datetime.date | None]:
    """A second column of dates, for wages, payments and whatever else has no document."""
    spare = ["" if at in table.columns.values() else heading for at, heading in enumerate(table.headings)]
    column = LINES.recognise(spare).get("date") if table.has("date") else None
    columns = {**table.columns, **({} if column is None else {"posting_date": column})}
    return replace(table, columns=columns).dates("posting_date", lenient=True)


def _by_entry(table: Table) -> list[list[int]]:
    """Rows by whatever ties them together. One that lacks all of it belongs to the row above."""
    tie = "entry" if len(set(table.texts("entry"))) > 1 else "invoice_id"
    groups = defaultdict(list)
    last: tuple[str, str, datetime.date | None] = ("", "", None)
    for row, key in enumerate(
        zip(map(plain, table.texts("journal")), table.texts(tie), table.dates("date"), strict=True)
    ):
        last = key if any(key) else last
        groups[last].append(row)
    return list(groups.values())


def _cut_where_balanced(rows: list[int], amounts: Sequence[Decimal]) -> list[list[int]]:
    runs: list[list[int]] = []
    balance, settled = Decimal(0), False
    for row in rows:
        if not runs or (settled and amounts[row]):
            runs.append([])
        runs[-1].append(row)
        balance += amounts[row]
        settled = not balance and (settled or bool(amounts[row]))
    return runs


def _numbers(table: Table) -> list[str]:
    """Where the column for it holds a placeholder, the invoice number may stand in the text."""
    numbers = table.texts("invoice_id")
    return [
        number
        if number.lower() not in _NO_NUMBER
        else (found[1] if (found := _NUMBER_IN_TEXT.search(text)) else "")
        for number, text in zip(numbers, table.texts("description"), strict=True)
    ]


def _name_in(account: str) -> str:
    """Some programs print an account's number and name in one cell."""
    return found[1] if (found := _NUMBER_AND_NAME.fullmatch(account)) else ""


def _suppliers(table: Table, kinds: Mapping[str, Kind]) -> list[Party]:
    """Each row's supplier. A creditor's own account, unlike a collective one, bears its name."""
    rows = list(zip(table.texts("account"), table.texts("account_name"), strict=True))
    length = skr_account_length(table)
    own = {
        (account, given): Party(name, creditor=account)
        for account, given in set(rows)
        for name in [given or _name_in(account)]
        if kinds[account] is Kind.CREDITOR
        and (len(account) > length if length else name and not by_name(name))
    }
    return [
        party if party.name or party.creditor else own.get(row, party)
        for party, row in zip(parties(table), rows, strict=True)
    ]

"""Reading any table: what it is to the books, and what it holds."""

from dataclasses import replace

from kontier.domain.files import Contents, FileRole, ReadOptions, Source
from kontier.domain.problems import InputError, Problem
from kontier.formats.tables.documents import named_accounts, posted_amounts
from kontier.formats.tables.grid import decode
from kontier.formats.tables.invoices import read_invoices
from kontier.formats.tables.journals import read_journal
from kontier.formats.tables.lists import read_chart, read_creditors
from kontier.formats.tables.opening import Search, find_table, is_spreadsheet, take_columns
from kontier.formats.tables.table import Table
from kontier.formats.tables.vocabulary import CHART, CREDITORS, LINES

_LISTS = {FileRole.ACCOUNTS: CHART, FileRole.CREDITORS: CREDITORS}
_OF_POSTINGS = {"date", "amount", "gross", "debit", "credit"}


def read_table(source: Source, options: ReadOptions) -> Contents:
    """What a CSV file, a spreadsheet, a FEC or a DATEV file holds. Never raises for bad input."""
    table = None
    try:
        content = source.content if is_spreadsheet(source.content) else decode(source.content)
        vocabularies = [_LISTS.get(options.role, LINES)] if options.role else [LINES, *_LISTS.values()]
        table = find_table(content, Search(vocabularies, options.table, options.remembered))
        contents = _read(table, options.role or _list_role(table))
    except InputError as error:
        contents = Contents("", problem=replace(error.problem, file=source.name))
    if table:
        warnings = (*table.warnings, *contents.warnings)
        contents = replace(contents, format=table.format, report=table.report(), warnings=warnings)
    warnings = tuple(replace(warning, file=source.name) for warning in contents.warnings)
    return replace(contents, file=source.name, warnings=warnings)


def _read(table: Table, role: FileRole | None) -> Contents:
    take_columns(table, _LISTS.get(role, LINES) if role else LINES)
    if role is FileRole.ACCOUNTS:
        return Contents("", role=role, accounts=read_chart(table))
    if role is FileRole.CREDITORS:
        return Contents("", role=role, creditors=read_creditors(table))
    if role in (FileRole.HISTORY, FileRole.JOURNAL):
        table.require("account")
    if role is FileRole.JOURNAL:
        table.require("amount", "debit", "credit", "gross")
        entries = read_journal(table, posted_amounts(table))
        return Contents("", role=role, entries=entries, accounts=named_accounts(table))
    table.require("supplier", "description", "creditor")
    amounts = posted_amounts(table)
    if role is FileRole.INVOICES or not (role or any(table.texts("account"))):
        return Contents("", role=FileRole.INVOICES, invoices=read_invoices(table, amounts, booked=False))
    return Contents(
        "",
        role=FileRole.HISTORY,
        invoices=read_invoices(table, amounts, booked=True),
        accounts=named_accounts(table),
        warnings=_unbooked(table),
    )


def _list_role(table: Table) -> FileRole | None:
    """Whether the table lists accounts or creditors, and holds no postings."""
    chosen = {name for name, heading in table.options.columns.items() if heading}
    lines, chart, creditors = (
        set(vocabulary.recognise(table.headings)) | chosen for vocabulary in (LINES, CHART, CREDITORS)
    )
    if lines & _OF_POSTINGS:
        return None
    if lines & {"creditor", "vat_id", "fiscal_code", "iban"} and "supplier" in creditors:
        booked = "description" in lines or {"account", "creditor"} <= lines
        return None if booked else FileRole.CREDITORS
    if "supplier" in lines or "account" not in chart or not chart - {"account", "description"}:
        return None
    column = CHART.recognise(table.headings).get("account")
    repeats = column is not None and len({row[column] for row in table.rows}) < 0.9 * len(table.rows) - 1
    return None if repeats and "description" in lines else FileRole.ACCOUNTS


def _unbooked(table: Table) -> tuple[Problem, ...]:
    accounts = table.texts("account")
    if all(accounts):
        return ()
    cause = f"Rows without an account stay open: {accounts.count(''):,}, the first of them here."
    return (Problem(cause, place=table.place(accounts.index(""))),)

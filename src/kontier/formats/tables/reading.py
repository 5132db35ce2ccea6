"""Reading any table: deciding which kind of data it holds, and parsing it as that."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.accounts import Account
from kontier.domain.files import Contents, FileRole, ReadOptions, RequiredField, Source
from kontier.domain.journal import JournalEntry
from kontier.domain.problems import InputError, Problem
from kontier.formats.datev.header import is_header
from kontier.formats.tables.account_classification import skr_account_length
from kontier.formats.tables.delimited import TOP_ROWS
from kontier.formats.tables.documents import named_accounts, posted_amounts
from kontier.formats.tables.headings import assign_columns
from kontier.formats.tables.invoices import read_invoices
from kontier.formats.tables.loading import HeadingSearch, find_table, load_sheets, set_columns
from kontier.formats.tables.master_data import read_chart, read_creditors
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import ledger_accounts
from kontier.formats.tables.vocabulary import CHART, CREDITORS, LINES

_MASTER_DATA_VOCABULARIES = {FileRole.ACCOUNTS: CHART, FileRole.CREDITORS: CREDITORS}
_POSTING_FIELDS = {"date", "amount", "gross", "debit", "credit"}


def read_table(source: Source, options: ReadOptions) -> Contents:
    """What a CSV file, a spreadsheet, a FEC or a DATEV file holds. Never raises for bad input."""
    try:
        contents = _read_file(source, options)
    except InputError as error:
        contents = Contents("", problem=error.problem)
    distinct_warnings = dict.fromkeys(contents.warnings)
    return replace(
        contents,
        file=source.name,
        problem=contents.problem and contents.problem.at(source.name),
        warnings=tuple(warning.at(source.name) for warning in distinct_warnings),
    )


def _read_file(source: Source, options: ReadOptions) -> Contents:
    vocabularies = (
        [_MASTER_DATA_VOCABULARIES.get(options.role, LINES)]
        if options.role
        else [LINES, *_MASTER_DATA_VOCABULARIES.values()]
    )
    search = HeadingSearch(vocabularies, options.table, options.remembered)
    sheets = load_sheets(source.content, search)
    for index, row in enumerate(sheets[0].rows[:TOP_ROWS] if sheets else ()):
        if is_header(row):
            from kontier.formats.datev.reading import read_datev

            return read_datev(sheets[0].rows, index)
    table = find_table(sheets, search)
    try:
        contents = _read_in_role(table, options.role or _master_data_role(table))
    except InputError as error:
        contents = Contents("", problem=error.problem)
    if not (table.rows or contents.problem):
        table.warnings.append(Problem("table.no_rows"))
    return replace(contents, format=table.format, report=table.report(), warnings=tuple(table.warnings))


def _read_in_role(table: Table, role: FileRole | None) -> Contents:
    set_columns(table, _MASTER_DATA_VOCABULARIES.get(role, LINES) if role else LINES)
    if role is FileRole.ACCOUNTS:
        return Contents("", role=role, accounts=read_chart(table))
    if role is FileRole.CREDITORS:
        return Contents("", role=role, creditors=read_creditors(table))
    return _read_postings(table, role)


def _read_postings(table: Table, role: FileRole | None) -> Contents:
    """A table that is no master data: a journal, a history or open invoices."""
    if table.has("account_name") and not table.has("account") and "account" not in table.options.columns:
        table.columns = {**table.columns, "account": table.columns["account_name"]}
    if role in (FileRole.HISTORY, FileRole.JOURNAL):
        table.require(RequiredField.ACCOUNT)
    if role is FileRole.JOURNAL:
        table.require(RequiredField.AMOUNT, RequiredField.DEBIT, RequiredField.CREDIT, RequiredField.GROSS)
    amounts = posted_amounts(table)
    booked = role is not FileRole.INVOICES and bool(role or any(table.texts("account")))
    if booked and _describes_accounts(table) and not sum(filter(None, amounts)):
        chosen = {**table.options.columns, "account_name": table.heading("description")}
        table.columns = assign_columns(table.headings, LINES, chosen)
    if booked and (entries := _journal_entries(table, amounts, role)) is not None:
        return Contents("", role=FileRole.JOURNAL, entries=entries, accounts=_ledger_accounts(table, entries))
    table.require(RequiredField.SUPPLIER, RequiredField.DESCRIPTION, RequiredField.CREDITOR)
    invoices = read_invoices(table, amounts, booked)
    if not booked:
        return Contents("", role=FileRole.INVOICES, invoices=invoices)
    table.warn_of_rows(
        [not account for account in table.texts("account")],
        lambda rows: Problem("table.rows_without_account", rows=rows),
    )
    return Contents("", role=FileRole.HISTORY, invoices=invoices, accounts=named_accounts(table))


def _journal_entries(
    table: Table, amounts: Sequence[Decimal | None], role: FileRole | None
) -> tuple[JournalEntry, ...] | None:
    """The entries of a table that is a journal."""
    from kontier.formats.tables.journals import read_full_journal, read_totals

    entries = read_full_journal(table, amounts)
    return read_totals(table, amounts) if entries is None and role is FileRole.JOURNAL else entries


def _describes_accounts(table: Table) -> bool:
    """Whether the description column holds account names, as Descrizione may beside Dare and Avere."""
    chosen = table.options.columns.keys() & {"description", "account_name"}
    if chosen or table.has("account_name") or not (table.has("debit", "side") and table.has("description")):
        return False
    pairs = set(zip(table.texts("account"), table.texts("description"), strict=True))
    accounts, names = {account for account, _ in pairs}, {name for _, name in pairs}
    return len(table.rows) > len(pairs) == len(accounts) > 1 and len(names) > 0.8 * len(accounts)


def _ledger_accounts(table: Table, entries: Sequence[JournalEntry]) -> tuple[Account, ...]:
    """The accounts that the journal uses, with the names that it gives them."""
    by_number = {account.number: account for account in named_accounts(table)}
    return tuple(
        by_number.get(account.number, account)
        for account in ledger_accounts(entries, skr_account_length(table))
    )


def _master_data_role(table: Table) -> FileRole | None:
    """The role of a table that lists accounts or creditors, or None if it holds postings."""
    chosen = {name for name, heading in table.options.columns.items() if heading}
    lines, chart, creditors = (
        set(vocabulary.recognise(table.headings)) | chosen for vocabulary in (LINES, CHART, CREDITORS)
    )
    if lines & _POSTING_FIELDS:
        return None
    if lines & {"creditor", "vat_id", "fiscal_code", "iban"} and "supplier" in creditors:
        booked = "description" in lines or {"account", "creditor"} <= lines
        return None if booked else FileRole.CREDITORS
    supplier_is_chart_column = (
        LINES.recognise(table.headings).get("supplier") in CHART.recognise(table.headings).values()
    )
    if (
        ("supplier" in lines and not supplier_is_chart_column)
        or "account" not in chart
        or not chart - {"account", "description"}
    ):
        return None
    column = CHART.recognise(table.headings).get("account")
    repeats = column is not None and len({row[column] for row in table.rows}) < 0.9 * len(table.rows) - 1
    return None if repeats and "description" in lines else FileRole.ACCOUNTS

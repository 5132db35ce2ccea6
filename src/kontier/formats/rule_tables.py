"""Expert rules as a table that people edit in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from kontier.domain.coding import TEXT_FIELDS, Part, texts_of, with_texts
from kontier.domain.files import RequiredField, Source, TableOptions
from kontier.domain.knowledge import ExpertRule, ListedRule, RuleTableFormat
from kontier.domain.problems import InputError, Problem
from kontier.domain.spreadsheet_cells import escape_formula
from kontier.domain.tax import TaxTreatment
from kontier.formats.tables.headings import Vocabulary
from kontier.formats.tables.loading import open_table
from kontier.formats.tables.table import Table, shortened
from kontier.formats.tables.writing import Cell, write_csv, write_excel
from kontier.i18n.messages import Message

TOPIC_SEPARATOR = re.compile(r"[,;\n]")
_AMBIGUOUS_EXPONENT = -3

_COLUMN_WIDTHS = {
    "account": 12,
    "account_name": 30,
    "topics": 30,
    "supplier": 30,
    "area": 16,
    "min_amount": 14,
    "max_amount": 14,
    "valid_from": 14,
    "valid_to": 14,
    "note": 50,
    "percent": 10,
    "treatment": 28,
    **dict.fromkeys(TEXT_FIELDS, 22),
}
_TEXT_HEADINGS = {
    "tax_key": "Steuerschlüssel, BU-Schlüssel, codice IVA",
    "cost_centre": "cost center, Kostenstelle, KOST1, centro di costo",
    "second_cost_centre": "second cost center, zweite Kostenstelle, KOST2, secondo centro di costo",
    "booking_text": "Buchungstext, testo della registrazione",
}
_VOCABULARY = Vocabulary(
    account="account number, account no, Konto, Sachkonto, Kontonummer, Konto Nr, conto, codice conto",
    topics="topic, words, keywords, Themen, Thema, Stichwörter, Stichwort, argomenti, parole chiave",
    supplier="supplier name, vendor, Lieferant, fornitore",
    area="booking area, Bereich, Buchungskreis, reparto",
    min_amount="amount from, minimum amount, Betrag von, Betrag ab, importo da, importo minimo",
    max_amount="amount to, maximum amount, Betrag bis, importo a, importo massimo",
    valid_from="gültig ab, gültig von, valida dal, valido dal",
    valid_to="valid until, gültig bis, valida fino al, valido fino al, valida al",
    note="notes, comment, comments, remark, remarks, Notiz, Bemerkung, Kommentar, nota, commento",
    percent="share, percentage, Anteil, Prozent, quota, percentuale",
    treatment="tax treatment, Steuerbehandlung, trattamento, trattamento IVA",
    **{name: _TEXT_HEADINGS.get(name, "") for name in TEXT_FIELDS},
    # These are for the reader, and set nothing.
    account_name="Kontoname, Kontobezeichnung, nome conto, descrizione conto",
    rule="id, no, Regel, Nr, regola",
    state="status, stato",
    author="Autor, autore",
)


def write_rules(
    rules: Iterable[ListedRule],
    table_format: RuleTableFormat,
    format_treatment: Callable[[TaxTreatment], str],
) -> bytes:
    """The rules as a file that `read_rules` takes back. A split has a row for each part."""
    rows = [
        _rule_row(listed, part, format_treatment)
        for listed in rules
        for part in listed.rule.coding or [Part(listed.rule.account)]
    ]
    return (
        write_csv(_COLUMN_WIDTHS, rows)
        if table_format is RuleTableFormat.CSV
        else write_excel(_COLUMN_WIDTHS, rows, "Rules")
    )


def read_rules(
    source: Source, options: TableOptions | None, parse_treatment: Callable[[str], TaxTreatment]
) -> tuple[dict[Message, ExpertRule], list[Problem]]:
    """The rule at each place of the table, with one part and not yet checked, and any warnings."""
    table = open_table(source, _VOCABULARY, options)
    table.require(RequiredField.ACCOUNT)
    _refuse_unknown_columns(table)
    rules = map(
        ExpertRule,
        _unescaped_texts(table, "account"),
        (tuple(filter(str.strip, TOPIC_SEPARATOR.split(cell))) for cell in _unescaped_texts(table, "topics")),
        _unescaped_texts(table, "supplier"),
        _unescaped_texts(table, "area"),
        table.amounts("min_amount"),
        table.amounts("max_amount"),
        table.dates("valid_from"),
        table.dates("valid_to"),
        _unescaped_texts(table, "note"),
    )
    coded = (
        replace(rule, coding=(part,))
        for rule, part in zip(rules, _parts(table, parse_treatment), strict=True)
    )
    return {table.place(index): rule for index, rule in enumerate(coded)}, table.warnings


def _parts(table: Table, parse_treatment: Callable[[str], TaxTreatment]) -> Iterator[Part]:
    columns = {name: list(_unescaped_texts(table, name)) for name in ("account", *TEXT_FIELDS)}
    for index, (percent, text) in enumerate(
        zip(table.amounts("percent"), table.texts("treatment"), strict=True)
    ):
        try:
            treatment = parse_treatment(text) if text else None
        except InputError as error:
            raise InputError(error.problem.at("", table.place(index, "treatment"))) from None
        row = {name: cells[index] for name, cells in columns.items()}
        yield with_texts(Part(row["account"], percent=percent, treatment=treatment), row)


def _rule_row(
    listed: ListedRule, part: Part, format_treatment: Callable[[TaxTreatment], str]
) -> tuple[Cell, ...]:
    rule = listed.rule
    conditions = (
        "; ".join(rule.topics),
        rule.supplier,
        rule.area,
        _unambiguous_amount(rule.min_amount),
        _unambiguous_amount(rule.max_amount),
    )
    name = listed.account_name if part.account == rule.account else ""
    treatment = format_treatment(part.treatment) if part.treatment else ""
    coding = _unambiguous_amount(part.percent), treatment, *texts_of(part).values()
    return part.account, name, *conditions, rule.valid_from, rule.valid_to, rule.note, *coding


def _unambiguous_amount(amount: Decimal | None) -> Decimal | None:
    """The amount, with a fourth decimal if it has three: 1.234 could be read as thousands."""
    if amount is None:
        return None
    return Decimal(f"{amount:.4f}" if amount.as_tuple().exponent == _AMBIGUOUS_EXPONENT else f"{amount:f}")


def _unescaped_texts(table: Table, field: str) -> Iterator[str]:
    """The cells without the apostrophe that kept them from being formulas."""
    return (cell[1:] if cell and escape_formula(cell[1:]) == cell else cell for cell in table.texts(field))


def _refuse_unknown_columns(table: Table) -> None:
    """Refuse a filled column that holds no known field: an unread condition would make a rule too wide."""
    for column, heading in enumerate(table.headings):
        if column not in table.columns.values() and any(row[column].strip() for row in table.rows):
            if heading:
                raise InputError(
                    "rule_table.unknown_column", heading=shortened(heading), headings=tuple(_COLUMN_WIDTHS)
                )
            raise InputError(
                "rule_table.column_without_heading", column=column + 1, headings=tuple(_COLUMN_WIDTHS)
            )

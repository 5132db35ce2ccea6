"""Commands for expert rules."""

import datetime
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.effects import changing
from kontier.cli.expert_options import RuleTreatmentOption, SharesOption, rule_coding
from kontier.cli.expert_views import (
    preview_sentence,
    rule_columns,
    rule_sentence,
    show_preview,
    show_weak_accounts,
)
from kontier.cli.listing import LimitOption, ListingGroup, ReplaceOption
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, LanguageOption, OutputFormat
from kontier.cli.output import print_line, print_rows, show_progress, warn
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.cli.typed_options import LineArgument, UserOption, date_option, parse_amount
from kontier.domain.coding import Part
from kontier.domain.knowledge import ExpertRule
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
expert = typer.Typer(cls=ListingGroup, help="Keep your own rules, which win over what was learned.")

AccountArgument = Annotated[str, typer.Argument(help="The account that the rule's lines belong on.")]
TopicsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--topic",
        help="A word or phrase in the description or the supplier's name. Repeat it to ask for several.",
    ),
]
SupplierOption = Annotated[str, typer.Option(help="The supplier's full name.")]
AreaOption = Annotated[str, typer.Option(help="The booking area.")]
MinAmountOption = Annotated[
    Decimal | None, typer.Option(parser=parse_amount, metavar="AMOUNT", help="The least net amount.")
]
MaxAmountOption = Annotated[
    Decimal | None, typer.Option(parser=parse_amount, metavar="AMOUNT", help="The highest net amount.")
]
ValidFromOption = Annotated[datetime.date | None, date_option("The first invoice date.")]
ValidToOption = Annotated[datetime.date | None, date_option("The last invoice date.")]
NoteOption = Annotated[str, typer.Option(help="Why; it is shown with each suggestion that the rule makes.")]
RuleArgument = Annotated[int, typer.Argument(metavar="RULE", help="The rule's number, as the list shows it.")]
ProposalArgument = Annotated[
    str, typer.Argument(help="The proposal's key, as `kontier expert weak` shows it.")
]


@expert.command("list")
def list_rules(
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the rules. One whose account is closed is inactive."""
    with Books(location) as books:
        print_rows(books.expert.list(), output_format, rule_columns(), empty=_("There are no expert rules."))


@expert.command()
def add(
    account: AccountArgument,
    topics: TopicsOption = None,
    supplier: SupplierOption = "",
    area: AreaOption = "",
    min_amount: MinAmountOption = None,
    max_amount: MaxAmountOption = None,
    valid_from: ValidFromOption = None,
    valid_to: ValidToOption = None,
    note: NoteOption = "",
    shares: SharesOption = None,
    treatment: RuleTreatmentOption = "",
    cost_centre: Annotated[str, typer.Option(help="The cost centre, for parts that name none.")] = "",
    second_cost_centre: Annotated[str, typer.Option(help="The second cost centre.")] = "",
    booking_text: Annotated[str, typer.Option(help="The text for the ledger.")] = "",
    preview: Annotated[
        bool,
        typer.Option("--preview", help="Save nothing; show the lines that it would get right and wrong."),
    ] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Add a rule. It fires on a line that meets all its conditions, and puts its account first."""
    from kontier.books.reviewing.typed_codings import parse_treatment

    common = Part(
        cost_centre=cost_centre,
        second_cost_centre=second_cost_centre,
        treatment=parse_treatment(treatment) if treatment else None,
        booking_text=booking_text,
    )
    conditions = tuple(topics or ()), supplier, area, min_amount, max_amount, valid_from, valid_to
    rule = ExpertRule(account, *conditions, note, coding=rule_coding(shares or (), common))
    with changing(location) as books:
        if preview:
            show_preview(books.expert.checked(rule), books.expert.preview(rule), output_format)
        else:
            _show_added_rule(books, books.expert.add(rule, user=user), output_format)


@expert.command("preview")
def preview_rule(
    rule_id: RuleArgument,
    limit: LimitOption = 20,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show the past lines that a rule gets right and wrong, and the open lines that follow it."""
    with Books(location) as books:
        rule = books.expert.get(rule_id).rule
        show_preview(rule, books.expert.preview(rule, limit or None), output_format)


@expert.command()
def draft(
    line: LineArgument,
    account: Annotated[
        str, typer.Option(help="The account; else the line's own, or the first suggestion.")
    ] = "",
    note: NoteOption = "",
    save: Annotated[bool, typer.Option("--save", help="Add the rule.")] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Make a rule from a line, and preview it."""
    with changing(location) as books:
        rule = replace(books.expert.draft(line, account), note=note)
        if save:
            _show_added_rule(books, books.expert.add(rule, user=user), output_format)
        else:
            show_preview(rule, books.expert.preview(rule), output_format)
            warn(_("Nothing was saved. --save adds this rule."))


@expert.command()
def remove(rule_id: RuleArgument, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Remove a rule. It will not be proposed again."""
    with changing(location) as books:
        print_line(
            _(
                "Removed rule {id:d}. {rule}",
                id=rule_id,
                rule=rule_sentence(books.expert.remove(rule_id, user=user)),
            )
        )


@expert.command()
def weak(
    count: Annotated[int, typer.Option(min=1, help="How many accounts to show.")] = 5,
    missed: Annotated[int, typer.Option(min=0, help="How many missed lines to show for each.")] = 5,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show the accounts that were missed most often lately, with their handbook text and proposed rules."""
    with Books(location) as books, show_progress() as report_progress:
        accounts = books.expert.weak_accounts(count, missed, report_progress)
    show_weak_accounts(accounts, output_format)


@expert.command()
def accept(key: ProposalArgument, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Put a proposed rule in force."""
    with changing(location) as books:
        with show_progress() as report_progress:
            rule = books.expert.accept(key, user=user, progress=report_progress)
        _show_added_rule(books, rule, OutputFormat.TABLE)


@expert.command()
def dismiss(key: ProposalArgument, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Turn a proposed rule down. It does not come back."""
    with changing(location) as books, show_progress() as report_progress:
        rule = books.expert.dismiss(key, user=user, progress=report_progress)
    print_line(_("Dismissed. {rule}", rule=rule_sentence(rule)))


@expert.command("import")
def import_table(
    file: Annotated[Path, typer.Argument(help="A table as `kontier expert export` writes it.")],
    remove_others: Annotated[
        bool, typer.Option("--replace", help="Remove the rules that the table does not hold.")
    ] = False,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add a table's rules, all or none. A row with a known rule's conditions sets its coding and note."""
    with changing(location) as books:
        result = books.expert.import_table(
            file, table_options(mapping, date_order, decimal_mark), replace=remove_others, user=user
        )
    for warning in result.warnings:
        warn(warning)
    print_line(
        _(
            "Rules: {added} added, {changed} changed, {unchanged} unchanged, {removed} removed.",
            added=len(result.added),
            changed=result.changed,
            unchanged=result.unchanged,
            removed=result.removed,
        )
    )


@expert.command()
def export(
    file: Annotated[Path, typer.Argument(help="The file to write: .xlsx or .csv.")],
    overwrite: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Write all rules as a table, to edit in a spreadsheet or to import into other books."""
    with Books(location) as books:
        books.expert.export(file, replace=overwrite)
    print_line(_("Wrote {file}.", file=file))


def _show_added_rule(books: Books, rule: ExpertRule, output_format: OutputFormat) -> None:
    if output_format is OutputFormat.TABLE:
        print_line(_("Added rule {id:d}. {rule}", id=rule.id, rule=rule_sentence(rule)))
        print_line(preview_sentence(rule, books.expert.preview(rule, 0)))
    else:
        print_rows([books.expert.get(rule.id)], output_format, rule_columns())


app.add_typer(expert, name="expert")

"""Commands: expert rules."""

import datetime
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.expert_views import rule_columns, sentence, show_preview, show_weak, tally
from kontier.cli.listing import LimitOption, ListingGroup, ReplaceOption
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, show, warn
from kontier.cli.suggest import LanguageOption
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.cli.typed import LineArgument, UserOption, amount, date_option
from kontier.domain.knowledge import ExpertRule
from kontier.i18n.languages import Language

app = typer.Typer()
expert = typer.Typer(cls=ListingGroup, help="Keep your own rules, which win over what was learned.")

Account = Annotated[str, typer.Argument(help="The account that the rule's lines belong on.")]
Topics = Annotated[
    list[str] | None,
    typer.Option(
        "--topic",
        help="A word or phrase in the description or the supplier's name. Repeat it to ask for several.",
    ),
]
Supplier = Annotated[str, typer.Option(help="The supplier's full name.")]
Area = Annotated[str, typer.Option(help="The booking area.")]
MinAmount = Annotated[
    Decimal | None, typer.Option(parser=amount, metavar="AMOUNT", help="The least net amount.")
]
MaxAmount = Annotated[
    Decimal | None, typer.Option(parser=amount, metavar="AMOUNT", help="The highest net amount.")
]
ValidFrom = Annotated[datetime.date | None, date_option("The first invoice date.")]
ValidTo = Annotated[datetime.date | None, date_option("The last invoice date.")]
Note = Annotated[str, typer.Option(help="Why; it is shown with each suggestion that the rule makes.")]
RuleId = Annotated[int, typer.Argument(metavar="RULE", help="The rule's number, as the list shows it.")]
Key = Annotated[str, typer.Argument(help="The proposal's key, as `kontier expert weak` shows it.")]


@expert.command("list")
def list_rules(
    language: LanguageOption = Language.EN,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the rules. One whose account is closed is inactive."""
    with Books(location) as books:
        show(books.expert.list(), form, rule_columns(language), empty="There are no expert rules.")


@expert.command()
def add(
    account: Account,
    topics: Topics = None,
    supplier: Supplier = "",
    area: Area = "",
    min_amount: MinAmount = None,
    max_amount: MaxAmount = None,
    valid_from: ValidFrom = None,
    valid_to: ValidTo = None,
    note: Note = "",
    preview: Annotated[
        bool,
        typer.Option("--preview", help="Save nothing; show the lines that it would get right and wrong."),
    ] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Add a rule. It fires on a line that meets all its conditions, and puts its account first."""
    rule = ExpertRule(
        account, tuple(topics or ()), supplier, area, min_amount, max_amount, valid_from, valid_to, note
    )
    with Books(location) as books:
        if preview:
            show_preview(rule, books.expert.preview(rule), form)
        else:
            _announce(books, books.expert.add(rule, user=user), form)


@expert.command("preview")
def preview_rule(
    rule_id: RuleId,
    limit: LimitOption = 20,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the past lines that a rule gets right and wrong, and the open lines that it fires on."""
    with Books(location) as books:
        rule = books.expert.get(rule_id).rule
        show_preview(rule, books.expert.preview(rule, limit or None), form)


@expert.command()
def draft(
    line: LineArgument,
    account: Annotated[
        str, typer.Option(help="The account; else the line's own, or the first suggestion.")
    ] = "",
    note: Note = "",
    save: Annotated[bool, typer.Option("--save", help="Add the rule.")] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Make a rule from a line, and preview it."""
    with Books(location) as books:
        rule = replace(books.expert.draft(line, account), note=note)
        if save:
            _announce(books, books.expert.add(rule, user=user), form)
        else:
            show_preview(rule, books.expert.preview(rule), form)
            warn("Nothing was saved. --save adds this rule.")


@expert.command()
def remove(rule_id: RuleId, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Remove a rule. It will not be proposed again."""
    with Books(location) as books:
        say(f"Removed rule {rule_id}. {sentence(books.expert.remove(rule_id))}")


@expert.command()
def weak(
    count: Annotated[int, typer.Option(min=1, help="How many accounts to show.")] = 5,
    missed: Annotated[int, typer.Option(min=0, help="How many missed lines to show for each.")] = 5,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the accounts that were missed most often lately, with their handbook text and proposed rules."""
    with Books(location) as books, progress() as report:
        accounts = books.expert.weak_accounts(count, missed, report)
    show_weak(accounts, form)


@expert.command()
def accept(key: Key, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Put a proposed rule in force."""
    with Books(location) as books:
        with progress() as report:
            rule = books.expert.accept(key, user=user, progress=report)
        _announce(books, rule, Format.TABLE)


@expert.command()
def dismiss(key: Key, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Turn a proposed rule down. It does not come back."""
    with Books(location) as books, progress() as report:
        rule = books.expert.dismiss(key, user=user, progress=report)
    say(f"Dismissed. {sentence(rule)}")


@expert.command("import")
def import_table(
    file: Annotated[Path, typer.Argument(help="A table as `kontier expert export` writes it.")],
    sole: Annotated[
        bool, typer.Option("--replace", help="Remove the rules that the table does not hold.")
    ] = False,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add a table's rules, all or none. A row with a known rule's conditions sets its account and note."""
    with Books(location) as books:
        done = books.expert.import_table(
            file, table_options(mapping, date_order, decimal_mark), replace=sole, user=user
        )
    for warning in done.warnings:
        warn(warning)
    counts = f"{len(done.added)} added, {done.changed} changed, {done.unchanged} unchanged"
    say(f"Rules: {counts}, {done.removed} removed.")


@expert.command()
def export(
    file: Annotated[Path, typer.Argument(help="The file to write: .xlsx or .csv.")],
    overwrite: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Write all rules as a table, to edit in a spreadsheet or to import into other books."""
    with Books(location) as books:
        books.expert.export(file, replace=overwrite)
    say(f"Wrote {file}.")


def _announce(books: Books, rule: ExpertRule, form: Format) -> None:
    if form is Format.TABLE:
        say(f"Added rule {rule.id}. {sentence(rule)}")
        say(tally(rule, books.expert.preview(rule, 0)))
    else:
        show([books.expert.get(rule.id)], form, rule_columns(Language.EN))


app.add_typer(expert, name="expert")

"""Commands for the client's profile."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any

import typer

from kontier import Books
from kontier.cli.effects import changing
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_rows, warn
from kontier.cli.typed_options import UserOption, date_option, parse_amount
from kontier.domain.profile_findings import PROFILE_FIELDS, ProfileCorrections, ProfileFinding
from kontier.i18n.localizer import active_localizer, pgettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.profile import profile_value

app = typer.Typer()
client_commands = typer.Typer(invoke_without_command=True)


def _parse_share(text: str) -> Decimal:
    """A bare number below 2 could be a share or a percentage, unless it is 0."""
    if (word := text.strip().lower()) in ("full", "none"):
        return Decimal(word == "full")
    percent = parse_amount(word.removesuffix("%"))
    if 0 < percent < 2 and not word.endswith("%"):
        raise typer.BadParameter(_("Write full, none, or a percentage such as 40%."))
    return percent / 100


def _text_option(help_text: str, metavar: str = "TEXT") -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def _amount_option(help_text: str) -> Any:
    return typer.Option(parser=parse_amount, metavar="AMOUNT", help=help_text)


@client_commands.callback()
def show(
    context: typer.Context,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show the client's profile: each field, and what it was concluded from."""
    if context.invoked_subcommand:
        # `kontier client --books B set` means the same books as `kontier client set --books B`.
        context.default_map = {context.invoked_subcommand: {"location": location}}
        return
    with Books(location) as books:
        report = books.client.report()
    _print_findings(report.findings, output_format)
    if report.unanswered:
        fields = [finding.label for finding in report.unanswered]
        warn(_("The books do not tell: {fields}. Give it with `kontier client set`.", fields=fields))


@client_commands.command("set")
def correct(
    context: typer.Context,
    name: Annotated[str | None, _text_option("The company's name.")] = None,
    vat_id: Annotated[str | None, _text_option('Its VAT number, or "" if it has none.')] = None,
    tax_code: Annotated[str | None, _text_option("Its other tax number, such as the codice fiscale.")] = None,
    country: Annotated[str | None, _text_option("Where it files its VAT return, such as DE.", "CODE")] = None,
    currency: Annotated[str | None, _text_option("The ledger's currency, such as EUR.", "CODE")] = None,
    chart: Annotated[str | None, _text_option("SKR03, SKR04, PCG, IT or none.", "NAME")] = None,
    fiscal_year_start: Annotated[datetime.date | None, date_option("The first day of a fiscal year.")] = None,
    deductible: Annotated[
        Decimal | None,
        typer.Option(parser=_parse_share, metavar="SHARE", help="Its input VAT: full, none, or such as 40%."),
    ] = None,
    low_value_limit: Annotated[Decimal | None, _amount_option("Goods above it are fixed assets.")] = None,
    accrual_limit: Annotated[Decimal | None, _amount_option("Accruals above it are proposed.")] = None,
    adviser: Annotated[int | None, typer.Option(help="DATEV's adviser number.")] = None,
    client: Annotated[int | None, typer.Option(help="DATEV's client number.")] = None,
    account_length: Annotated[int | None, typer.Option(help="The length of DATEV's ledger accounts.")] = None,
    service_dates: Annotated[
        bool | None, typer.Option(help="Whether DATEV gets the date of service.")
    ] = None,
    input_vat_account: Annotated[str | None, _text_option("For input VAT.", "ACCOUNT")] = None,
    asset_vat_account: Annotated[
        str | None, _text_option("For input VAT on fixed assets.", "ACCOUNT")
    ] = None,
    output_vat_account: Annotated[
        str | None, _text_option("For VAT that the client owes.", "ACCOUNT")
    ] = None,
    withholding_account: Annotated[str | None, _text_option("For tax withheld.", "ACCOUNT")] = None,
    contribution_account: Annotated[
        str | None, _text_option("For contributions withheld, such as Enasarco.", "ACCOUNT")
    ] = None,
    payable_account: Annotated[
        str | None, _text_option("For suppliers without a creditor.", "ACCOUNT")
    ] = None,
    prepaid_account: Annotated[str | None, _text_option("For prepaid expenses.", "ACCOUNT")] = None,
    cash_account: Annotated[str | None, _text_option("For receipts paid in cash.", "ACCOUNT")] = None,
    card_account: Annotated[str | None, _text_option("For receipts paid by card.", "ACCOUNT")] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Correct fields of the profile. What you set stays, whatever later imports say."""
    corrections = ProfileCorrections(**{field: context.params[field] for field in PROFILE_FIELDS})
    if not (given := corrections.given()):
        raise typer.BadParameter(_("Name a field to set, such as --country DE."))
    with changing(location) as books:
        report = books.client.correct(corrections, user=user)
    _print_findings((finding for finding in report.findings if finding.field in given), output_format)


@client_commands.command()
def reset(
    fields: Annotated[list[str], typer.Argument(help="Fields as `set` names them, such as vat-id.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Take corrections back, so that the books decide these fields again."""
    names = [field.replace("-", "_") for field in fields]
    with changing(location) as books:
        report = books.client.reset(*names, user=user)
    _print_findings((finding for finding in report.findings if finding.field in names), output_format)


def _print_findings(findings: Iterable[ProfileFinding], output_format: OutputFormat) -> None:
    if output_format is OutputFormat.JSONL:
        print_json_lines(findings)
    elif output_format is OutputFormat.CSV:
        print_rows(
            findings,
            output_format,
            {
                "field": lambda row: row.field,
                "value": lambda row: row.value,
                "basis": lambda row: str(row.basis),
            },
        )
    else:
        print_rows(
            findings,
            output_format,
            {
                pgettext("profile", "Field"): lambda row: row.label,
                pgettext("profile", "Value"): lambda row: profile_value(row, active_localizer()),
                pgettext("profile", "Basis"): lambda row: row.basis,
            },
            translate_headings=False,
        )


app.add_typer(client_commands, name="client")

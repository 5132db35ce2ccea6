"""Commands for the chart of accounts."""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.effects import changing
from kontier.cli.labels import value_label
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat, SearchArgument
from kontier.cli.output import print_line, print_rows
from kontier.cli.typed_options import UserOption
from kontier.domain.accounts import ClassifiedAccount
from kontier.domain.charts import AccountKind
from kontier.domain.problems import InputError
from kontier.i18n.localizer import active_localizer, pgettext
from kontier.i18n.localizer import gettext as _

accounts = typer.Typer(no_args_is_help=True, help="Keep the chart of accounts.")

AccountArgument = Annotated[str, typer.Argument(help="The account's number.")]
ResetOption = Annotated[bool, typer.Option("--reset", help="Take an earlier correction back.")]

_ACCOUNT_COLUMNS: dict[str, Callable[[ClassifiedAccount], object]] = {
    "account": lambda account: account.number,
    "name": lambda account: account.name,
    "closed": lambda account: pgettext("state", "yes") if account.closed else "",
    "successor": lambda account: account.successor,
    "description": lambda account: account.description,
    "kind": lambda account: value_label(account.effective_kind),
    "basis": lambda account: value_label(account.kind_source),
    "deductible": lambda account: active_localizer().percent(account.deductible, 1),
}


@accounts.command("list")
def list_accounts(
    search: SearchArgument = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the accounts with their kinds, or search them by number, name and handbook text."""
    with Books(location) as books:
        matches = books.accounts.classify(books.accounts.search(search, None, include_closed=True))
    print_rows(matches, output_format, _ACCOUNT_COLUMNS, empty=_("No accounts were found."))


@accounts.command()
def add(
    number: AccountArgument,
    name: Annotated[str, typer.Argument(help="Its name.")],
    description: Annotated[str, typer.Option(help="The handbook's text on what belongs there.")] = "",
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add an account. With a handbook text, it can be suggested before its first posting."""
    with changing(location) as books:
        print_line(
            _(
                "Added account {account}.",
                account=books.accounts.add(number, name, description, user=user).number,
            )
        )


@accounts.command()
def close(
    number: AccountArgument,
    successor: Annotated[str, typer.Option(help="The account that inherits what was learned.")] = "",
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Close an account, so that it is never suggested or booked to."""
    with changing(location) as books:
        account = books.accounts.close(number, successor, user=user)
    if account.successor:
        print_line(
            _(
                "Closed account {account}; {successor} succeeds it.",
                account=account.number,
                successor=account.successor,
            )
        )
    else:
        print_line(_("Closed account {account}.", account=account.number))


@accounts.command()
def reopen(number: AccountArgument, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Open a closed account again."""
    with changing(location) as books:
        print_line(_("Account {account} is open.", account=books.accounts.reopen(number, user=user).number))


@accounts.command("rename")
def rename_account(
    number: AccountArgument,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give an account another name."""
    with changing(location) as books:
        account = books.accounts.rename(number, name, user=user)
    print_line(_('Account {account} is now called "{name}".', account=account.number, name=account.name))


@accounts.command()
def renumber(
    number: AccountArgument,
    new_number: Annotated[str, typer.Argument(help="A number that is not in the chart.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Move an account with its lines and rules to a new number. The old number closes and points to it."""
    with changing(location) as books:
        print_line(
            _(
                "Account {account} is now {new_number}.",
                account=number,
                new_number=books.accounts.renumber(number, new_number, user=user).number,
            )
        )


@accounts.command()
def describe(
    number: AccountArgument,
    text: Annotated[str, typer.Argument(help="What belongs on the account.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set an account's handbook text, which counts as evidence."""
    with changing(location) as books:
        print_line(
            _(
                "Saved the handbook text of account {account}.",
                account=books.accounts.describe(number, text, user=user).number,
            )
        )


@accounts.command("kind")
def set_kind(
    number: AccountArgument,
    kind: Annotated[
        AccountKind | None, typer.Argument(case_sensitive=False, help="Its kind.", show_default=False)
    ] = None,
    reset: ResetOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Show what an account is for, or correct it."""
    if kind and reset:
        raise InputError("account.value_and_reset")
    with changing(location) as books:
        stored = (
            books.accounts.set_kind(number, kind, user=user) if kind or reset else books.accounts.get(number)
        )
        (account,) = books.accounts.classify([stored])
    print_line(
        _(
            "Account {account}: {kind} ({basis}).",
            account=account.number,
            kind=account.effective_kind,
            basis=account.kind_source,
        )
    )


@accounts.command("deductible")
def set_deductible(
    number: AccountArgument,
    percent: Annotated[
        float | None, typer.Argument(help="The share in per cent, such as 40.", show_default=False)
    ] = None,
    reset: ResetOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Show or set how much of their VAT the purchases on an account deduct."""
    if percent is not None and reset:
        raise InputError("account.value_and_reset")
    share = None if percent is None else Decimal(f"{percent:g}") / 100
    with changing(location) as books:
        if reset or share is not None:
            books.accounts.set_deductible(number, share, user=user)
        account = books.accounts.get(number)
    if account.deductible is None:
        print_line(
            _("Account {account} deducts VAT as the history and the profile say.", account=account.number)
        )
    else:
        shown = active_localizer().percent(account.deductible, 1)
        print_line(_("Account {account} deducts {share} of the VAT.", account=account.number, share=shown))

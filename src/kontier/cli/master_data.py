"""Commands for accounts and suppliers."""

from collections.abc import Callable
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows
from kontier.domain.accounts import Account
from kontier.domain.suppliers import Supplier
from kontier.i18n.localizer import gettext as _
from kontier.i18n.localizer import pgettext

app = typer.Typer()
accounts = typer.Typer(no_args_is_help=True, help="Keep the chart of accounts.")
suppliers = typer.Typer(no_args_is_help=True, help="Look up suppliers, and merge their spellings.")

AccountArgument = Annotated[str, typer.Argument(help="The account's number.")]
SupplierArgument = Annotated[
    str, typer.Argument(metavar="SUPPLIER", help="The supplier's name, in any known spelling.")
]
SearchArgument = Annotated[str, typer.Argument(help="Words to search for.", show_default=False)]

_ACCOUNT_COLUMNS: dict[str, Callable[[Account], object]] = {
    "account": lambda account: account.number,
    "name": lambda account: account.name,
    "closed": lambda account: pgettext("state", "yes") if account.closed else "",
    "successor": lambda account: account.successor,
    "description": lambda account: account.description,
}
_SUPPLIER_COLUMNS: dict[str, Callable[[Supplier], object]] = {
    "supplier": lambda supplier: supplier.party.name,
    "creditor": lambda supplier: supplier.party.creditor,
    "vat_id": lambda supplier: supplier.party.vat_id,
    "invoices": lambda supplier: supplier.invoices,
    "last": lambda supplier: supplier.last_date,
    "spellings": lambda supplier: "; ".join(supplier.spellings),
}


@accounts.command("list")
def list_accounts(
    search: SearchArgument = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the accounts, or search them by number, name and handbook text."""
    with Books(location) as books:
        matches = books.accounts.search(search, None, include_closed=True)
    print_rows(matches, output_format, _ACCOUNT_COLUMNS, empty=_("No accounts were found."))


@accounts.command()
def add(
    number: AccountArgument,
    name: Annotated[str, typer.Argument(help="Its name.")],
    description: Annotated[str, typer.Option(help="The handbook's text on what belongs there.")] = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add an account. With a handbook text, it can be suggested before its first posting."""
    with Books(location) as books:
        print_line(
            _("Added account {account}.", account=books.accounts.add(number, name, description).number)
        )


@accounts.command()
def close(
    number: AccountArgument,
    successor: Annotated[str, typer.Option(help="The account that inherits what was learned.")] = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Close an account, so that it is never suggested or booked to."""
    with Books(location) as books:
        account = books.accounts.close(number, successor)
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
def reopen(number: AccountArgument, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Open a closed account again."""
    with Books(location) as books:
        print_line(_("Account {account} is open.", account=books.accounts.reopen(number).number))


@accounts.command("rename")
def rename_account(
    number: AccountArgument,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give an account another name."""
    with Books(location) as books:
        account = books.accounts.rename(number, name)
    print_line(_('Account {account} is now called "{name}".', account=account.number, name=account.name))


@accounts.command()
def renumber(
    number: AccountArgument,
    new_number: Annotated[str, typer.Argument(help="A number that is not in the chart.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Move an account with its lines and rules to a new number. The old number closes and points to it."""
    with Books(location) as books:
        print_line(
            _(
                "Account {account} is now {new_number}.",
                account=number,
                new_number=books.accounts.renumber(number, new_number).number,
            )
        )


@accounts.command()
def describe(
    number: AccountArgument,
    text: Annotated[str, typer.Argument(help="What belongs on the account.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set an account's handbook text, which counts as evidence."""
    with Books(location) as books:
        print_line(
            _(
                "Saved the handbook text of account {account}.",
                account=books.accounts.describe(number, text).number,
            )
        )


@suppliers.command("list")
def list_suppliers(
    search: SearchArgument = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the suppliers, or search them by name, creditor number, tax identifier or IBAN."""
    with Books(location) as books:
        matches = books.suppliers.list(search, limit=None).items
    print_rows(matches, output_format, _SUPPLIER_COLUMNS, empty=_("No suppliers were found."))


@suppliers.command()
def history(
    supplier: SupplierArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show which accounts a supplier's lines went to."""
    with Books(location) as books:
        uses = books.suppliers.history(supplier)
    print_rows(
        uses,
        output_format,
        {
            "account": lambda use: use.account,
            "name": lambda use: use.name,
            "lines": lambda use: use.lines,
            "amount": lambda use: use.amount,
            "first": lambda use: use.first_date,
            "last": lambda use: use.last_date,
        },
        empty=_("None of this supplier's lines is booked."),
    )


@suppliers.command()
def lookalikes(
    location: BooksOption = DEFAULT_BOOKS, output_format: FormatOption = OutputFormat.TABLE
) -> None:
    """List suppliers whose names differ only in legal form or filler words."""
    with Books(location) as books:
        groups = books.suppliers.lookalikes()
    print_rows(
        [supplier for group in groups for supplier in group],
        output_format,
        _SUPPLIER_COLUMNS,
        empty=_("No names look alike."),
    )


@suppliers.command()
def merge(
    supplier: SupplierArgument,
    others: Annotated[list[str], typer.Argument(help="The suppliers that become its spellings.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Merge other spellings into a supplier, for past and future invoices. This cannot be undone."""
    with Books(location) as books:
        merged = books.suppliers.merge(supplier, others)
    print_line(
        _(
            "{supplier} is also known as: {spellings}",
            supplier=merged.party.name,
            spellings="; ".join(merged.spellings),
        )
    )


@suppliers.command("rename")
def rename_supplier(
    supplier: SupplierArgument,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give a supplier another name. The old one stays as a spelling."""
    with Books(location) as books:
        print_line(
            _('The supplier is now called "{name}".', name=books.suppliers.rename(supplier, name).party.name)
        )


@suppliers.command()
def creditor(
    supplier: SupplierArgument,
    number: Annotated[str, typer.Argument(help="Its personal account in the ledger.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set a supplier's creditor number."""
    with Books(location) as books:
        party = books.suppliers.set_creditor(supplier, number).party
    print_line(_("{supplier} is creditor {number}.", supplier=party.name, number=party.creditor))


app.add_typer(accounts, name="accounts")
app.add_typer(suppliers, name="suppliers")

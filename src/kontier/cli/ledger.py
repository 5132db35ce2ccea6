"""Commands: accounts and suppliers."""

from collections.abc import Callable
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import say, show
from kontier.domain.accounts import Account
from kontier.domain.suppliers import Supplier

app = typer.Typer()
accounts = typer.Typer(no_args_is_help=True, help="Keep the chart of accounts.")
suppliers = typer.Typer(no_args_is_help=True, help="Look up suppliers, and merge their spellings.")

Number = Annotated[str, typer.Argument(help="The account's number.")]
Name = Annotated[str, typer.Argument(metavar="SUPPLIER", help="The supplier's name, in any known spelling.")]
Search = Annotated[str, typer.Argument(help="Words to search for.", show_default=False)]

_ACCOUNT: dict[str, Callable[[Account], object]] = {
    "account": lambda each: each.number,
    "name": lambda each: each.name,
    "closed": lambda each: "yes" if each.closed else "",
    "successor": lambda each: each.successor,
    "description": lambda each: each.description,
}
_SUPPLIER: dict[str, Callable[[Supplier], object]] = {
    "supplier": lambda each: each.party.name,
    "creditor": lambda each: each.party.creditor,
    "vat_id": lambda each: each.party.vat_id,
    "invoices": lambda each: each.invoices,
    "last": lambda each: each.last_date,
    "spellings": lambda each: "; ".join(each.spellings),
}


@accounts.command("list")
def list_accounts(
    search: Search = "", location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE
) -> None:
    """List the accounts, or search them by number, name and handbook text."""
    with Books(location) as books:
        found = books.accounts.search(search, None, include_closed=True)
    show(found, form, _ACCOUNT, empty="No accounts were found.")


@accounts.command()
def add(
    number: Number,
    name: Annotated[str, typer.Argument(help="Its name.")],
    description: Annotated[str, typer.Option(help="The handbook's text on what belongs there.")] = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add an account. With a handbook text, it can be suggested before its first posting."""
    with Books(location) as books:
        say(f"Added account {books.accounts.add(number, name, description).number}.")


@accounts.command()
def close(
    number: Number,
    successor: Annotated[str, typer.Option(help="The account that inherits what was learned.")] = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Close an account, so that it is never suggested or booked to."""
    with Books(location) as books:
        account = books.accounts.close(number, successor)
    say(f"Closed account {account.number}{f'; {account.successor} succeeds it' * bool(account.successor)}.")


@accounts.command()
def reopen(number: Number, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Open a closed account again."""
    with Books(location) as books:
        say(f"Account {books.accounts.reopen(number).number} is open.")


@accounts.command("rename")
def rename_account(
    number: Number,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give an account another name."""
    with Books(location) as books:
        account = books.accounts.rename(number, name)
    say(f'Account {account.number} is now called "{account.name}".')


@accounts.command()
def renumber(
    number: Number,
    new_number: Annotated[str, typer.Argument(help="A number that is not in the chart.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Move an account with its lines and rules to a new number. The old number closes and points to it."""
    with Books(location) as books:
        say(f"Account {number} is now {books.accounts.renumber(number, new_number).number}.")


@accounts.command()
def describe(
    number: Number,
    text: Annotated[str, typer.Argument(help="What belongs on the account.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set an account's handbook text, which counts as evidence."""
    with Books(location) as books:
        say(f"Saved the handbook text of account {books.accounts.describe(number, text).number}.")


@suppliers.command("list")
def list_suppliers(
    search: Search = "", location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE
) -> None:
    """List the suppliers, or search them by name, creditor number, tax identifier or IBAN."""
    with Books(location) as books:
        found = books.suppliers.list(search, limit=None).items
    show(found, form, _SUPPLIER, empty="No suppliers were found.")


@suppliers.command()
def history(supplier: Name, location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE) -> None:
    """Show which accounts a supplier's lines went to."""
    with Books(location) as books:
        uses = books.suppliers.history(supplier)
    show(
        uses,
        form,
        {
            "account": lambda use: use.account,
            "name": lambda use: use.name,
            "lines": lambda use: use.lines,
            "amount": lambda use: use.amount,
            "first": lambda use: use.first_date,
            "last": lambda use: use.last_date,
        },
        empty="None of this supplier's lines is booked.",
    )


@suppliers.command()
def lookalikes(location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE) -> None:
    """List suppliers whose names differ only in legal form or filler words."""
    with Books(location) as books:
        groups = books.suppliers.lookalikes()
    show([each for group in groups for each in group], form, _SUPPLIER, empty="No names look alike.")


@suppliers.command()
def merge(
    supplier: Name,
    others: Annotated[list[str], typer.Argument(help="The suppliers that become its spellings.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Merge other spellings into a supplier, for past and future invoices. This cannot be undone."""
    with Books(location) as books:
        merged = books.suppliers.merge(supplier, others)
    say(f"{merged.party.name} is also known as: {'; '.join(merged.spellings)}")


@suppliers.command("rename")
def rename_supplier(
    supplier: Name,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give a supplier another name. The old one stays as a spelling."""
    with Books(location) as books:
        say(f'The supplier is now called "{books.suppliers.rename(supplier, name).party.name}".')


@suppliers.command()
def creditor(
    supplier: Name,
    number: Annotated[str, typer.Argument(help="Its personal account in the ledger.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set a supplier's creditor number."""
    with Books(location) as books:
        party = books.suppliers.set_creditor(supplier, number).party
    say(f"{party.name} is creditor {party.creditor}.")


app.add_typer(accounts, name="accounts")
app.add_typer(suppliers, name="suppliers")

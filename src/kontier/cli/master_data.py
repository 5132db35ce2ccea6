"""Commands for accounts and suppliers."""

from collections.abc import Callable
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.accounts import accounts
from kontier.cli.effects import changing
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat, SearchArgument
from kontier.cli.output import print_line, print_rows
from kontier.cli.typed_options import UserOption
from kontier.domain.suppliers import Supplier
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
suppliers = typer.Typer(no_args_is_help=True, help="Look up suppliers, and merge their spellings.")

SupplierArgument = Annotated[
    str, typer.Argument(metavar="SUPPLIER", help="The supplier's name, in any known spelling.")
]

_SUPPLIER_COLUMNS: dict[str, Callable[[Supplier], object]] = {
    "supplier": lambda supplier: supplier.party.name,
    "creditor": lambda supplier: supplier.party.creditor,
    "vat_id": lambda supplier: supplier.party.vat_id,
    "invoices": lambda supplier: supplier.invoices,
    "last": lambda supplier: supplier.last_date,
    "spellings": lambda supplier: "; ".join(supplier.spellings),
}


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
            "currency": lambda use: use.currency,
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
    preview: Annotated[bool, typer.Option("--preview", help="Only say what it would do.")] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Merge other spellings into a supplier, for past and future invoices. `unmerge` takes that back."""
    if preview:
        with Books(location) as books:
            print_line("\n".join(map(str, books.suppliers.preview_merge(supplier, others))))
        return
    with changing(location) as books:
        merged = books.suppliers.merge(supplier, others, user=user)
        spellings = "; ".join(merged.spellings)
        print_line(
            _("{supplier} is also known as: {spellings}", supplier=merged.party.name, spellings=spellings)
        )


@suppliers.command()
def unmerge(
    supplier: Annotated[str, typer.Argument(help="The name that was merged away, or the one that stayed.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Undo a merge, or a join that an import made. Later e-invoices go back by the seller that they print."""
    with Books(location) as books:
        print_line(_("Undone: {what}", what=books.suppliers.unmerge(supplier, user=user).text))


@suppliers.command("rename")
def rename_supplier(
    supplier: SupplierArgument,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Give a supplier another name. The old one stays as a spelling."""
    with changing(location) as books:
        print_line(
            _(
                'The supplier is now called "{name}".',
                name=books.suppliers.rename(supplier, name, user=user).party.name,
            )
        )


@suppliers.command()
def creditor(
    supplier: SupplierArgument,
    number: Annotated[str, typer.Argument(help="Its personal account in the ledger.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Set a supplier's creditor number."""
    with changing(location) as books:
        party = books.suppliers.set_creditor(supplier, number, user=user).party
    print_line(_("{supplier} is creditor {number}.", supplier=party.name, number=party.creditor))


app.add_typer(accounts, name="accounts")
app.add_typer(suppliers, name="suppliers")

"""The commands under `kontier clients`, which list, create, rename and delete a firm's clients."""

from typing import TYPE_CHECKING, Annotated

import typer

from kontier.cli.options import FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows, warn
from kontier.cli.users import ClientDirectoryOption
from kontier.domain.firm import ListedClient
from kontier.i18n.localizer import gettext as _

if TYPE_CHECKING:
    from kontier.books.clients.directory import ClientDirectory

app = typer.Typer()
clients = typer.Typer(no_args_is_help=True, help="List, create, rename and delete clients.")
app.add_typer(clients, name="clients")

ClientArgument = Annotated[str, typer.Argument(help="The client, by its name or title.")]
TitleArgument = Annotated[str, typer.Argument(help="What people call the client: any text.")]


@clients.command("list")
def list_clients(location: ClientDirectoryOption = ".", form: FormatOption = OutputFormat.TABLE) -> None:
    """List the clients. Backups and plain copies are none."""
    with _open_directory(location) as directory:
        listed, others = [ListedClient(*item) for item in directory.titles().items()], directory.other_books()
    columns = {"Name": lambda client: client.name, "Title": lambda client: client.title}
    print_rows(listed, form, columns, _("There are no clients here."))
    if others:
        warn(_("Backups and copies, which are no clients: {names}.", names=others))


@clients.command()
def add(title: TitleArgument, location: ClientDirectoryOption = ".") -> None:
    """Create a client with empty books."""
    with _open_directory(location) as directory:
        print_line(_("Created the client {name}.", name=directory.create(title)))


@clients.command()
def rename(client: ClientArgument, title: TitleArgument, location: ClientDirectoryOption = ".") -> None:
    """Give a client a new title. Its file or schema, its addresses and its users stay."""
    with _open_directory(location) as directory:
        print_line(_("The client is now called {name}.", name=directory.rename(client, title)))


@clients.command()
def delete(
    client: ClientArgument,
    confirm: Annotated[
        str, typer.Option(metavar="TITLE", prompt="Type the client's title", help="The client's title.")
    ],
    location: ClientDirectoryOption = ".",
) -> None:
    """Delete a client and everyone's right to it. A last backup is kept."""
    with _open_directory(location) as directory:
        place = directory.delete(client, confirm)
    print_line(_("The client was deleted. Its last backup is {place}.", place=place))


def _open_directory(location: str) -> "ClientDirectory":
    from kontier.books.clients.directory import ClientDirectory

    return ClientDirectory(location)

"""The commands under `kontier users`, which manage a server's named users and their API tokens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from kontier.cli.options import FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows, warn
from kontier.i18n.localizer import gettext as _

if TYPE_CHECKING:
    from kontier.books.clients.users import Users
    from kontier.domain.users import User

app = typer.Typer(no_args_is_help=True, help="Named users, who sign in to `kontier serve`.")

ClientDirectoryOption = Annotated[
    str,
    typer.Option(
        "--books",
        envvar="KONTIER_BOOKS",
        help="The clients' books: a folder, one file in such a folder, or a PostgreSQL URL.",
    ),
]
NameArgument = Annotated[str, typer.Argument(help="The user's name.")]
LabelArgument = Annotated[str, typer.Argument(help="What the token is for, such as erp.")]
ClientsArgument = Annotated[list[str] | None, typer.Argument(metavar="[CLIENT]...", help="Clients, by name.")]
AdminOption = Annotated[
    bool, typer.Option("--admin", help="The right to work on all clients and create more.")
]


@app.command("list")
def list_users(location: ClientDirectoryOption = ".", form: FormatOption = OutputFormat.TABLE) -> None:
    """List the users and their clients."""
    with _open_users(location) as users:
        columns = {"Name": lambda user: user.name, "Clients": _describe_clients}
        print_rows(users.list(), form, columns, _("There are no named users."))


@app.command()
def add(
    name: NameArgument,
    clients: ClientsArgument = None,
    admin: AdminOption = False,
    location: ClientDirectoryOption = ".",
) -> None:
    """Add a user who works on these clients. Asks for the password, or reads it from a pipe.

    From the server's next start on, everyone signs in, and there is no link with a token.
    """
    with _open_users(location) as users:
        user = users.add(name, _read_password(), admin=admin, clients=clients or ())
    print_line(_("Added {name}. Clients: {clients}.", name=user.name, clients=_describe_clients(user)))


@app.command()
def remove(name: NameArgument, location: ClientDirectoryOption = ".") -> None:
    """Remove a user, whose sessions and tokens end at once. The trail keeps the name."""
    with _open_users(location) as users:
        users.remove(name)
    print_line(_("Removed {name}.", name=name))


@app.command()
def password(name: NameArgument, location: ClientDirectoryOption = ".") -> None:
    """Set a new password. This ends the user's sessions and lifts a block after failed sign-ins."""
    with _open_users(location) as users:
        users.set_password(name, _read_password())
    print_line(_("Changed the password of {name}.", name=name))


@app.command()
def grant(
    name: NameArgument,
    clients: ClientsArgument = None,
    admin: AdminOption = False,
    location: ClientDirectoryOption = ".",
) -> None:
    """Let a user work on more clients."""
    with _open_users(location) as users:
        user = users.grant(name, clients or (), admin=admin)
    print_line(_("Clients of {name}: {clients}.", name=user.name, clients=_describe_clients(user)))


@app.command()
def revoke(
    name: NameArgument,
    clients: ClientsArgument = None,
    admin: AdminOption = False,
    location: ClientDirectoryOption = ".",
) -> None:
    """Take clients, or an admin's rights, from a user."""
    with _open_users(location) as users:
        user = users.revoke(name, clients or (), admin=admin)
    print_line(_("Clients of {name}: {clients}.", name=user.name, clients=_describe_clients(user)))


@app.command()
def add_token(
    name: NameArgument,
    label: LabelArgument,
    days: Annotated[
        int | None, typer.Option(min=1, max=36500, help="Let it run out after this many days.")
    ] = None,
    location: ClientDirectoryOption = ".",
) -> None:
    """Print a new API token that has the user's rights."""
    with _open_users(location) as users:
        print_line(users.add_token(name, label, days))
    warn(_("Keep it now: it cannot be shown again."))


@app.command()
def tokens(location: ClientDirectoryOption = ".", form: FormatOption = OutputFormat.TABLE) -> None:
    """List the API tokens in force, without their secrets."""
    with _open_users(location) as users:
        valid_tokens = users.tokens()
    print_rows(
        valid_tokens,
        form,
        {
            "User": lambda token: token.user,
            "Label": lambda token: token.label,
            "Created": lambda token: token.created.date(),
            "Runs out": lambda token: token.expires and token.expires.date(),
        },
        _("There are no API tokens."),
    )


@app.command()
def remove_token(name: NameArgument, label: LabelArgument, location: ClientDirectoryOption = ".") -> None:
    """Withdraw an API token."""
    with _open_users(location) as users:
        users.remove_token(name, label)
    print_line(_('Withdrew the token "{label}" of {name}.', label=label, name=name))


@contextmanager
def _open_users(location: str) -> Iterator["Users"]:
    from kontier.books.clients.directory import ClientDirectory

    with ClientDirectory(location) as directory:
        yield directory.users


def _read_password() -> str:
    """Ask for a password, or read it from a pipe. As an option it would stay in the shell's history."""
    if sys.stdin.isatty():
        return str(typer.prompt(_("Password"), hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _describe_clients(user: "User") -> str:
    return _("all (admin)") if user.admin else ", ".join(user.clients) or _("none yet")

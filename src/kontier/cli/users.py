"""Commands: the named users of a server."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from kontier.cli.options import Format, FormatOption
from kontier.cli.output import say, show, warn

if TYPE_CHECKING:
    from kontier.books.clients.users import Users
    from kontier.store.users import User

app = typer.Typer(no_args_is_help=True, help="Named users, who sign in to `kontier serve`.")

PlaceOption = Annotated[
    str,
    typer.Option(
        "--books",
        envvar="KONTIER_BOOKS",
        help="The clients' books: a folder, one file in such a folder, or a PostgreSQL URL.",
    ),
]
Name = Annotated[str, typer.Argument(help="The user's name.")]
Label = Annotated[str, typer.Argument(help="What the token is for, such as erp.")]
ClientNames = Annotated[list[str] | None, typer.Argument(metavar="[CLIENT]...", help="Clients, by name.")]
AdminOption = Annotated[
    bool, typer.Option("--admin", help="The right to work on all clients and create more.")
]


@app.command("list")
def list_users(location: PlaceOption = ".", form: FormatOption = Format.TABLE) -> None:
    """List the users and their clients."""
    with _users(location) as users:
        columns = {"Name": lambda user: user.name, "Clients": _rights}
        show(users.list(), form, columns, "There are no named users.")


@app.command()
def add(
    name: Name, clients: ClientNames = None, admin: AdminOption = False, location: PlaceOption = "."
) -> None:
    """Add a user who works on these clients. Asks for the password, or reads it from a pipe.

    From the server's next start on, everyone signs in, and there is no link with a token.
    """
    with _users(location) as users:
        user = users.add(name, _password(), admin=admin, clients=clients or ())
    say(f"Added {user.name}. Clients: {_rights(user)}.")


@app.command()
def remove(name: Name, location: PlaceOption = ".") -> None:
    """Remove a user, whose sessions and tokens end at once. The trail keeps the name."""
    with _users(location) as users:
        users.remove(name)
    say(f"Removed {name}.")


@app.command()
def password(name: Name, location: PlaceOption = ".") -> None:
    """Set a new password. This ends the user's sessions and lifts a block after failed sign-ins."""
    with _users(location) as users:
        users.set_password(name, _password())
    say(f"Changed the password of {name}.")


@app.command()
def grant(
    name: Name, clients: ClientNames = None, admin: AdminOption = False, location: PlaceOption = "."
) -> None:
    """Let a user work on more clients."""
    with _users(location) as users:
        user = users.grant(name, clients or (), admin=admin)
    say(f"Clients of {user.name}: {_rights(user)}.")


@app.command()
def revoke(
    name: Name, clients: ClientNames = None, admin: AdminOption = False, location: PlaceOption = "."
) -> None:
    """Take clients, or an admin's rights, from a user."""
    with _users(location) as users:
        user = users.revoke(name, clients or (), admin=admin)
    say(f"Clients of {user.name}: {_rights(user)}.")


@app.command()
def add_token(
    name: Name,
    label: Label,
    days: Annotated[
        int | None, typer.Option(min=1, max=36500, help="Let it run out after this many days.")
    ] = None,
    location: PlaceOption = ".",
) -> None:
    """Print a new API token that has the user's rights."""
    with _users(location) as users:
        say(users.add_token(name, label, days))
    warn("Keep it now: it cannot be shown again.")


@app.command()
def tokens(location: PlaceOption = ".", form: FormatOption = Format.TABLE) -> None:
    """List the API tokens in force, without their secrets."""
    with _users(location) as users:
        found = users.tokens()
    show(
        found,
        form,
        {
            "User": lambda key: key.user,
            "Label": lambda key: key.label,
            "Created": lambda key: key.created.date(),
            "Runs out": lambda key: key.expires and key.expires.date(),
        },
        "There are no API tokens.",
    )


@app.command()
def remove_token(name: Name, label: Label, location: PlaceOption = ".") -> None:
    """Withdraw an API token."""
    with _users(location) as users:
        users.remove_token(name, label)
    say(f'Withdrew the token "{label}" of {name}.')


@contextmanager
def _users(location: str) -> Iterator["Users"]:
    from kontier.books.clients.users import Users
    from kontier.store.client_registry import open_registry

    place = open_registry(location)
    try:
        yield Users(place)
    finally:
        place.users.engine.dispose()


def _password() -> str:
    """Never an option, which would stay in the shell's history."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _rights(user: "User") -> str:
    return "all (admin)" if user.admin else ", ".join(user.clients) or "none yet"

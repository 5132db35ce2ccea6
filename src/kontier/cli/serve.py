"""The command `kontier serve`, which starts the workbench and the HTTP API."""

import gc
import os
import sys
import threading
from typing import Annotated

import typer

from kontier.cli import users
from kontier.cli.output import print_line, warn
from kontier.cli.typed_options import UserOption
from kontier.cli.users import ClientDirectoryOption
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
app.add_typer(users.app, name="users")

_MIN_TOKEN_LENGTH = 20


@app.command()
def serve(
    location: ClientDirectoryOption = ".",
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The port. By default, the first free one from 8250 on."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but this machine's own needs named users.")
    ] = "127.0.0.1",
    url: Annotated[
        str,
        typer.Option(
            help="The address that people type, such as https://kontier.example.org behind a proxy."
        ),
    ] = "",
    proxy: Annotated[
        str, typer.Option(help="With --url: the proxy's IP address, whose X-Forwarded-For is believed.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the link in the browser.")] = True,
    user: UserOption = "",
) -> None:
    """Start the workbench and the HTTP API for the clients in a folder or a PostgreSQL database.

    Without named users, only this machine can connect, and only with the printed link. Its token is new at
    every start, unless the environment sets KONTIER_TOKEN. With named users (`kontier users`), everyone
    signs in.
    """
    import webbrowser

    from kontier.web.app import create_app
    from kontier.web.security.addresses import is_loopback
    from kontier.web.security.authentication import LinkAuthenticator
    from kontier.web.server import Server

    token = os.environ.get("KONTIER_TOKEN", "")
    if token and (len(token) < _MIN_TOKEN_LENGTH or not token.replace("-", "").replace("_", "").isalnum()):
        raise typer.BadParameter(
            _("KONTIER_TOKEN needs {minimum} or more letters, digits, - and _.", minimum=_MIN_TOKEN_LENGTH)
        )
    application = create_app(location, host=host, url=url, token=token, user=user)
    server, site = Server(application, port, proxy), application.state.site
    directory_name = site.clients.directory.display_name
    print_line(_("Kontier shows the clients in {location}. Stop it with Ctrl+C.", location=directory_name))
    if isinstance(site.authenticator, LinkAuthenticator):
        print_line(_("Open {link}", link=f"{server.url}/?token={site.authenticator.token}"))
        if browser and _has_screen():
            link = f"{server.url}/?token={site.authenticator.issue_single_use_token()}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    else:
        print_line(_("Sign in at {link}", link=f"{server.url}/"))
        if not site.address.is_encrypted and not is_loopback(host):
            warn(_("Nothing encrypts this connection. Put a TLS proxy in front, and name it with --url."))
    sys.stdout.flush()
    gc.set_threshold(200_000)  # lower than for other commands, since a server runs for weeks
    server.run()


def _has_screen() -> bool:
    """Whether a graphical browser can open. Without a screen, a text browser would take over the terminal."""
    return sys.platform in ("win32", "darwin") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    )

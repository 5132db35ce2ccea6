"""The clients that a server shows: a cache of their open books, and each visitor's view of them."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from kontier import Books
from kontier.books.clients.directory import ClientDirectory
from kontier.domain.problems import KontierError, NotFoundError, Problem
from kontier.domain.progress import Progress, silent
from kontier.web.errors import RefusedError
from kontier.web.security.authentication import Visitor

DEMO_CLIENT = "demo"
MAX_OPEN_BOOKS = 12
"""Open books hold their model in memory. The least recently used are closed, and reopen from their cache."""


@dataclass(frozen=True, slots=True)
class Client:
    """A client's name, title and address. Its books are opened only when `books` is read."""

    name: str
    title: str
    _open_books: Callable[[str], Books]

    @property
    def slug(self) -> str:
        """The name, escaped for use in an address."""
        return quote(self.name, safe="")

    @property
    def url(self) -> str:
        """The address of the client's overview page, under which all its pages lie."""
        return f"/c/{self.slug}"

    @property
    def books(self) -> Books:
        return self._open_books(self.name)


class ServedClients:
    """All clients of a server, regardless of who asks. The books of the most recently used stay open."""

    def __init__(self, directory: ClientDirectory) -> None:
        self.directory = directory
        self._books_by_name: OrderedDict[str, Books] = OrderedDict()
        self._warming: list[threading.Thread] = []
        self._lock = threading.Lock()

    def list(self) -> Sequence[Client]:
        return [Client(name, title, self._open_books) for name, title in self.directory.titles().items()]

    def find(self, name: str) -> Client | None:
        """The client with this name, or the backup that the server was started on.

        Only a name that the directory lists ever becomes a path or a schema.
        """
        if books := self._books_by_name.get(name):
            with suppress(KontierError):
                if title := books.title():
                    return Client(name, title, self._open_books)
            self._forget(name)  # another process has moved or deleted them
        titles = self.directory.titles()
        if name in titles or (name == self.directory.default_client and name in self.directory.other_books()):
            return Client(name, titles.get(name, name), self._open_books)
        return None

    def create(self, title: str) -> Client:
        """Create a client with empty books."""
        name = self.directory.create(title)
        self._forget(name)
        return Client(name, self.directory.titles()[name], self._open_books)

    def delete(self, name: str, confirmation: str) -> str:
        """Delete a client, and return the place of its last backup."""
        for thread in tuple(self._warming):
            thread.join()
        self._forget(name)  # Windows removes no file that is open
        return self.directory.delete(name, confirmation)

    def open_demo(self, progress: Progress) -> Client:
        """The demo client, which is created on first use."""
        from kontier.demo.build import fill

        self.directory.create_if_missing(DEMO_CLIENT, fill, progress)
        return Client(DEMO_CLIENT, DEMO_CLIENT, self._open_books)

    def preload(self) -> None:
        """Open the books of the default client, or of the only one, so that its model is ready early."""
        names, default = self.directory.names(), self.directory.default_client
        if default in names or len(names) == 1:
            self._open_books(default if default in names else names[0])

    def close(self) -> None:
        """Close all books and the directory, once no thread is still reading them."""
        with self._lock:
            while self._warming:
                self._warming.pop().join()
            while self._books_by_name:
                self._books_by_name.popitem()[1].close()
        self.directory.close()

    def _forget(self, name: str) -> None:
        with self._lock:
            if books := self._books_by_name.pop(name, None):
                books.close()

    def _open_books(self, name: str) -> Books:
        with self._lock:
            if name not in self._books_by_name:
                books = self._books_by_name[name] = Books(self.directory.location_of(name))
                self._warming = [thread for thread in self._warming if thread.is_alive()]
                self._warming.append(threading.Thread(target=_warm_caches, args=[books], daemon=True))
                self._warming[-1].start()
                if len(self._books_by_name) > MAX_OPEN_BOOKS:
                    self._books_by_name.popitem(last=False)[1].close()
            self._books_by_name.move_to_end(name)
            return self._books_by_name[name]


class ClientView:
    """The clients as one visitor sees them. A client that the visitor may not use seems not to exist."""

    def __init__(self, clients: ServedClients, visitor: Visitor) -> None:
        self._clients, self._visitor = clients, visitor

    @property
    def directory_name(self) -> str:
        """The folder or database that holds the clients. Only admins are told."""
        return self._clients.directory.display_name if self._visitor.admin else ""

    @property
    def default(self) -> Client | None:
        """The client that the server was started on, if any."""
        name = self._clients.directory.default_client
        return self._clients.find(name) if name and self._visitor.may_use(name) else None

    def list(self) -> Sequence[Client]:
        return [client for client in self._clients.list() if self._visitor.may_use(client.name)]

    def get(self, name: str) -> Client:
        if self._visitor.may_use(name) and (client := self._clients.find(name)):
            return client
        raise NotFoundError("client.not_found", name=name)

    def create(self, name: str) -> Client:
        """Create a client with empty books."""
        self._require_admin()
        return self._clients.create(name)

    def managed(self, name: str) -> Client:
        """A client that the visitor may rename and delete."""
        client = self.get(name)
        self._require_admin(Problem("client.change_needs_admin"))
        return client

    def rename(self, name: str, title: str) -> Client:
        """Give a client a new title."""
        self._clients.directory.rename(self.managed(name).name, title)
        return self.get(name)

    def delete(self, name: str, confirmation: str) -> str:
        """Delete a client, and return the place of its last backup."""
        return self._clients.delete(self.managed(name).name, confirmation)

    def other_books(self) -> Sequence[str]:
        """The backups and copies among the clients' books. Only admins are told."""
        return self._clients.directory.other_books() if self._visitor.admin else ()

    def open_demo(self, progress: Progress = silent) -> Client:
        """The demo client, which is created on first use."""
        self._require_admin()
        return self._clients.open_demo(progress)

    def _require_admin(self, refusal: Problem | None = None) -> None:
        if not self._visitor.admin:
            raise RefusedError(403, refusal or Problem("client.creation_needs_admin"))


def _warm_caches(books: Books) -> None:
    """Load the model, the supplier names and the queue before the first request needs them."""
    try:
        books.suggestions.for_lines([])
        books.suppliers.stored_names([])
        books.review.queue(limit=1)
    except KontierError as error:  # whoever uses these books next is told
        logging.getLogger(__name__).debug("The books were not warmed: %s", error)

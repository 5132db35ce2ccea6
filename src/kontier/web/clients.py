"""The clients that a server shows, each with its books kept open."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from kontier import Books
from kontier.domain.problems import ConflictError, KontierError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.store.client_registry import ClientRegistry
from kontier.web.errors import RefusedError
from kontier.web.security.gates import Visitor

DEMO = "demo"
MOST_OPEN = 12
"""Open books hold their model in memory. The least recently used are closed, and reopen from their cache."""


@dataclass(frozen=True, slots=True)
class Client:
    """A client. Listing clients opens no books: `books` does."""

    name: str
    _open: Callable[[str], Books]

    @property
    def slug(self) -> str:
        """The name as part of an address."""
        return quote(self.name, safe="")

    @property
    def url(self) -> str:
        return f"/c/{self.slug}"

    @property
    def books(self) -> Books:
        return self._open(self.name)


class Clients:
    """All clients of one place, whoever asks."""

    def __init__(self, place: ClientRegistry) -> None:
        self.place = place
        self._open: OrderedDict[str, Books] = OrderedDict()
        self._lock, self._creating = threading.Lock(), threading.Lock()

    def list(self) -> Sequence[Client]:
        return [Client(name, self._books) for name in self.place.clients()]

    def find(self, name: str) -> Client | None:
        """Only a name that the place itself lists ever becomes a path or a schema."""
        return Client(name, self._books) if name in self._open or name in self.place.clients() else None

    def create(self, typed: str) -> Client:
        name = self.place.name_for(typed)
        with self._creating:
            if name.casefold() in map(str.casefold, self.place.clients()):
                raise ConflictError(f'There is a client "{name}" already.', "Choose another name.")
            with Books(self.place.location(name)) as books:
                books.imports.create_books()
        return Client(name, self._books)

    def demo(self, progress: Progress) -> Client:
        """The demo is built aside and then copied in, so that nobody ever finds half of it."""
        from kontier.demo.build import fill

        with self._creating:
            if DEMO not in self.place.clients():
                with TemporaryDirectory() as scratch, Books(Path(scratch, DEMO)) as draft:
                    fill(draft, progress)
                    draft.backups.save(self.place.location(DEMO), progress=progress)
        return Client(DEMO, self._books)

    def warm(self) -> None:
        """Learn the model of the client that will most likely be opened first."""
        names = self.place.clients()
        if self.place.preferred in names or len(names) == 1:
            self._books(self.place.preferred if self.place.preferred in names else names[0])

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
        self.place.users.engine.dispose()

    def _books(self, name: str) -> Books:
        with self._lock:
            if name not in self._open:
                self._open[name] = Books(self.place.location(name))
                threading.Thread(target=_warm, args=[self._open[name]], daemon=True).start()
                if len(self._open) > MOST_OPEN:
                    self._open.popitem(last=False)[1].close()
            self._open.move_to_end(name)
            return self._open[name]


class ClientView:
    """The clients as one visitor sees them. Those without access look as if they did not exist."""

    def __init__(self, clients: Clients, visitor: Visitor) -> None:
        self._clients, self._visitor = clients, visitor

    @property
    def place(self) -> str:
        """The folder or database, for those who may create clients in it."""
        return self._clients.place.name if self._visitor.admin else ""

    @property
    def preferred(self) -> Client | None:
        """The client that the server was started on."""
        name = self._clients.place.preferred
        return self._clients.find(name) if name and self._visitor.may_use(name) else None

    def list(self) -> Sequence[Client]:
        return [client for client in self._clients.list() if self._visitor.may_use(client.name)]

    def get(self, name: str) -> Client:
        if self._visitor.may_use(name) and (client := self._clients.find(name)):
            return client
        raise NotFoundError(f'There is no client "{name}".', "Check the name, or ask for access.")

    def create(self, name: str) -> Client:
        """Make empty books for a new client."""
        self._require_admin()
        return self._clients.create(name)

    def demo(self, progress: Progress = silent) -> Client:
        """The demo client, which is made on first use."""
        self._require_admin()
        return self._clients.demo(progress)

    def _require_admin(self) -> None:
        if not self._visitor.admin:
            raise RefusedError(403, "Only an admin can create clients.", "Ask one to do it.")


def _warm(books: Books) -> None:
    try:
        books.suggestions.for_lines([])
        books.suppliers.stored_names([])
        books.review.queue(limit=1)
    except KontierError as error:  # whoever uses these books next is told
        logging.getLogger(__name__).debug("The books were not warmed: %s", error)

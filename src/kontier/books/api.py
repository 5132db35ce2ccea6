"""`Books`, the entry point of the Python API."""

from __future__ import annotations

from functools import cached_property
from os import PathLike, fspath
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from kontier.books.clients.backups import Backups
    from kontier.books.exporting.exports import Exports
    from kontier.books.importing.imports import Imports
    from kontier.books.importing.unreadable import UnreadableFiles
    from kontier.books.knowledge.expert import Expert
    from kontier.books.knowledge.graph import Graph
    from kontier.books.knowledge.rules import Rules
    from kontier.books.knowledge.topics import Topics
    from kontier.books.master_data.accounts import Accounts
    from kontier.books.master_data.supplier_names import SupplierNames
    from kontier.books.master_data.suppliers import Suppliers
    from kontier.books.matching.matches import Matches
    from kontier.books.posting.client import ClientSettings
    from kontier.books.posting.entries import Entries
    from kontier.books.reconciling.reconciliation import Reconciliation
    from kontier.books.reviewing.findings import Findings
    from kontier.books.reviewing.lines import Lines
    from kontier.books.reviewing.review import Review
    from kontier.books.suggesting.evaluation import Evaluation
    from kontier.books.suggesting.predictor_cache import PredictorCache
    from kontier.books.suggesting.suggestions import Suggestions
    from kontier.i18n.messages import Message
    from kontier.store.database import Store


class Books:
    """One client's books, in a SQLite file or behind a PostgreSQL URL. The first import creates them.

    Each attribute is one area of work. Its libraries load on first use, which keeps every command quick
    to start. One object may be shared between threads.
    """

    def __init__(self, location: str | PathLike[str]) -> None:
        self.location = fspath(location)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the database connections."""
        self._store.close()

    def title(self) -> str | None:
        """What people call the client. None if there are no books, or they have been moved or deleted."""
        own = self._store.stored_custody()
        return None if own is None or own.standing == "retired" else own.title or self._store.client

    def effects(self) -> AbstractContextManager[list[Message]]:
        """Collects what else the changes in a `with` block affect, such as the rules that a closure ends."""
        from kontier.books.changes import collecting_effects

        return collecting_effects()

    @cached_property
    def imports(self) -> Imports:
        """Bringing files in, listing imports and undoing them."""
        from kontier.books.importing.imports import Imports

        return Imports(self._store)

    @cached_property
    def unreadable(self) -> UnreadableFiles:
        """The files that imports could not read."""
        from kontier.books.importing.unreadable import UnreadableFiles

        return UnreadableFiles(self._store)

    @cached_property
    def lines(self) -> Lines:
        """Finding stored lines, their invoices and original files."""
        from kontier.books.reviewing.lines import Lines

        return Lines(self._store)

    @cached_property
    def accounts(self) -> Accounts:
        """The chart of accounts."""
        from kontier.books.master_data.accounts import Accounts

        return Accounts(self._store)

    @cached_property
    def suppliers(self) -> Suppliers:
        """Suppliers, their creditor numbers and spellings."""
        from kontier.books.master_data.suppliers import Suppliers

        return Suppliers(self._store, self._spellings)

    @cached_property
    def suggestions(self) -> Suggestions:
        """Ranked accounts with their reasons."""
        from kontier.books.suggesting.suggestions import Suggestions

        return Suggestions(self._store, self._learning, self._spellings)

    @cached_property
    def review(self) -> Review:
        """Deciding lines, and the trail of decisions."""
        from kontier.books.reviewing.review import Review

        return Review(self._store, self.suggestions, self._solve_invoice_again)

    @cached_property
    def findings(self) -> Findings:
        """The suspected misbookings that an audit has left to work through."""
        from kontier.books.reviewing.findings import Findings

        return Findings(self._store, self.review)

    @cached_property
    def topics(self) -> Topics:
        """The words and phrases that connect lines."""
        from kontier.books.knowledge.topics import Topics

        return Topics(self._store)

    @cached_property
    def rules(self) -> Rules:
        """The rules learned from the history."""
        from kontier.books.knowledge.rules import Rules

        return Rules(self._store)

    @cached_property
    def expert(self) -> Expert:
        """Rules that people wrote, and proposals for more."""
        from kontier.books.knowledge.expert import Expert

        return Expert(self._store, self._learning)

    @cached_property
    def graph(self) -> Graph:
        """The books as RDF: export and SPARQL."""
        from kontier.books.knowledge.graph import Graph

        return Graph(self._store)

    @cached_property
    def reconciliation(self) -> Reconciliation:
        """Recovering line accounts from the journal's totals."""
        from kontier.books.reconciling.reconciliation import Reconciliation

        return Reconciliation(self._store)

    @cached_property
    def client(self) -> ClientSettings:
        """The client's profile: who it is, and how its purchases are posted."""
        from kontier.books.posting.client import ClientSettings

        return ClientSettings(self._store)

    @cached_property
    def entries(self) -> Entries:
        """Each received document's entry, its flags, and what people say about it."""
        from kontier.books.posting.entries import Entries

        return Entries(self._store)

    @cached_property
    def matches(self) -> Matches:
        """Which records are one document, and making or breaking a match."""
        from kontier.books.matching.matches import Matches

        return Matches(self._store)

    @cached_property
    def exports(self) -> Exports:
        """Batches for the ledger."""
        from kontier.books.exporting.exports import Exports

        return Exports(self._store)

    @cached_property
    def evaluation(self) -> Evaluation:
        """How good the suggestions are on these books, and suspected misbookings."""
        from kontier.books.suggesting.evaluation import Evaluation

        return Evaluation(self._store)

    @cached_property
    def backups(self) -> Backups:
        """Copying live books, bringing a copy back, and moving them."""
        from kontier.books.clients.backups import Backups

        return Backups(self._store)

    def _solve_invoice_again(self, invoice_id: int) -> None:
        """Pass a reviewed invoice on to reconciliation, which loads its solvers only now."""
        self.reconciliation.refresh(invoice_id)

    @cached_property
    def _store(self) -> Store:
        from kontier.books.stores import open_store

        return open_store(self.location)

    @cached_property
    def _learning(self) -> PredictorCache:
        from kontier.books.suggesting.predictor_cache import PredictorCache

        return PredictorCache(self._store)

    @cached_property
    def _spellings(self) -> SupplierNames:
        from kontier.books.master_data.supplier_names import SupplierNames

        return SupplierNames(self._store)

"""Creditor numbers for the suppliers that DATEV does not know yet."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from sqlalchemy import Connection

from kontier.books.exporting.ledger import bounds, creditor_range, is_creditor
from kontier.books.exporting.ready import Ready
from kontier.books.master_data.creditor_candidates import CreditorCandidates, is_collective
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.store import exports, suppliers

_FAR_APART = 1000


class NewCreditors:
    """Proposes numbers for new suppliers, and knows which creditors the ledger must be told of."""

    def __init__(self, connection: Connection, ledger: LedgerSettings, first: int | None) -> None:
        own = suppliers.parties(connection)
        parties = [*own.values(), *(alias for _, alias in suppliers.all_aliases(connection))]
        parties += [Party("", creditor=number) for number in exports.given_creditors(connection)]
        self._namesakes = CreditorCandidates({} if first else own)
        self._free = free_creditors(parties, ledger, first)
        self._unannounced = exports.unannounced_creditors(connection)
        self._proposed: dict[int, str] = {}

    def fill_in(self, ready: Ready) -> Ready:
        """The document with a creditor, if any of its rows needs one."""
        if all(row.creditor for row in ready.rows):
            return ready
        supplier_id = ready.stored.supplier_id
        if supplier_id not in self._proposed:
            if known := next(iter(self._namesakes.of(ready.stored.invoice.supplier).values()), None):
                raise InputError("export.creditor_may_exist", creditor=known.creditor, name=known.name)
            if (number := next(self._free, None)) is None:
                raise InputError("export.no_free_creditor")
            self._proposed[supplier_id] = number
        return ready.with_creditor(self._proposed[supplier_id])

    def to_announce(self, batch: Iterable[Ready]) -> list[Party]:
        """The creditors of these documents that the ledger lacks."""
        new = self._unannounced | set(self._proposed.values())
        owed = (ready.stored.invoice.supplier for ready in batch if not ready.entry.paid_from)
        return list({party.creditor: party for party in owed if party.creditor in new}.values())

    def numbers_given(self, announced: Iterable[Party]) -> dict[int, str]:
        """By supplier id, the proposed numbers among these creditors."""
        used = {party.creditor for party in announced}
        return {supplier_id: number for supplier_id, number in self._proposed.items() if number in used}


def free_creditors(known: Iterable[Party], ledger: LedgerSettings, first: int | None) -> Iterator[str]:
    """Unused creditor numbers: from `first` on, or else above the highest regular one and then in the gaps.

    There are none if the books know no regular creditor, since any number might be someone else's.
    """
    allowed = creditor_range(ledger)
    creditors = [party for party in known if is_creditor(party.creditor, ledger)]
    taken = {int(party.creditor) for party in creditors}
    if first is not None and first not in allowed:
        raise InputError("export.first_creditor_out_of_range", **bounds(allowed))
    if first is not None:
        spans = [range(first, allowed.stop)]
    elif regular := _regular(taken - {int(party.creditor) for party in creditors if is_collective(party)}):
        spans = [range(regular[-1], allowed.stop), range(regular[0], regular[-1])]
    else:
        spans = []
    return (str(number) for span in spans for number in span if number not in taken)


def _regular(numbers: Collection[int]) -> list[int]:
    """The numbers in order, without the catch-alls that end in 999 or stand alone far above the others."""
    ordered = sorted(number for number in numbers if number % 1000 != 999)
    with_neighbour = [high for low, high in pairwise(ordered) if high - low < _FAR_APART]
    return ordered[: ordered.index(with_neighbour[-1]) + 1] if with_neighbour else ordered[:1]

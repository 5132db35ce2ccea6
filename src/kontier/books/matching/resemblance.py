"""Whether two suppliers are one firm under two names."""

from functools import cached_property

from sqlalchemy import Connection

from kontier.books.master_data.creditor_candidates import is_collective
from kontier.books.master_data.supplier_directory import is_nameless, share_a_word
from kontier.domain.invoices import Party
from kontier.domain.names import comparable_tax_number, distinctive_words
from kontier.matching.ledger_evidence import Kinship
from kontier.store import suppliers


class Resemblance:
    """Compares suppliers by id. One that has only a number for a name may be any."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._kinships: dict[tuple[int, int], Kinship] = {}

    def kinship(self, booked_id: int, billed_id: int) -> Kinship:
        """Whether the supplier of a ledger's posting is that of an invoice."""
        if booked_id == billed_id:
            return Kinship.SAME
        if (booked_id, billed_id) not in self._kinships:
            self._kinships[booked_id, billed_id] = _kinship(self.parties[booked_id], self.parties[billed_id])
        return self._kinships[booked_id, billed_id]

    def may_be_one_firm(self, one_id: int, other_id: int) -> bool:
        """Whether their names share a word, and their tax numbers do not tell them apart."""
        one, other = self.parties[one_id], self.parties[other_id]
        return is_collective(other) or (share_a_word(one, other) and not _differ(one, other))

    @cached_property
    def parties(self) -> dict[int, Party]:
        """All suppliers by id."""
        return suppliers.parties(self._connection)


def _kinship(booked: Party, billed: Party) -> Kinship:
    """Two suppliers are one firm if a name is part of the other, and no identifier tells them apart."""
    if is_collective(booked):
        return Kinship.POSSIBLE
    if _differ(booked, billed) or (
        booked.creditor and billed.creditor and booked.creditor != billed.creditor
    ):
        return Kinship.OTHER
    if is_nameless(booked) or is_nameless(billed):
        return Kinship.POSSIBLE
    fewer, more = sorted((distinctive_words(booked.name), distinctive_words(billed.name)), key=len)
    return Kinship.SAME if fewer and fewer <= more else Kinship.OTHER


def _differ(one: Party, other: Party) -> bool:
    pairs = ((one.vat_id, other.vat_id), (one.tax_code, other.tax_code))
    return any(
        first and second and comparable_tax_number(first) != comparable_tax_number(second)
        for first, second in pairs
    )

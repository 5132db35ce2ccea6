"""Which suppliers' documents are posted together, since a VAT complement may belong to any of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from kontier.domain.names import distinctive_words, name_stem
from kontier.posting.complement_pairs import NAMED_DAYS, may_be_namesakes
from kontier.store import documents


class ComplementGroups:
    """A foreign invoice is typed in, often without the VAT number or the full name that its complement has.

    Attributes:
        namesakes: For a supplier without a VAT number, the one with complements that has the same name.
        members: For each supplier that has complements or may share them, the suppliers of its group.
        groups: For the same, the id that stands for the group.
    """

    def __init__(self, connection: Connection) -> None:
        complemented = documents.complemented_suppliers(connection)
        unidentified = documents.unidentified_suppliers(connection) if complemented else {}
        by_stem = {name_stem(name): supplier_id for supplier_id, name in complemented.items()}
        self.namesakes = {
            supplier_id: by_stem[stem]
            for supplier_id, name in unidentified.items()
            if (stem := name_stem(name)) and stem in by_stem
        }
        members = {supplier_id: {supplier_id} for supplier_id in complemented}
        named = _by_reference(connection) if complemented else ()
        for pair in {*self.namesakes.items(), *_by_name(unidentified, complemented), *named}:
            joined = {member for supplier_id in pair for member in members.get(supplier_id, pair)}
            members |= dict.fromkeys(joined, joined)
        self.members = members
        self.groups = {supplier_id: min(group) for supplier_id, group in members.items()}


def _by_name(unidentified: Mapping[int, str], complemented: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    by_word = defaultdict(list)
    for supplier_id, name in complemented.items():
        for word in distinctive_words(name):
            by_word[word].append(supplier_id)
    for supplier_id, name in unidentified.items():
        sharing = {other for word in distinctive_words(name) for other in by_word.get(word, ())}
        yield from ((supplier_id, other) for other in sharing if may_be_namesakes(name, complemented[other]))


def _by_reference(connection: Connection) -> Iterator[tuple[int, int]]:
    """The suppliers of invoices whose number a complement names, unless its own supplier has that number."""
    references = documents.complement_references(connection)
    numbered = documents.suppliers_by_number(connection, {number for _, _, number in references})
    for supplier_id, day, number in references:
        near = {other for other, dated in numbered.get(number, ()) if (day - dated).days in NAMED_DAYS}
        if supplier_id not in near:
            yield from ((other, supplier_id) for other in near)

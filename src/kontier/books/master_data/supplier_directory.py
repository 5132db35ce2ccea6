"""Matching parties to suppliers: by tax identifiers first, then by creditor number and name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from kontier.domain.invoices import Party
from kontier.domain.names import (
    comparable_tax_number,
    comparable_text,
    comparable_words,
    distinctive_words,
    name_stem,
)

_IDENTIFIERS = ("vat_id", "tax_code", "iban", "creditor")


def is_nameless(party: Party) -> bool:
    """Whether a party has only a number for a name, as in a DATEV batch without its creditors."""
    return party.name in ("", party.creditor, party.vat_id, party.tax_code, party.iban)


def share_a_word(first: Party, second: Party) -> bool:
    """Whether two names share a distinctive word. A nameless party fits every name."""
    if is_nameless(first) or is_nameless(second):
        return True
    return bool(distinctive_words(first.name) & distinctive_words(second.name))


class _Keys(NamedTuple):
    """A party's fields, normalised for comparing."""

    name: str
    stem: str
    sorted_name: str
    vat_id: str
    tax_code: str
    iban: str
    creditor: str

    def has_identifier(self) -> bool:
        return bool(self.vat_id or self.tax_code or self.iban or self.creditor)


def _keys(party: Party) -> _Keys:
    vat_id = comparable_tax_number(party.vat_id)
    names = comparable_text(party.name), name_stem(party.name), " ".join(sorted(comparable_words(party.name)))
    return _Keys(*names, vat_id, comparable_text(party.tax_code), comparable_text(party.iban), party.creditor)


class SupplierDirectory:
    """An in-memory index of the suppliers, which an import searches and extends. Does no I/O.

    It collects the changes to store, each with the id of the file that caused it: `added` suppliers,
    new `aliases` (other spellings), and suppliers `completed` with identifiers or a name.
    """

    def __init__(
        self, parties: Mapping[int, Party], aliases: Iterable[tuple[int, Party]], next_id: int
    ) -> None:
        self.parties = dict(parties)
        self.added: dict[int, int] = {}
        self.aliases: list[tuple[int, Party, int]] = []
        self.completed: list[tuple[int, Party, Party, int]] = []
        self._next_id = next_id
        self._names = {party.name for party in parties.values()}
        self._keys_by_supplier = {supplier: _keys(party) for supplier, party in parties.items()}
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._entered: dict[Party | str, int] = {}
        for supplier, keys in self._keys_by_supplier.items():
            self._add_to_index(supplier, keys)
        for supplier, party in aliases:
            self._add_to_index(supplier, _keys(party))

    def find(self, party: Party) -> int | None:
        """The id of the party's supplier, if there is one."""
        return self._find(party, _keys(party))

    def name_for(self, party: Party) -> str:
        """The party's name as a supplier: the stored one, or the one that entering it would give."""
        supplier = self.find(party)
        return self._unique_name(party) if supplier is None else self.parties[supplier].name

    def enter(self, party: Party, file_id: int = 0) -> int:
        """The id of the party's supplier, which is added or completed as needed."""
        identified = party.vat_id or party.tax_code or party.iban or party.creditor
        cache_key = party if identified else party.name  # a name hashes several times faster
        if cached_id := self._entered.get(cache_key):
            return cached_id
        keys = _keys(party)
        if supplier := self._find(party, keys):
            self._complete(supplier, party, file_id)
        else:
            supplier = self._add(party, keys, file_id)
        if self._add_to_index(supplier, keys) and party != self.parties[supplier]:
            self.aliases.append((supplier, party, file_id))
        self._entered[cache_key] = supplier
        return supplier

    def _find(self, party: Party, keys: _Keys) -> int | None:
        if not any(keys):
            return next(iter(self._index.get(("name", ""), ())), None)
        for candidates in self._candidates(party, keys):
            if candidates:
                namesakes = self._index.get(("name", keys.name), ())
                return next((supplier for supplier in candidates if supplier in namesakes), candidates[0])
        return None

    def _candidates(self, party: Party, keys: _Keys) -> Iterator[list[int]]:
        """Suppliers that the party may be, strongest evidence first."""

        def lookup(field: str, fits: Callable[[int], bool]) -> list[int]:
            value = getattr(keys, field)
            return (
                [supplier for supplier in self._index.get((field, value), ()) if fits(supplier)]
                if value
                else []
            )

        def agrees(supplier: int, *fields: str) -> bool:
            return all(self._agrees(supplier, field, getattr(keys, field)) for field in fields)

        def shares_a_word(supplier: int) -> bool:
            return share_a_word(party, self.parties[supplier])

        def is_name_variant(supplier: int) -> bool:
            stored = self._keys_by_supplier[supplier]
            shortened = stored.stem == keys.stem and keys.stem in (keys.name, stored.name)
            return (shortened or stored.sorted_name == keys.sorted_name) and (
                stored.has_identifier() or keys.has_identifier()
            )

        # Joining a VAT group changes a company's VAT number, and its members differ in their tax codes.
        yield lookup("tax_code", lambda supplier: agrees(supplier, "vat_id") or shares_a_word(supplier))
        yield lookup("vat_id", lambda supplier: agrees(supplier, "tax_code"))
        # One creditor may collect many small suppliers, and one bank account a factor's many clients.
        yield lookup(
            "creditor", lambda supplier: agrees(supplier, "vat_id", "tax_code") and shares_a_word(supplier)
        )
        yield lookup("name", lambda supplier: agrees(supplier, "vat_id", "tax_code", "creditor"))
        yield lookup(
            "iban",
            lambda supplier: agrees(supplier, "vat_id", "tax_code", "creditor") and shares_a_word(supplier),
        )
        # Ledgers drop the legal form, and put the surname first.
        for key in ("stem", "sorted_name"):
            matches = lookup(
                key,
                lambda supplier: (
                    agrees(supplier, "vat_id", "tax_code", "creditor") and is_name_variant(supplier)
                ),
            )
            yield matches if len(matches) == 1 else []

    def _agrees(self, supplier: int, field: str, value: str) -> bool:
        """Whether a field's value is one of the supplier's, or unknown on either side."""
        unknown = not value or not getattr(self._keys_by_supplier[supplier], field)
        return unknown or supplier in self._index.get((field, value), ())

    def _add_to_index(self, supplier: int, keys: _Keys) -> bool:
        """Index a supplier under these keys, and say whether any was new."""
        any_new = False
        for key in zip(keys._fields, keys, strict=True) if any(keys) else [("name", "")]:
            if (key[1] or not any(keys)) and supplier not in self._index[key]:
                self._index[key].append(supplier)
                any_new = True
        return any_new

    def _add(self, party: Party, keys: _Keys, file_id: int) -> int:
        supplier, self._next_id = self._next_id, self._next_id + 1
        name = self._reserve_name(party)
        self.parties[supplier] = party if name == party.name else replace(party, name=name)
        self._keys_by_supplier[supplier] = keys
        self.added[supplier] = file_id
        return supplier

    def _complete(self, supplier: int, party: Party, file_id: int) -> None:
        """Fill a supplier's blank identifiers and missing name from a party."""
        before = self.parties[supplier]
        additions = {field: getattr(party, field) for field in _IDENTIFIERS if not getattr(before, field)}
        if is_nameless(before) and not is_nameless(party):
            additions["name"] = self._reserve_name(party)
        if any(additions.values()):
            after = self.parties[supplier] = replace(before, **additions)
            self._keys_by_supplier[supplier] = _keys(after)
            self.completed.append((supplier, before, after, file_id))

    def _reserve_name(self, party: Party) -> str:
        name = self._unique_name(party)
        self._names.add(name)
        return name

    def _unique_name(self, party: Party) -> str:
        """The party's name, with an identifier or a number added if another supplier has it."""
        identifier = party.tax_code or party.vat_id or party.creditor or party.iban
        name = base_name = party.name or party.creditor or identifier
        attempt = 0
        while name in self._names:
            attempt += 1
            name = (
                f"{base_name} ({identifier})"
                if identifier and attempt == 1
                else f"{base_name} ({attempt + 1})"
            )
        return name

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

IDENTIFIERS = ("vat_id", "tax_code", "iban", "creditor")


def is_nameless(party: Party) -> bool:
    """Whether a party has only a number for a name, as in a DATEV batch without its creditors."""
    return party.name in ("", party.creditor, party.vat_id, party.tax_code, party.iban)


def share_a_word(first: Party, second: Party) -> bool:
    """Whether two names share a distinctive word. A nameless party fits every name."""
    if is_nameless(first) or is_nameless(second):
        return True
    return bool(distinctive_words(first.name) & distinctive_words(second.name))


def share_a_tax_number(first: Party, second: Party) -> bool:
    """Whether two parties have the same VAT id or the same tax code."""
    pairs = (first.vat_id, second.vat_id), (first.tax_code, second.tax_code)
    return any(one and comparable_tax_number(one) == comparable_tax_number(other) for one, other in pairs)


def abridges(first: Party, second: Party) -> bool:
    """Whether all distinctive words of one name stand in the other."""
    shorter, longer = sorted((distinctive_words(first.name), distinctive_words(second.name)), key=len)
    return bool(shorter) and shorter <= longer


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
    creditor = party.creditor.lstrip("0") or party.creditor
    return _Keys(*names, vat_id, comparable_text(party.tax_code), comparable_text(party.iban), creditor)


class SupplierDirectory:
    """An in-memory index of the suppliers, which an import searches and extends. Does no I/O.

    It collects the changes to store, each with the id of the file that caused it: `added` suppliers,
    new `aliases` (other spellings), and suppliers `completed` with identifiers or a name.
    Only the `stated` aliases, which a person or the ledger gave, decide between creditors that are alike.
    """

    def __init__(
        self,
        parties: Mapping[int, Party],
        aliases: Iterable[tuple[int, Party]],
        next_id: int,
        stated: Iterable[tuple[int, Party]] = (),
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
        self._stated: dict[int, list[Party]] = defaultdict(list)
        for supplier, party in stated:
            self._stated[supplier].append(party)
        for supplier, keys in self._keys_by_supplier.items():
            self._add_to_index(supplier, keys)
        for supplier, party in aliases:
            self._add_to_index(supplier, _keys(party))

    def find(self, party: Party) -> int | None:
        """The id of the party's supplier, if there is one. A bare name finds the first that has it."""
        keys = _keys(party)
        return self._find(party, keys, may_guess=not keys.has_identifier())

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
        # The alias tells an IBAN that the ledger gave from one that an invoice added.
        states_iban = party.creditor and party.iban and (party.vat_id or party.tax_code)
        if self._add_to_index(supplier, keys) and (states_iban or party != self.parties[supplier]):
            self.aliases.append((supplier, party, file_id))
            self._stated[supplier] += [party] if party.creditor else []
        self._entered[cache_key] = supplier
        return supplier

    def _find(self, party: Party, keys: _Keys, *, may_guess: bool = False) -> int | None:
        if not any(keys):
            return next(iter(self._index.get(("name", ""), ())), None)
        for candidates in self._candidates(party, keys):
            if party.creditor:
                fitting = [supplier for supplier in candidates if self._takes_creditor(supplier, party, keys)]
                candidates = sorted(fitting, key=lambda supplier: not self.parties[supplier].creditor)
            if not candidates:
                continue
            creditors = [supplier for supplier in candidates if self.parties[supplier].creditor]
            if len(creditors) > 1 and not (party.creditor or may_guess):
                without_creditor = [supplier for supplier in candidates if supplier not in creditors]
                candidates = self._told_apart(creditors, party, keys) or without_creditor
            namesakes = self._index.get(("name", keys.name), ())
            return min(candidates, key=lambda supplier: supplier not in namesakes, default=None)
        return None

    def _takes_creditor(self, supplier: int, party: Party, keys: _Keys) -> bool:
        """A tax number alone gives no supplier a creditor here, since more creditors may follow with it."""
        stored, own = self.parties[supplier], self._keys_by_supplier[supplier]
        if stored.creditor or is_nameless(party) or is_nameless(stored):
            return True
        if not share_a_tax_number(party, stored):
            return True
        return own.iban == keys.iban if own.iban and keys.iban else own.stem == keys.stem

    def _told_apart(self, creditors: list[int], party: Party, keys: _Keys) -> list[int]:
        """The one of several creditors that a party's name or IBAN fits, or none."""
        tests: list[Callable[[Party, list[Party]], bool]] = [
            lambda own, stated: any(name_stem(known.name) == keys.stem != "" for known in (own, *stated)),
            lambda _, stated: any(comparable_text(known.iban) == keys.iban != "" for known in stated),
            lambda _, stated: any(known.name == party.name and not known.creditor for known in stated),
            lambda own, _: abridges(own, party),
        ]
        for fits in tests:
            fitting = [key for key in creditors if fits(self.parties[key], self._stated.get(key, []))]
            if len(creditors := fitting or creditors) == 1:
                return creditors
        return []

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
        yield lookup(
            "tax_code",
            lambda supplier: (
                agrees(supplier, "creditor") and (agrees(supplier, "vat_id") or shares_a_word(supplier))
            ),
        )
        yield lookup("vat_id", lambda supplier: agrees(supplier, "tax_code", "creditor"))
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
        additions = {field: getattr(party, field) for field in IDENTIFIERS if not getattr(before, field)}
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
        shares_vat_id = bool(self._index.get(("vat_id", comparable_tax_number(party.vat_id))))
        identifier = (shares_vat_id and party.creditor) or party.tax_code or party.vat_id
        identifier = identifier or party.creditor or party.iban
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

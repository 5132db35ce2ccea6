"""Telling which supplier a party is: by tax identifiers first, then by creditor number and name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from kontier.domain.invoices import Party
from kontier.graph.stop_words import ISSUER_STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_COUNTRY = re.compile("^[a-z]{2}(?=.{7})")
_IDENTIFIERS = ("vat_id", "tax_code", "iban", "creditor")


@lru_cache(maxsize=16)
def words(text: str) -> Sequence[str]:
    """A name's words, without what varies between spellings: case, dots, accents."""
    text = text.replace(".", "").casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_UMLAUTS)
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text)


def plain(text: str) -> str:
    """A name or number with only its letters and digits."""
    return text and ("".join(words(text)) or text)


def stem(name: str) -> str:
    """A `plain` name without its legal form and filler words."""
    return "".join([word for word in words(name) if word not in ISSUER_STOP_WORDS])


def is_nameless(party: Party) -> bool:
    """Whether a party has only a number for a name, as in a DATEV batch without its creditors."""
    return party.name in ("", party.creditor, party.vat_id, party.tax_code, party.iban)


def share_a_word(one: Party, other: Party) -> bool:
    """Whether the names could be the same supplier's, given other evidence."""
    if is_nameless(one) or is_nameless(other):
        return True
    return bool(telling_words(one.name) & telling_words(other.name))


@lru_cache(maxsize=4096)
def telling_words(name: str) -> frozenset[str]:
    """A name's words without its legal form and filler words."""
    return frozenset(words(name)) - ISSUER_STOP_WORDS


class _Keys(NamedTuple):
    """A party's fields as they are compared."""

    name: str
    stem: str
    sorted_name: str
    vat_id: str
    tax_code: str
    iban: str
    creditor: str


def _keys(party: Party) -> _Keys:
    vat_id = party.vat_id and _COUNTRY.sub("", plain(party.vat_id))
    names = plain(party.name), stem(party.name), " ".join(sorted(words(party.name)))
    return _Keys(*names, vat_id, plain(party.tax_code), plain(party.iban), party.creditor)


class SupplierDirectory:
    """The suppliers of some books, and what an import adds to them. Does no I/O.

    `added`, `aliases` and `completed` collect the changes, each with the file that caused it.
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
        self._own = {supplier: _keys(party) for supplier, party in parties.items()}
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._answers: dict[Party | str, int] = {}
        for supplier, keys in self._own.items():
            self._file(supplier, keys)
        for supplier, party in aliases:
            self._file(supplier, _keys(party))

    def find(self, party: Party) -> int | None:
        """The supplier that this party is, if there is one."""
        return self._find(party, _keys(party))

    def name_for(self, party: Party) -> str:
        """The party's name as a supplier: the stored one, or the one that entering it would give."""
        supplier = self.find(party)
        return self._free_name(party) if supplier is None else self.parties[supplier].name

    def enter(self, party: Party, file_id: int = 0) -> int:
        """The supplier that this party is, made or completed as needed."""
        identified = party.vat_id or party.tax_code or party.iban or party.creditor
        question = party if identified else party.name  # a name hashes several times faster
        if answer := self._answers.get(question):
            return answer
        keys = _keys(party)
        if supplier := self._find(party, keys):
            self._complete(supplier, party, file_id)
        else:
            supplier = self._add(party, keys, file_id)
        if self._file(supplier, keys) and party != self.parties[supplier]:
            self.aliases.append((supplier, party, file_id))
        self._answers[question] = supplier
        return supplier

    def _find(self, party: Party, keys: _Keys) -> int | None:
        if not any(keys):
            return next(iter(self._index.get(("name", ""), ())), None)
        for candidates in self._candidates(party, keys):
            if candidates:
                namesakes = self._index.get(("name", keys.name), ())
                return next((each for each in candidates if each in namesakes), candidates[0])
        return None

    def _candidates(self, party: Party, keys: _Keys) -> Iterator[list[int]]:
        """Suppliers that the party may be, strongest evidence first."""

        def having(field: str, fits: Callable[[int], bool]) -> list[int]:
            value = getattr(keys, field)
            return [each for each in self._index.get((field, value), ()) if fits(each)] if value else []

        def agrees(supplier: int, *fields: str) -> bool:
            return all(self._agrees(supplier, field, getattr(keys, field)) for field in fields)

        def resembles(supplier: int) -> bool:
            return share_a_word(party, self.parties[supplier])

        def bridges(supplier: int) -> bool:
            own = self._own[supplier]
            shortened = own.stem == keys.stem and keys.stem in (keys.name, own.name)
            return (shortened or own.sorted_name == keys.sorted_name) and any(own[3:] + keys[3:])

        # Joining a VAT group changes a company's VAT number, and its members differ in their tax codes.
        yield having("tax_code", lambda each: agrees(each, "vat_id") or resembles(each))
        yield having("vat_id", lambda each: agrees(each, "tax_code"))
        # One creditor may collect many small suppliers, and one bank account a factor's many clients.
        yield having("creditor", lambda each: agrees(each, "vat_id", "tax_code") and resembles(each))
        yield having("name", lambda each: agrees(each, "vat_id", "tax_code", "creditor"))
        yield having("iban", lambda each: agrees(each, "vat_id", "tax_code", "creditor") and resembles(each))
        # Ledgers drop the legal form, and put the surname first.
        for key in ("stem", "sorted_name"):
            found = having(key, lambda each: agrees(each, "vat_id", "tax_code", "creditor") and bridges(each))
            yield found if len(found) == 1 else []

    def _agrees(self, supplier: int, field: str, value: str) -> bool:
        unknown = not value or not getattr(self._own[supplier], field)
        return unknown or supplier in self._index.get((field, value), ())

    def _file(self, supplier: int, keys: _Keys) -> bool:
        """Index a supplier under these keys, and say whether any was new."""
        new = False
        for key in zip(keys._fields, keys, strict=True) if any(keys) else [("name", "")]:
            if (key[1] or not any(keys)) and supplier not in self._index[key]:
                self._index[key].append(supplier)
                new = True
        return new

    def _add(self, party: Party, keys: _Keys, file_id: int) -> int:
        supplier, self._next_id = self._next_id, self._next_id + 1
        name = self._take_name(party)
        self.parties[supplier] = party if name == party.name else replace(party, name=name)
        self._own[supplier] = keys
        self.added[supplier] = file_id
        return supplier

    def _complete(self, supplier: int, party: Party, file_id: int) -> None:
        before = self.parties[supplier]
        news = {field: getattr(party, field) for field in _IDENTIFIERS if not getattr(before, field)}
        if is_nameless(before) and not is_nameless(party):
            news["name"] = self._take_name(party)
        if any(news.values()):
            after = self.parties[supplier] = replace(before, **news)
            self._own[supplier] = _keys(after)
            self.completed.append((supplier, before, after, file_id))

    def _take_name(self, party: Party) -> str:
        name = self._free_name(party)
        self._names.add(name)
        return name

    def _free_name(self, party: Party) -> str:
        mark = party.tax_code or party.vat_id or party.creditor or party.iban
        name = wanted = party.name or party.creditor or mark
        attempt = 0
        while name in self._names:
            attempt += 1
            name = f"{wanted} ({mark})" if mark and attempt == 1 else f"{wanted} ({attempt + 1})"
        return name

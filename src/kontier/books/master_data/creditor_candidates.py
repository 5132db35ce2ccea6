"""Finding creditors that may be a supplier who has no creditor number, since ledgers abridge names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from kontier.books.master_data.supplier_directory import abridges, is_nameless, share_a_tax_number
from kontier.domain.invoices import Party
from kontier.domain.names import comparable_tax_number, comparable_words, distinctive_words
from kontier.domain.stop_words import LEGAL_FORMS

_COLLECTIVE_NAME = re.compile(
    r"""divers(?:es|e|i)? | div | sonstige | verschiedene | sundry | various | misc(?:ellaneous)? | vari
    | occasionali | cpd | conto\ pro\ diverse | one.time
    | (?:sammel|einmal)(?:kreditor|lieferant|konto)\w*""",
    re.VERBOSE,
)
_SUPPLIER_WORD = re.compile(
    r"\b(?:kreditor|lieferant|creditor|supplier|vendor|fornitor|fournisseur)\w*|\b\w\b|\d+"
)


def is_collective(party: Party) -> bool:
    """Whether a creditor's name says that it collects many suppliers, as "Diverse Lieferanten A-K" does."""
    words = " ".join(re.findall(r"\w+", _SUPPLIER_WORD.sub(" ", party.name.casefold())))
    return bool(words) and not _COLLECTIVE_NAME.sub("", words).strip()


class CreditorCandidates:
    """Finds the creditor "Funk" for the supplier "Funk Deutschland GmbH", and the other way round."""

    def __init__(self, parties: Mapping[int, Party]) -> None:
        self._creditors = _Namesakes({key: party for key, party in parties.items() if party.creditor})

    def of(self, party: Party) -> dict[int, Party]:
        """By id, the creditors with the party's tax number, or else those whose name is like its name."""
        return self._creditors.of(party)


class PlainJoins:
    """Finds the suppliers without a creditor that have just one candidate, which has no other."""

    def __init__(self, parties: Mapping[int, Party]) -> None:
        self._parties = parties
        self._holders = Counter(party.creditor for party in parties.values())
        self._creditors = CreditorCandidates(parties)
        self._others = _Namesakes({key: party for key, party in parties.items() if not party.creditor})

    def around(self, supplier_ids: Iterable[int]) -> list[tuple[int, int]]:
        """The plain pairs of a supplier and its creditor that involve one of these."""
        pairs = set()
        for key in self._parties.keys() & supplier_ids:
            party = self._parties[key]
            if party.creditor:
                pairs |= {(supplier, key) for supplier in self._others.of(party)}
            else:
                pairs |= {(key, creditor) for creditor in self._creditors.of(party)}
        return [pair for pair in sorted(pairs) if self._is_plain(*pair)]

    def rivals(self, supplier: int, creditor: int) -> set[int]:
        """The other creditors that the supplier may be, and the other suppliers that the creditor may be."""
        candidates = self._creditors.of(self._parties[supplier]) | self._others.of(self._parties[creditor])
        return candidates.keys() - {supplier, creditor}

    def _is_plain(self, supplier: int, creditor: int) -> bool:
        one, other = self._parties[supplier], self._parties[creditor]
        if self._holders[other.creditor] > 1 or not (_is_named(one) and _is_named(other)):
            return False
        is_contradicted = not share_a_tax_number(one, other) and _contradict(one, other)
        return not (is_contradicted or self.rivals(supplier, creditor))


class _Namesakes:
    """An index of parties by tax number and by the words of their names."""

    def __init__(self, parties: Mapping[int, Party]) -> None:
        self._parties = {key: party for key, party in parties.items() if _is_named(party)}
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_tax_number: dict[str, list[int]] = defaultdict(list)
        self._by_rarest_word: dict[str, list[int]] = defaultdict(list)
        self._words = {key: distinctive_words(party.name) for key, party in self._parties.items()}
        for key, party in self._parties.items():
            for word in self._words[key]:
                self._by_word[word].append(key)
            for number in _tax_numbers(party):
                self._by_tax_number[number].append(key)
        for key, words in self._words.items():
            self._by_rarest_word[self._rarest(words)].append(key)

    def of(self, party: Party) -> dict[int, Party]:
        """The closest parties: with the same tax number, else the same words, else more or fewer words."""
        words = distinctive_words(party.name)
        same_number = {
            key
            for number in _tax_numbers(party)
            for key in self._by_tax_number.get(number, ())
            if not _differ(party.tax_code, self._parties[key].tax_code)
        }
        sharing = {key for word in words for key in self._by_rarest_word.get(word, ())}
        alike = {
            key
            for key in sharing.union(self._by_word.get(self._rarest(words), ()))
            if abridges(party, known := self._parties[key])
            and not (_differ(party.vat_id, known.vat_id) or _differ(party.tax_code, known.tax_code))
        }
        closest = same_number or {key for key in alike if self._words[key] == words} or alike
        return {key: self._parties[key] for key in sorted(closest)}

    def _rarest(self, words: Iterable[str]) -> str:
        return min(words, key=lambda word: len(self._by_word.get(word, ())), default="")


def _is_named(party: Party) -> bool:
    return not (is_nameless(party) or is_collective(party))


def _tax_numbers(party: Party) -> set[str]:
    return {comparable_tax_number(number) for number in (party.vat_id, party.tax_code) if number}


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and comparable_tax_number(one) != comparable_tax_number(other)


def _contradict(one: Party, other: Party) -> bool:
    """Whether the bank accounts differ, or the legal forms."""
    first, second = (set(comparable_words(party.name)) & LEGAL_FORMS for party in (one, other))
    return _differ(one.iban, other.iban) or not (first <= second or second <= first)

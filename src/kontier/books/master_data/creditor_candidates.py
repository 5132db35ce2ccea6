"""Finding creditors that may be a supplier who has no creditor number, since ledgers abridge names."""

import re
from collections import defaultdict
from collections.abc import Mapping

from kontier.books.master_data.supplier_directory import is_nameless
from kontier.domain.invoices import Party
from kontier.domain.names import distinctive_words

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
        self._by_word: dict[str, dict[int, Party]] = defaultdict(dict)
        for supplier, party in parties.items():
            if party.creditor and not (is_nameless(party) or is_collective(party)):
                for word in distinctive_words(party.name):
                    self._by_word[word][supplier] = party

    def of(self, party: Party) -> dict[int, Party]:
        """By id, the creditors whose name is part of the party's or contains it.

        A creditor is left out if both have a VAT id or both a tax code, since equal ones would have matched.
        """
        words = distinctive_words(party.name)
        sharing = {
            supplier_id: creditor
            for word in words
            for supplier_id, creditor in self._by_word.get(word, {}).items()
        }
        return {
            supplier_id: creditor
            for supplier_id, creditor in sorted(sharing.items())
            if (words <= (creditor_words := distinctive_words(creditor.name)) or creditor_words <= words)
            and not (party.vat_id and creditor.vat_id)
            and not (party.tax_code and creditor.tax_code)
        }

"""The creditors that a supplier without a number may be, since ledgers abridge names. Does no I/O."""

from collections import defaultdict
from collections.abc import Mapping

from kontier.books.master_data.supplier_directory import is_nameless, telling_words
from kontier.domain.invoices import Party


class CreditorCandidates:
    """Finds the creditor "Funk" for the supplier "Funk Deutschland GmbH", and the other way round."""

    def __init__(self, parties: Mapping[int, Party]) -> None:
        self._by_word: dict[str, dict[int, Party]] = defaultdict(dict)
        for supplier, party in parties.items():
            if party.creditor and not is_nameless(party):
                for word in telling_words(party.name):
                    self._by_word[word][supplier] = party

    def of(self, party: Party) -> dict[int, Party]:
        """By id, the creditors whose name is part of this one or holds it, unless tax numbers part them."""
        words = telling_words(party.name)
        sharing = {key: each for word in words for key, each in self._by_word.get(word, {}).items()}
        return {
            key: each
            for key, each in sorted(sharing.items())
            if (words <= (other := telling_words(each.name)) or other <= words)
            and not (party.vat_id and each.vat_id)
            and not (party.tax_code and each.tax_code)
        }

"""The baseline that accounting programs offer: the supplier's last account."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kontier.domain.evaluation import RANKS
from kontier.domain.lines import Line


class LastAccountBaseline:
    """Ranks a supplier's accounts from the latest back, and then the most used ones."""

    def __init__(self, history: Iterable[Line]) -> None:
        self._accounts_by_supplier: dict[str, dict[str, None]] = defaultdict(dict)
        self._counts: Counter[str] = Counter()
        self.learn(history)

    def learn(self, lines: Iterable[Line]) -> None:
        """Take in booked lines, given in time order."""
        for line in lines:
            used = self._accounts_by_supplier[line.supplier]
            used.pop(line.account, None)
            used[line.account] = None
            self._counts[line.account] += 1

    def knows_supplier(self, line: Line) -> bool:
        """Whether the line's supplier has been booked before."""
        return line.supplier in self._accounts_by_supplier

    def rank(self, lines: Sequence[Line]) -> list[list[str]]:
        """Each line's accounts, best first."""
        most_used = [account for account, _ in self._counts.most_common(RANKS[-1])]
        supplier_accounts = (reversed(self._accounts_by_supplier.get(line.supplier, {})) for line in lines)
        return [list(dict.fromkeys([*accounts, *most_used]))[: RANKS[-1]] for accounts in supplier_accounts]

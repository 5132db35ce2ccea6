"""The baseline that accounting programs offer: the supplier's last account."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kontier.domain.evaluation import RANKS
from kontier.domain.lines import Line


class Habit:
    """Ranks a supplier's accounts from the latest back, and then the most used ones."""

    def __init__(self, history: Iterable[Line]) -> None:
        self._used: dict[str, dict[str, None]] = defaultdict(dict)
        self._counts: Counter[str] = Counter()
        self.learn(history)

    def learn(self, lines: Iterable[Line]) -> None:
        for line in lines:
            used = self._used[line.supplier]
            used.pop(line.account, None)
            used[line.account] = None
            self._counts[line.account] += 1

    def knows(self, line: Line) -> bool:
        """Whether the line's supplier has been booked before."""
        return line.supplier in self._used

    def rank(self, lines: Sequence[Line]) -> list[list[str]]:
        usual = [account for account, _ in self._counts.most_common(RANKS[-1])]
        own = (reversed(self._used.get(line.supplier, {})) for line in lines)
        return [list(dict.fromkeys([*each, *usual]))[: RANKS[-1]] for each in own]

"""Lines' amounts in the ledger's currency, which rules and legal limits are stated in."""

from collections.abc import Iterable
from decimal import Decimal

from kontier.domain.documents import PostedDocument
from kontier.domain.lines import Line
from kontier.domain.money import cents
from kontier.domain.profile import ClientProfile


def is_foreign(line: Line, client: ClientProfile) -> bool:
    """Whether a line is in another currency than the ledger."""
    return bool(client.currency) and line.currency not in ("", client.currency)


class LedgerAmounts:
    """Converts lines at the rates of their `foreign` documents."""

    def __init__(self, client: ClientProfile, foreign: Iterable[PostedDocument]) -> None:
        self._client = client
        self._rates = {posted.stored.id: posted.entry.exchange_rate for posted in foreign}

    def __call__(self, line: Line) -> Decimal | None:
        """A line's amount in the ledger's currency, or None while its rate is unknown."""
        if line.amount is None or not is_foreign(line, self._client):
            return line.amount
        rate = self._rates.get(line.invoice_id)
        return cents(line.amount / rate) if rate else None

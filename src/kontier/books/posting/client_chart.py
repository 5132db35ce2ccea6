"""The chart that one client's documents are posted with."""

from functools import lru_cache

from sqlalchemy import Connection

from kontier.books.versioned_cache import VersionedCache
from kontier.charts.client import ClientChart
from kontier.charts.kinds import AccountUse, PostingCounts
from kontier.charts.standard import DatevChart, standard_chart
from kontier.domain.profile import ClientProfile
from kontier.store import accounts, state
from kontier.store.tables.invoices import lines
from kontier.store.tables.journal import postings


def load_chart(connection: Connection, client: ClientProfile) -> ClientChart:
    """The client's standard chart, with the books' accounts and the user's corrections on top."""
    numbers_tell_all = isinstance(standard_chart(client.chart), DatevChart)
    return ClientChart(client, accounts.chart(connection), None if numbers_tell_all else _use(connection))


def _use(connection: Connection) -> AccountUse:
    """How the books use their accounts. It is counted anew only when lines or postings came or went."""
    version = state.version(connection)
    posting_counts, purchases = _caches(version.identity)
    return AccountUse(
        posting_counts.get(
            (version.epoch, state.next_id(connection, postings)), lambda: accounts.posting_counts(connection)
        ),
        purchases.get(
            (version.epoch, state.next_id(connection, lines)), lambda: accounts.used_by_history(connection)
        ),
    )


@lru_cache(maxsize=64)
def _caches(identity: str) -> tuple[VersionedCache[PostingCounts], VersionedCache[frozenset[str]]]:
    """The caches of the books with this identity."""
    return VersionedCache(), VersionedCache()

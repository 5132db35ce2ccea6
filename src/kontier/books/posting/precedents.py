"""How a supplier's and an account's earlier purchases were taxed."""

from collections.abc import Collection

from sqlalchemy import Connection

from kontier.domain.charts import Chart
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import Precedent


class Precedents:
    """Reads precedents within one transaction, each supplier's and each account's once."""

    def __init__(self, connection: Connection, client: ClientProfile, chart: Chart) -> None:
        raise NotImplementedError

    def of(self, supplier_id: int, accounts: Collection[str]) -> tuple[Precedent, ...]:
        """The supplier's precedents on any account, and then other suppliers' on these accounts."""
        raise NotImplementedError

"""The chart that one client's documents are posted with."""

from sqlalchemy import Connection

from kontier.domain.charts import Chart
from kontier.domain.profile import ClientProfile


def load_chart(connection: Connection, client: ClientProfile) -> Chart:
    """The client's standard chart, with the books' accounts and the user's corrections on top."""
    raise NotImplementedError

"""Reading and changing what people have told the predictor."""

from sqlalchemy import Connection, select

from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge, TopicChoice, TopicKind
from kontier.store.accounts import chart
from kontier.store.state import get_setting
from kontier.store.tables import knowledge as tables

CASE_WEIGHTS_SETTING = "case weights"
PRECISION_SETTING = "precision"


def knowledge(connection: Connection) -> Knowledge:
    """Everything that steers suggestions besides the history."""
    return Knowledge(
        chart(connection),
        topic_choices(connection),
        expert_rules(connection),
        get_setting(connection, CASE_WEIGHTS_SETTING, CaseWeights) or CaseWeights(),
        get_setting(connection, PRECISION_SETTING, float) or Knowledge().precision,
    )


def topic_choices(connection: Connection) -> tuple[TopicChoice, ...]:
    """The topics that were added or blocked."""
    rows = sorted(connection.execute(select(tables.topic_choices)))
    return tuple(TopicChoice(TopicKind(kind), text, blocked) for kind, text, blocked in rows)


def expert_rules(connection: Connection, *, dismissed: bool = False) -> tuple[ExpertRule, ...]:
    """The rules in force, or those that were removed or dismissed, oldest first."""
    table = tables.expert_rules
    query = select(*(column for column in table.c if column is not table.c.dismissed))
    rows = connection.execute(query.where(table.c.dismissed == dismissed).order_by(table.c.id))
    return tuple(ExpertRule(**{**row._asdict(), "topics": tuple(row.topics.splitlines())}) for row in rows)

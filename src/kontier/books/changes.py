"""Putting changes to rules, topics, accounts, suppliers and the profile on the trail, with their effects."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection

from kontier.domain.accounts import Account
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import ConflictError
from kontier.domain.review import Action, Event
from kontier.i18n.messages import Message
from kontier.store import accounts, events, knowledge, row_changes
from kontier.store.row_changes import RowChange

_TABLES = {
    Action.RULE: ("expert_rules", "rule_parts"),
    Action.TOPIC: ("topic_choices",),
    Action.ACCOUNT: ("accounts",),
    Action.SUPPLIER: ("suppliers", "aliases"),
    Action.PROFILE: ("settings",),
}
_MOST_RULES_NAMED = 5
_listener: ContextVar[list[Message] | None] = ContextVar("effects", default=None)


@dataclass(frozen=True, slots=True)
class RowsUndo:
    """What undoes a change: its rows, and whatever else its area has noted."""

    rows: list[RowChange]
    note: Any = None


class Change:
    """A change in the making. Make it before the first write, and `record` it after the last."""

    def __init__(self, connection: Connection, action: Action) -> None:
        self._connection, self._action = connection, action
        self._rows = row_changes.snapshot(connection, _TABLES[action])
        self._rules = RuleState(connection)

    def event(self, what: Message, effects: Sequence[Message] = (), note: object = None) -> list[Event]:
        """The change as an event, with its effects on the rules. There is none if nothing has changed."""
        rows = row_changes.between(self._rows, row_changes.snapshot(self._connection, _TABLES[self._action]))
        if not rows:
            return []
        if self._action is not Action.RULE:
            effects = [*effects, *self._rules.effects_since(self._connection)]
        return [Event(self._action, with_effects(what, effects), RowsUndo(rows, note))]

    def record(self, what: Message, user: str, effects: Sequence[Message] = (), note: object = None) -> None:
        """Put the change on the trail, as a step of its own."""
        events.record(self._connection, self.event(what, effects, note), user)


class RuleState:
    """The expert rules at one moment, for telling what a change has done to them."""

    def __init__(self, connection: Connection) -> None:
        self.rules = {rule.id: rule for rule in knowledge.expert_rules(connection)}
        chart: Mapping[str, Account] = accounts.chart(connection) if self.rules else {}
        closed = {number for number, account in chart.items() if account.closed}
        self.active = {key for key, rule in self.rules.items() if closed.isdisjoint(rule.accounts)}

    def effects_since(self, connection: Connection) -> list[Message]:
        """The rules that have since been switched off or on, have followed a change, or now contradict."""
        if not self.rules:
            return []
        now, effects = RuleState(connection), []
        if off := self.active - now.active:
            effects.append(Message("change.rules_off", count=len(off), rules=now.named(off)))
        if on := now.active - self.active:
            effects.append(Message("change.rules_on", count=len(on), rules=now.named(on)))
        if moved := [key for key, rule in now.rules.items() if rule != self.rules.get(key, rule)]:
            effects.append(Message("change.rules_follow", count=len(moved), rules=now.named(moved)))
        return effects + [
            Message("change.rules_contradict", older=rule_label(now.rules[a]), newer=rule_label(now.rules[b]))
            for a, b in sorted(now.contradictions() - self.contradictions())
        ]

    def contradictions(self) -> set[tuple[int, int]]:
        """The ids of active rules that lose to a newer one with the same conditions and another coding."""
        from kontier.predict.expert import normalised_conditions, rule_hash

        alike: dict[Hashable, list[ExpertRule]] = defaultdict(list)
        for key in sorted(self.active):
            alike[normalised_conditions(self.rules[key])].append(self.rules[key])
        return {
            (older.id, newest.id)
            for *others, newest in alike.values()
            for older in others
            if rule_hash(older) != rule_hash(newest)
        }

    def named(self, ids: Iterable[int]) -> list[Message]:
        """The first of these rules by name, and the number of the others."""
        ordered = sorted(ids)
        more = len(ordered) - _MOST_RULES_NAMED
        labels = [rule_label(self.rules[key]) for key in ordered[:_MOST_RULES_NAMED]]
        return [*labels, Message("change.more", count=more)] if more > 0 else labels


def rule_label(rule: ExpertRule) -> Message:
    """A rule's number, with its conditions and accounts in brief."""
    return Message("change.rule", id=rule.id, rule=rule_summary(rule))


def rule_summary(rule: ExpertRule) -> Message:
    """A rule's conditions and accounts in brief."""
    conditions: list[object] = [text for text in (rule.supplier, *rule.topics, rule.area) if text]
    for low, high in ((rule.min_amount, rule.max_amount), (rule.valid_from, rule.valid_to)):
        conditions += [] if low is None else [Message("change.from", value=low)]
        conditions += [] if high is None else [Message("change.up_to", value=high)]
    return Message("change.rule_summary", conditions=conditions, accounts=rule.accounts)


def with_effects(what: Message, effects: Sequence[Message]) -> Message:
    """A change's sentence followed by those of its effects, which are also told to `collecting_effects`."""
    if (listener := _listener.get()) is not None:
        listener += effects
    for effect in effects:
        what = Message("change.sentences", first=what, second=effect)
    return what


@contextmanager
def collecting_effects() -> Iterator[list[Message]]:
    """Collect the effects of the changes that this thread makes within a block."""
    effects: list[Message] = []
    token = _listener.set(effects)
    try:
        yield effects
    finally:
        _listener.reset(token)


def undo_rows(connection: Connection, data: str) -> RowsUndo:
    """Put a change's rows back. Raises `ConflictError` if they have been changed again."""
    undo = msgspec.json.decode(data, type=RowsUndo)
    places = {(row.table, row.key): row for row in undo.rows}
    for step, user, later in reversed(events.in_effect(connection, *_TABLES)):
        if later.undo == data:
            break
        for row in msgspec.json.decode(later.undo, type=RowsUndo).rows:
            if (own := places.get((row.table, row.key))) and own.overlaps(row):
                who = user or Message("review.someone")
                raise ConflictError("change.changed_by_later_step", who=who, what=later.message, step=step)
    if not row_changes.still_hold(connection, undo.rows):
        raise ConflictError("change.changed_since")
    row_changes.revert(connection, undo.rows)
    return undo

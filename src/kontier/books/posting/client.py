"""The client's profile: showing what the books conclude, and correcting it."""

import datetime
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from kontier.books.changes import Change
from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.ledger_corrections import correct_ledger, reset_ledger
from kontier.books.posting.profile_checks import CorrectionChecker
from kontier.books.posting.profile_inference import ClientKnowledge, client_knowledge, load_profile
from kontier.domain.problems import InputError
from kontier.domain.profile import ClientProfile
from kontier.domain.profile_findings import (
    ACCOUNT_FIELDS,
    LEDGER_FIELDS,
    PROFILE_FIELDS,
    Conclusion,
    ProfileCorrections,
    ProfileFinding,
    ProfileReport,
)
from kontier.domain.review import Action
from kontier.i18n.messages import Message
from kontier.store import accounts
from kontier.store.client_facts import PROFILE_SETTING
from kontier.store.database import Store
from kontier.store.state import put_setting


class ClientSettings:
    """The client's profile. It fills itself from the books, and a correction outranks what they say."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def profile(self) -> ClientProfile:
        """The profile that documents are posted with."""
        with self._store.reading() as connection:
            return load_profile(connection)

    def report(self) -> ProfileReport:
        """The profile, with each field's value and where that comes from."""
        with self._store.reading() as connection:
            return _report(connection)

    def correct(self, corrections: ProfileCorrections, *, user: str = "") -> ProfileReport:
        """Set the fields that are given. Documents that have been exported keep their entries."""
        with self._store.writing() as connection:
            known, change = client_knowledge(connection), Change(connection, Action.PROFILE)
            values = CorrectionChecker(known.profile, accounts.chart(connection)).checked(corrections)
            is_first = not any(_is_corrected(known, name) for name in LEDGER_FIELDS)
            correct_ledger(connection, values, known.profile, is_first=is_first)
            put_setting(connection, PROFILE_SETTING, replace(known.corrections, **values))
            what = Message("profile.was_corrected", values=[_set_to(*item) for item in values.items()])
            change.record(what, user, _effects(connection))
            return _report(connection)

    def reset(self, *fields: str, user: str = "") -> ProfileReport:
        """Leave these fields to the books again."""
        for name in fields:
            if name not in PROFILE_FIELDS:
                raise InputError("profile.no_such_field", name=name[:40], fields=list(PROFILE_FIELDS))
        with self._store.writing() as connection:
            known, change = client_knowledge(connection), Change(connection, Action.PROFILE)
            numbers = [name for name in LEDGER_FIELDS if name in fields and _is_corrected(known, name)]
            blanks: dict[str, Any] = dict.fromkeys((*fields, *reset_ledger(connection, numbers)))
            put_setting(connection, PROFILE_SETTING, replace(known.corrections, **blanks))
            what = Message("profile.was_reset", fields=[PROFILE_FIELDS[name] for name in blanks])
            change.record(what, user, _effects(connection))
            return _report(connection)


def _set_to(name: str, value: Any) -> Message:
    if isinstance(value, bool):
        value = Message("profile.value_yes" if value else "profile.value_no")
    elif name == "deductible":
        value = Message("profile.value_percent", percent=value * 100)
    shown = str(value) if isinstance(value, int) else "–" if value == "" else value
    return Message("profile.field_and_value", field=PROFILE_FIELDS[name], value=shown)


def _effects(connection: Connection) -> list[Message]:
    waiting = accounts.waiting_line_count(connection)
    return [Message("profile.applies_to_lines", count=waiting)] if waiting else []


def _report(connection: Connection) -> ProfileReport:
    known = client_knowledge(connection)
    conclusions = known.conclusions | _chart_defaults(connection, known.profile)
    needed = {"country", "currency", "deductible", *(["name"] if known.profile.identity_unclear else [])}
    findings = []
    for name, label in PROFILE_FIELDS.items():
        if _is_corrected(known, name):
            value, basis = getattr(known.corrections, name), Message("profile.set_by_you")
            findings.append(ProfileFinding(name, label, value, basis, corrected=True))
        else:
            value = None if conclusions[name].value == "" else conclusions[name].value
            needs_answer = value is None and name in needed
            findings.append(ProfileFinding(name, label, value, conclusions[name].basis, False, needs_answer))
    return ProfileReport(known.profile, tuple(findings))


def _is_corrected(known: ClientKnowledge, name: str) -> bool:
    """A later import or export may have replaced one of DATEV's numbers."""
    value = getattr(known.corrections, name)
    return value is not None and (name not in LEDGER_FIELDS or value == known.conclusions[name].value)


def _chart_defaults(connection: Connection, client: ClientProfile) -> dict[str, Conclusion]:
    """Today's limits, and the accounts for the other side of entries."""
    chart = load_chart(connection, client)
    limits, by_law = chart.limits(datetime.date.today()), Message("profile.from_law")
    defaults = {
        "low_value_limit": Conclusion(limits.low_value, by_law),
        "accrual_limit": Conclusion(limits.accrual, by_law),
    }
    for name, purpose in ACCOUNT_FIELDS.items():
        defaults[name] = Conclusion(chart.account_for(purpose) or None, Message("profile.from_chart"))
    unknown = Conclusion(None, Message("profile.unknown"))
    return {name: unknown if default.value is None else default for name, default in defaults.items()}

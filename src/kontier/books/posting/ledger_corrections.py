"""Correcting DATEV's numbers, which live in the settings that imports and exports write too."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.domain.profile import ClientProfile
from kontier.domain.profile_findings import LEDGER_FIELDS
from kontier.store import client_facts
from kontier.store.state import LEDGER_SETTING, get_setting, next_id, put_setting
from kontier.store.tables.imports import files

_UNCORRECTED_SETTING = "uncorrected ledger"


@dataclass(frozen=True, slots=True)
class _Uncorrected:
    """The settings before the user changed them. A DATEV file from `next_file_id` on makes them obsolete."""

    ledger: LedgerSettings | None
    next_file_id: int


def correct_ledger(
    connection: Connection, values: Mapping[str, Any], client: ClientProfile, *, is_first: bool
) -> None:
    """Write those of the values that are DATEV's numbers. `is_first` says that none is corrected so far."""
    if not (numbers := {name: values[name] for name in LEDGER_FIELDS if name in values}):
        return
    known: LedgerSettings | None = get_setting(connection, LEDGER_SETTING, LedgerSettings)
    if not known and not {"adviser", "client"} <= numbers.keys():
        raise InputError("profile.ledger_incomplete")
    if is_first or not _uncorrected(connection):
        put_setting(connection, _UNCORRECTED_SETTING, _Uncorrected(known, next_id(connection, files)))
    ledger = known or LedgerSettings(0, 0, client.fiscal_year_start, currency=client.currency or "EUR")
    put_setting(connection, LEDGER_SETTING, replace(ledger, **numbers))


def reset_ledger(connection: Connection, names: Collection[str]) -> Collection[str]:
    """Take back these corrected numbers, and return the fields that are no longer corrected.

    Settings that the user made from nothing go as a whole with the adviser's or the client's number.
    """
    known, earlier = get_setting(connection, LEDGER_SETTING, LedgerSettings), _uncorrected(connection)
    if not (names and known and earlier):
        return names
    if not earlier.ledger and not {"adviser", "client"}.isdisjoint(names):
        put_setting(connection, LEDGER_SETTING, None)
        return LEDGER_FIELDS
    original = earlier.ledger or LedgerSettings(known.adviser, known.client, known.fiscal_year_start)
    put_setting(
        connection, LEDGER_SETTING, replace(known, **{name: getattr(original, name) for name in names})
    )
    return names


def _uncorrected(connection: Connection) -> _Uncorrected | None:
    earlier: _Uncorrected | None = get_setting(connection, _UNCORRECTED_SETTING, _Uncorrected)
    return earlier if earlier and not client_facts.has_datev_file(connection, earlier.next_file_id) else None

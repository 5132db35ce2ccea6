"""The DATEV client's settings for one export, and the profile that they give."""

from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection

from kontier.books.posting.profile_inference import load_corrections, load_profile
from kontier.domain.exports import ExportOptions
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.domain.profile import ADVISER_NUMBERS, CLIENT_NUMBERS, DATEV_CHARTS, ClientProfile
from kontier.formats.datev.header import ACCOUNT_LENGTHS
from kontier.store.client_facts import PROFILE_SETTING
from kontier.store.state import LEDGER_SETTING, get_setting, put_setting

_SETTINGS = ("adviser", "client", "fiscal_year_start", "account_length", "chart")


def datev_profile(connection: Connection, client: ClientProfile, options: ExportOptions) -> ClientProfile:
    """The client's profile for a DATEV export, with the options' settings laid over it."""
    ledger = _settings(connection, client, options)
    return replace(
        client,
        ledger=ledger,
        chart=DATEV_CHARTS.get(ledger.chart, ""),
        country=client.country or "DE",
        currency=ledger.currency,
        fiscal_year_start=ledger.fiscal_year_start,
    )


def remember_settings(connection: Connection, used: ClientProfile) -> None:
    """Keep the settings that an export was given, also in place of earlier corrections of the profile."""
    if used.ledger == load_profile(connection).ledger:
        return
    put_setting(connection, LEDGER_SETTING, used.ledger)
    corrections = load_corrections(connection)
    corrected = {
        name: getattr(used, name)
        for name in ("chart", "fiscal_year_start")
        if getattr(corrections, name) is not None
    }
    if corrected:
        put_setting(connection, PROFILE_SETTING, replace(corrections, **corrected))


def _settings(connection: Connection, client: ClientProfile, options: ExportOptions) -> LedgerSettings:
    """The profile's DATEV settings, overridden by the options, and checked."""
    stored = get_setting(connection, LEDGER_SETTING, LedgerSettings)
    # Without DATEV settings, the profile's currency may be only that of the few invoices so far.
    currency = load_corrections(connection).currency or "EUR"
    values: dict[str, Any] = asdict(client.ledger) if client.ledger else {"currency": currency}
    values.setdefault("fiscal_year_start", client.fiscal_year_start)
    # The profile names only the charts that Kontier knows.
    values["chart"] = client.chart if client.chart in DATEV_CHARTS.values() else stored and stored.chart
    values |= {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    if missing := [f"--{name}" for name in ("adviser", "client", "chart") if values.get(name) in (None, "")]:
        raise InputError("export.datev_settings_missing", options=missing)
    values["chart"] = str(values["chart"]).upper().removeprefix("SKR").strip().zfill(2)
    ledger = LedgerSettings(**values)
    _check_settings(ledger)
    return ledger


def _check_settings(ledger: LedgerSettings) -> None:
    if ledger.adviser not in ADVISER_NUMBERS:
        raise InputError("export.adviser_out_of_range", **bounds(ADVISER_NUMBERS))
    if ledger.client not in CLIENT_NUMBERS:
        raise InputError("export.client_out_of_range", **bounds(CLIENT_NUMBERS))
    if ledger.account_length not in ACCOUNT_LENGTHS:
        raise InputError("export.account_length_out_of_range", **bounds(ACCOUNT_LENGTHS))
    if not (len(ledger.chart) == 2 and ledger.chart.isascii() and ledger.chart.isdecimal()):
        raise InputError("export.bad_chart")


def bounds(allowed: range) -> dict[str, Any]:
    """A range as the arguments of a message."""
    return {"lowest": allowed[0], "highest": allowed[-1]}


def creditor_range(ledger: LedgerSettings) -> range:
    """The numbers that DATEV keeps for creditors."""
    return range(7 * 10**ledger.account_length, 10 ** (ledger.account_length + 1))


def is_creditor(number: str, ledger: LedgerSettings) -> bool:
    """Whether DATEV takes this as a creditor's personal account."""
    fits = len(number) == ledger.account_length + 1 and number.isascii() and number.isdecimal()
    return fits and int(number) in creditor_range(ledger)

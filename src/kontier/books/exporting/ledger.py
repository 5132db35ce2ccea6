"""The DATEV client's settings, and numbers for its new creditors."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from kontier.domain.exports import ExportOptions
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.formats.datev.header import ACCOUNT_LENGTHS

_SETTINGS = ("adviser", "client", "fiscal_year_start", "account_length", "chart")
_ADVISER_NUMBERS = range(1001, 10**7)
_CLIENT_NUMBERS = range(1, 10**5)


def settings(stored: LedgerSettings | None, options: ExportOptions) -> LedgerSettings:
    """The DATEV settings for an export: the stored ones, overridden by the options, and checked."""
    values: dict[str, Any] = (
        asdict(stored) if stored else {"fiscal_year_start": datetime.date(datetime.date.today().year, 1, 1)}
    )
    values |= {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    if missing := [f"--{name}" for name in ("adviser", "client", "chart") if values.get(name) in (None, "")]:
        raise InputError("export.datev_settings_missing", options=missing)
    values["chart"] = str(values["chart"]).upper().removeprefix("SKR").strip().zfill(2)
    ledger = LedgerSettings(**values)
    _check_settings(ledger)
    return ledger


def _check_settings(ledger: LedgerSettings) -> None:
    if ledger.adviser not in _ADVISER_NUMBERS:
        raise InputError("export.adviser_out_of_range", **_bounds(_ADVISER_NUMBERS))
    if ledger.client not in _CLIENT_NUMBERS:
        raise InputError("export.client_out_of_range", **_bounds(_CLIENT_NUMBERS))
    if ledger.account_length not in ACCOUNT_LENGTHS:
        raise InputError("export.account_length_out_of_range", **_bounds(ACCOUNT_LENGTHS))
    if not (len(ledger.chart) == 2 and ledger.chart.isascii() and ledger.chart.isdecimal()):
        raise InputError("export.bad_chart")


def _bounds(allowed: range) -> dict[str, Any]:
    return {"lowest": allowed[0], "highest": allowed[-1]}


def creditor_range(ledger: LedgerSettings) -> range:
    """The numbers that DATEV keeps for creditors."""
    return range(7 * 10**ledger.account_length, 10 ** (ledger.account_length + 1))


def is_creditor(number: str, ledger: LedgerSettings) -> bool:
    """Whether DATEV takes this as a creditor's personal account."""
    fits = len(number) == ledger.account_length + 1 and number.isascii() and number.isdecimal()
    return fits and int(number) in creditor_range(ledger)


def free_creditors(known: Iterable[str], ledger: LedgerSettings, first: int | None) -> Iterator[str]:
    """Unused creditor numbers: from `first` on, or else above the highest known and then in the gaps.

    There are none if the books know no creditor, since any number might be someone else's in the ledger.
    """
    allowed = creditor_range(ledger)
    taken = {int(number) for number in known if is_creditor(number, ledger)}
    if first is not None and first not in allowed:
        raise InputError("export.first_creditor_out_of_range", **_bounds(allowed))
    if first is not None:
        spans = [range(first, allowed.stop)]
    else:
        spans = [range(max(taken), allowed.stop), range(min(taken), max(taken))] if taken else []
    return (str(number) for span in spans for number in span if number not in taken)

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
_RANGES = {"adviser": range(1001, 10**7), "client": range(1, 10**5), "account_length": ACCOUNT_LENGTHS}


def settings(known: LedgerSettings | None, options: ExportOptions) -> LedgerSettings:
    """What the books know of the client, with the options on top."""
    values: dict[str, Any] = (
        asdict(known) if known else {"fiscal_year_start": datetime.date(datetime.date.today().year, 1, 1)}
    )
    values |= {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    if missing := [f"--{name}" for name in ("adviser", "client", "chart") if values.get(name) in (None, "")]:
        raise InputError(
            "A DATEV file needs the client's settings, and the books do not have them all.",
            f"Import a Buchungsstapel exported from DATEV, or give {' and '.join(missing)}.",
        )
    values["chart"] = str(values["chart"]).upper().removeprefix("SKR").strip().zfill(2)
    ledger = LedgerSettings(**values)
    for name, allowed in _RANGES.items():
        if getattr(ledger, name) not in allowed:
            option = f"--{name.replace('_', '-')}"
            raise InputError(f"{option} must lie between {allowed[0]} and {allowed[-1]}.")
    if not (len(ledger.chart) == 2 and ledger.chart.isascii() and ledger.chart.isdecimal()):
        raise InputError("--chart must be the two digits of an SKR, such as 03 or 04.")
    return ledger


def creditor_range(ledger: LedgerSettings) -> range:
    """The numbers that DATEV keeps for creditors."""
    return range(7 * 10**ledger.account_length, 10 ** (ledger.account_length + 1))


def is_creditor(number: str, ledger: LedgerSettings) -> bool:
    """Whether DATEV takes this as a creditor's personal account."""
    fits = len(number) == ledger.account_length + 1 and number.isascii() and number.isdecimal()
    return fits and int(number) in creditor_range(ledger)


def free_creditors(known: Iterable[str], ledger: LedgerSettings, first: int | None) -> Iterator[str]:
    """Unused numbers: from `first`, or else above the highest known and then in the gaps below it.

    There are none if the books know no creditor, since any number might be someone else's in the ledger.
    """
    allowed = creditor_range(ledger)
    taken = {int(number) for number in known if is_creditor(number, ledger)}
    if first is not None and first not in allowed:
        raise InputError(f"--first-creditor must lie between {allowed[0]} and {allowed[-1]}.")
    if first is not None:
        spans = [range(first, allowed.stop)]
    else:
        spans = [range(max(taken), allowed.stop), range(min(taken), max(taken))] if taken else []
    return (str(number) for span in spans for number in span if number not in taken)

"""The first row of a DATEV file."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError
from kontier.i18n.messages import Message

ACCOUNT_LENGTHS = range(4, 9)

_FIELDS = 31


class DatevCategory(Enum):
    """The kinds of DATEV file that Kontier reads: number, name, and the version that it writes."""

    BOOKINGS = (21, "Buchungsstapel", 13)
    PARTNERS = (16, "Debitoren/Kreditoren", 5)
    ACCOUNTS = (20, "Kontenbeschriftungen", 3)


@dataclass(frozen=True, slots=True)
class DatevHeader:
    """What a file holds, and for which client. `made` is its creation stamp, YYYYMMDDHHMMSSFFF, or empty."""

    category: DatevCategory
    ledger: LedgerSettings
    made: str = ""


def is_header(row: Sequence[str]) -> bool:
    """Whether the row starts as DATEV's header does: with its mark, and the numbers of version and kind."""
    return len(row) > 2 and row[0].strip() in ("EXTF", "DTVF") and (row[1] + row[2].strip()).isdecimal()


def read_header(row: Sequence[str]) -> DatevHeader:
    """The header in the cells of the first row."""
    field = dict(enumerate([cell.strip() for cell in row] + [""] * _FIELDS, 1))
    category = next((candidate for candidate in DatevCategory if str(candidate.value[0]) == field[3]), None)
    if category is None:
        raise InputError("datev.unknown_category", kind=field[4][:40])
    try:
        start = datetime.datetime.strptime(field[13], "%Y%m%d").date()
    except ValueError:
        raise _damaged_field(13, Message("datev.fiscal_year_start")) from None
    if field[14] not in map(str, ACCOUNT_LENGTHS):
        raise _damaged_field(14, Message("datev.account_length"))
    for position, meaning in ((11, Message("datev.adviser_number")), (12, Message("datev.client_number"))):
        if not (field[position].isdecimal() and len(field[position]) <= 7):
            raise _damaged_field(position, meaning)
    chart = field[27] and field[27].zfill(2)
    return DatevHeader(
        category,
        LedgerSettings(int(field[11]), int(field[12]), start, int(field[14]), chart, field[22] or "EUR"),
        field[6].ljust(17, "0") if field[6].isdecimal() and 14 <= len(field[6]) <= 17 else "",
    )


def _damaged_field(position: int, meaning: Message) -> InputError:
    return InputError(
        "datev.header_damaged", location=Message("table.row", row=1), position=position, meaning=meaning
    )

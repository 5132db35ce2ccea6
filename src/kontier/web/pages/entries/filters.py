"""Reading the filter of the Invoices page from its address."""

import datetime
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from kontier.domain.document_list import DocumentFilter
from kontier.domain.entries import DocumentState
from kontier.domain.months import Month
from kontier.domain.problems import InputError, Problem
from kontier.web.pages.form_values import read_option
from kontier.web.pages.localizer import CurrentLocalizer

_TypedNumber = Annotated[str, Query(pattern=r"^[0-9]{0,9}$")]  # a form sends its blank fields too


@dataclass(frozen=True)
class TypedFilter:
    """A filter as it was typed. A mistyped date sets no condition, and is one of the `problems`."""

    wanted: DocumentFilter
    month: Month | None
    problems: list[Problem]


async def _read_filter(
    local: CurrentLocalizer,
    state: str = "",
    flag: str = "",
    month: str = "",
    since: str = "",
    until: str = "",
    supplier: str = "",
    import_id: _TypedNumber = "",
    batch: _TypedNumber = "",
    text: str = "",
) -> TypedFilter:
    problems = []

    def read_date(typed: str) -> datetime.date | None:
        try:
            return local.read_date(typed)
        except InputError as error:
            problems.append(error.problem)
            return None

    dates, numbers = (read_date(since), read_date(until)), (int(import_id or 0), int(batch or 0))
    wanted = DocumentFilter(
        read_option(state, DocumentState),
        flag,
        month,
        *dates,
        supplier.strip(),
        *numbers,
        text,
        part_of_name=True,
    )
    return TypedFilter(wanted, Month.parse(month) if month else None, problems)


CurrentFilter = Annotated[TypedFilter, Depends(_read_filter)]

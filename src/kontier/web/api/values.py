"""The types that the API's requests are made of, with their limits."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from kontier.books.importing.input_limits import CELL_CHARACTERS
from kontier.domain.money import is_amount
from kontier.domain.stored import LineFilter, Page

T = TypeVar("T")

CLIENT_PATH = "/clients/{client}"
MAX_LINES = 10_000
MAX_ID = 2**31 - 1
_NO_NUL = r"^[^\x00]*$"  # which PostgreSQL cannot store


def _check_amount(value: Decimal) -> Decimal:
    if not is_amount(value):
        raise ValueError("this is no usable amount")
    return Decimal(f"{value:f}")


LongText = Annotated[str, Field(max_length=CELL_CHARACTERS, pattern=_NO_NUL)]
ShortText = Annotated[str, Field(max_length=500, pattern=_NO_NUL)]
Amount = Annotated[Decimal, AfterValidator(_check_amount)]
WholeNumber = Annotated[int, Field(ge=0, le=MAX_ID)]
PathId = Annotated[int, Path(ge=1, le=MAX_ID)]


class RequestBody(BaseModel):
    """The base of all JSON bodies. It refuses unknown fields: ignoring a typo could misbook a line."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


@dataclass(frozen=True, slots=True)
class _Paging:
    """The part of a list that the caller asked for."""

    offset: int
    limit: int

    def page_of(self, items: Sequence[T]) -> Page[T]:
        return Page(tuple(items[self.offset :][: self.limit]), len(items), self.offset)


async def _paging(
    offset: Annotated[WholeNumber, Query(description="How many items to skip.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="How many items to give at most.")] = 100,
) -> _Paging:
    return _Paging(offset, limit)


async def _line_filter(
    text: Annotated[
        ShortText, Query(description="Words in the supplier, text, area, number or amount.")
    ] = "",
    supplier: ShortText = "",
    account: ShortText = "",
    area: ShortText = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    import_id: WholeNumber = 0,
) -> LineFilter:
    return LineFilter(None, text, supplier, account, area, since, until, import_id)


Paging = Annotated[_Paging, Depends(_paging)]
LineFilterQuery = Annotated[LineFilter, Depends(_line_filter)]

"""The values that requests are made of, with their limits."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from kontier.domain.review import is_amount
from kontier.domain.stored import LineFilter, Page
from kontier.formats.limits import CELL_CHARACTERS

T = TypeVar("T")

CLIENT_PATH = "/clients/{client}"
MOST_LINES = 10_000
LARGEST_ID = 2**31 - 1
_NO_NUL = r"^[^\x00]*$"  # which PostgreSQL cannot store


def _money(value: Decimal) -> Decimal:
    if not is_amount(value):
        raise ValueError("this is no usable amount")
    return Decimal(f"{value:f}")


Text = Annotated[str, Field(max_length=CELL_CHARACTERS, pattern=_NO_NUL)]
Word = Annotated[str, Field(max_length=500, pattern=_NO_NUL)]
Amount = Annotated[Decimal, AfterValidator(_money)]
Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it could book something else than was meant."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


@dataclass(frozen=True, slots=True)
class _Window:
    offset: int
    limit: int

    def of(self, items: Sequence[T]) -> Page[T]:
        return Page(tuple(items[self.offset :][: self.limit]), len(items), self.offset)


async def _window(
    offset: Annotated[Number, Query(description="How many items to skip.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="How many items to give at most.")] = 100,
) -> _Window:
    return _Window(offset, limit)


async def _filter(
    text: Annotated[Word, Query(description="Words in the supplier, text, area, number or amount.")] = "",
    supplier: Word = "",
    account: Word = "",
    area: Word = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    import_id: Number = 0,
) -> LineFilter:
    return LineFilter(None, text, supplier, account, area, since, until, import_id)


Window = Annotated[_Window, Depends(_window)]
Wanted = Annotated[LineFilter, Depends(_filter)]

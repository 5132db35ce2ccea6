"""The filter on lines that a page's address holds."""

from typing import Annotated

from fastapi import Depends, Path, Query

from kontier.domain.stored import LineFilter, LineState
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.typed import choice

_LARGEST = 2**31 - 1
Number = Annotated[int, Query(ge=0, le=_LARGEST)]
"""An id or an offset in a query."""
Id = Annotated[int, Path(ge=0, le=_LARGEST)]

FILTERS = ("state", "text", "supplier", "account", "area", "since", "until", "import_id")


async def _wanted(
    local: CurrentLocal,
    state: str = "",
    text: str = "",
    supplier: str = "",
    account: str = "",
    area: str = "",
    since: str = "",
    until: str = "",
    import_id: Number = 0,
) -> LineFilter:
    return LineFilter(
        choice(state, LineState),
        text,
        supplier.strip(),
        account.strip(),
        area.strip(),
        local.read_date(since),
        local.read_date(until),
        import_id,
    )


Wanted = Annotated[LineFilter, Depends(_wanted)]

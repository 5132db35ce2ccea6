"""Parameters that pages take from their URL: ids, offsets and the filter on lines."""

from typing import Annotated

from fastapi import Depends, Path, Query

from kontier.domain.stored import LineFilter, LineState
from kontier.web.pages.form_values import read_option
from kontier.web.pages.localizer import CurrentLocalizer

_MAX_INTEGER = 2**31 - 1
QueryNumber = Annotated[int, Query(ge=0, le=_MAX_INTEGER)]
"""An id or an offset in a query."""
PathId = Annotated[int, Path(ge=0, le=_MAX_INTEGER)]

FILTER_PARAMETERS = ("state", "text", "supplier", "account", "area", "since", "until", "import_id")


def read_line_filter(
    local: CurrentLocalizer,
    state: str = "",
    text: str = "",
    supplier: str = "",
    account: str = "",
    area: str = "",
    since: str = "",
    until: str = "",
    import_id: QueryNumber = 0,
) -> LineFilter:
    """The filter that a page's parameters state."""
    return LineFilter(
        read_option(state, LineState),
        text,
        supplier.strip(),
        account.strip(),
        area.strip(),
        local.read_date(since),
        local.read_date(until),
        import_id,
        part_of_name=True,
    )


CurrentLineFilter = Annotated[LineFilter, Depends(read_line_filter)]

"""Routes for ranked accounts with their reasons. None of them stores anything."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from kontier import Books, Line
from kontier.books.suggesting.suggestions import MAX_ACCOUNTS
from kontier.domain.problems import Problem
from kontier.domain.suggestions import Advice, Explanation, Method
from kontier.i18n.languages import Language
from kontier.i18n.localizer import active_localizer
from kontier.web.api.imports import TableOptionsForm, UploadedFiles
from kontier.web.api.values import MAX_LINES, Amount, LongText, Paging, PathId, RequestBody, ShortText
from kontier.web.dependencies import CurrentBooks
from kontier.wording.reasons import Wording

router = APIRouter()

PostingLimit = Annotated[
    int, Query(ge=0, le=1000, description="How many postings to list on each side of a rule.")
]


class QueryLineBody(RequestBody):
    """A line to suggest for. Lines with the same supplier and `invoice` are evidence for each other."""

    supplier: ShortText = ""
    description: LongText = ""
    amount: Amount | None = None
    area: ShortText = ""
    date: datetime.date | None = None
    invoice: ShortText = ""
    vat_rate: Amount | None = None
    article: ShortText = ""
    quantity: Amount | None = None
    payment_method: ShortText = ""
    account_hint: ShortText = ""
    currency: ShortText = ""


class QueryLinesBody(RequestBody):
    """The lines to suggest for."""

    lines: Annotated[list[QueryLineBody], Field(min_length=1, max_length=MAX_LINES)]


@dataclass(frozen=True, slots=True)
class WordedAdvice(Advice):
    """The ranked accounts for one line, with one sentence in `reasons` for each of its `suggestions`."""

    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AdviceList:
    """Advice for each line, in the order given."""

    items: tuple[WordedAdvice, ...]


@dataclass(frozen=True, slots=True)
class FileAdvicePage:
    """One page of the advice for the files' `total` lines, and why any file gave none."""

    items: tuple[WordedAdvice, ...]
    total: int
    offset: int
    unreadable: tuple[Problem, ...]
    warnings: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class _AdviceOptions:
    """The query parameters that all routes for suggestions share."""

    top: int
    method: Method
    language: Language

    def advise(self, books: Books, lines: Sequence[Line]) -> list[Advice]:
        return books.suggestions.for_lines(lines, self.top, method=self.method)

    def with_reasons(self, advice: Advice) -> WordedAdvice:
        reasons = tuple(map(Wording(self.language, advice).reason, advice.suggestions))
        return WordedAdvice(
            **{field.name: getattr(advice, field.name) for field in fields(advice)}, reasons=reasons
        )


async def _advice_options(
    top: Annotated[
        int, Query(ge=1, le=MAX_ACCOUNTS, description="How many accounts a line gets at most.")
    ] = 3,
    method: Method = Method.COMBINED,
    language: Annotated[
        Language | None, Query(description="The language of the reasons, by default that of Accept-Language.")
    ] = None,
) -> _AdviceOptions:
    return _AdviceOptions(top, method, language or active_localizer().language)


AdviceOptionsQuery = Annotated[_AdviceOptions, Depends(_advice_options)]


@router.post("/suggestions")
def suggest(books: CurrentBooks, body: QueryLinesBody, options: AdviceOptionsQuery) -> AdviceList:
    """Suggest accounts for lines."""
    return AdviceList(tuple(map(options.with_reasons, options.advise(books, _as_lines(books, body.lines)))))


@router.post("/suggestions/files")
def suggest_for_files(
    books: CurrentBooks,
    files: UploadedFiles,
    table: TableOptionsForm,
    options: AdviceOptionsQuery,
    paging: Paging,
) -> FileAdvicePage:
    """Suggest accounts for the lines of tables, e-invoices or archives, without importing them."""
    file_lines = books.suggestions.read(files, table)
    page = paging.page_of(file_lines.lines)
    # Lines beyond the page are evidence for those of their invoice that are on it.
    invoices_on_page = {line.invoice_id for line in page.items}
    rows = [row for row, line in enumerate(file_lines.lines) if line.invoice_id in invoices_on_page]
    lines = [file_lines.lines[row] for row in rows]
    answers = books.suggestions.for_lines(
        lines, options.top, method=options.method, invoices=file_lines.invoices
    )
    advice = dict(zip(rows, answers, strict=True))
    items = tuple(options.with_reasons(advice[page.offset + row]) for row in range(len(page.items)))
    return FileAdvicePage(items, page.total, page.offset, file_lines.unreadable, file_lines.warnings)


@router.post("/explanations")
def explain(
    books: CurrentBooks, body: QueryLinesBody, options: AdviceOptionsQuery, postings: PostingLimit = 20
) -> Explanation:
    """The rules, postings and similar cases behind the advice for the first line. Others are its context."""
    line, *siblings = _as_lines(books, body.lines)
    return books.suggestions.explain(
        line, options.top, method=options.method, siblings=siblings, limit=postings
    )


@router.get("/lines/{line_id}/explanation")
def explain_line(
    books: CurrentBooks, line_id: PathId, options: AdviceOptionsQuery, postings: PostingLimit = 20
) -> Explanation:
    """The rules, postings and similar cases behind the advice for a stored line."""
    return books.suggestions.explain(line_id, options.top, method=options.method, limit=postings)


def _as_lines(books: Books, queries: Sequence[QueryLineBody]) -> list[Line]:
    """The lines as an import would make them: suppliers under their stored names, invoices numbered."""
    stored_names = books.suppliers.stored_names({query.supplier for query in queries})
    rows_by_invoice: dict[object, list[int]] = {}
    lines = []
    for row, query in enumerate(queries):
        rows = rows_by_invoice.setdefault(
            (stored_names[query.supplier], query.invoice) if query.invoice else row, []
        )
        rows.append(row)
        values = query.model_dump(exclude={"supplier"})
        lines.append(
            Line(stored_names[query.supplier], position=len(rows), invoice_id=-1 - rows[0], **values)
        )
    return lines

"""Ranked accounts with their reasons. Nothing here stores anything."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from kontier import Books, Line
from kontier.books.suggesting.suggestions import MOST_ACCOUNTS
from kontier.domain.problems import Problem
from kontier.domain.suggestions import Advice, Explanation, Method
from kontier.i18n.languages import Language
from kontier.web.api.imports import Files, TableForm
from kontier.web.api.values import MOST_LINES, Amount, Body, Id, Text, Window, Word
from kontier.web.dependencies import CurrentBooks
from kontier.wording.reasons import Wording

router = APIRouter()

Postings = Annotated[
    int, Query(ge=0, le=1000, description="How many postings to list on each side of a rule.")
]


class AskedLine(Body):
    """A line, stored or not. Those with the same supplier and `invoice` are evidence for each other."""

    supplier: Word = ""
    description: Text = ""
    amount: Amount | None = None
    area: Word = ""
    date: datetime.date | None = None
    invoice: Word = ""
    vat_rate: Amount | None = None
    article: Word = ""
    quantity: Amount | None = None
    payment_method: Word = ""
    account_hint: Word = ""


class AskedLines(Body):
    """The lines to suggest for."""

    lines: Annotated[list[AskedLine], Field(min_length=1, max_length=MOST_LINES)]


@dataclass(frozen=True, slots=True)
class WordedAdvice(Advice):
    """The ranked accounts for one line, with one sentence in `reasons` for each of its `suggestions`."""

    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggested:
    """Advice for each line, in the order given."""

    items: tuple[WordedAdvice, ...]


@dataclass(frozen=True, slots=True)
class SuggestedForFiles:
    """One page of the advice for the files' `total` lines, and why any file gave none."""

    items: tuple[WordedAdvice, ...]
    total: int
    offset: int
    unreadable: tuple[Problem, ...]
    warnings: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class _Wishes:
    top: int
    method: Method
    language: Language

    def advise(self, books: Books, lines: Sequence[Line]) -> list[Advice]:
        return books.suggestions.for_lines(lines, self.top, method=self.method)

    def worded(self, advice: Advice) -> WordedAdvice:
        reasons = tuple(map(Wording(self.language, advice).reason, advice.suggestions))
        return WordedAdvice(
            **{each.name: getattr(advice, each.name) for each in fields(advice)}, reasons=reasons
        )


async def _wishes(
    top: Annotated[
        int, Query(ge=1, le=MOST_ACCOUNTS, description="How many accounts a line gets at most.")
    ] = 3,
    method: Method = Method.COMBINED,
    language: Annotated[Language, Query(description="The language of the reasons.")] = Language.EN,
) -> _Wishes:
    return _Wishes(top, method, language)


Wishes = Annotated[_Wishes, Depends(_wishes)]


@router.post("/suggestions")
def suggest(books: CurrentBooks, asked: AskedLines, wishes: Wishes) -> Suggested:
    """Suggest accounts for lines."""
    return Suggested(tuple(map(wishes.worded, wishes.advise(books, _as_lines(books, asked.lines)))))


@router.post("/suggestions/files")
def suggest_for_files(
    books: CurrentBooks, files: Files, table: TableForm, wishes: Wishes, window: Window
) -> SuggestedForFiles:
    """Suggest accounts for the lines of tables, e-invoices or archives, without importing them."""
    read = books.suggestions.read(files, table)
    page = window.of(read.lines)
    # Lines beyond the page are evidence for those of their invoice that are on it.
    touched = {line.invoice_id for line in page.items}
    rows = [row for row, line in enumerate(read.lines) if line.invoice_id in touched]
    advice = dict(zip(rows, wishes.advise(books, [read.lines[row] for row in rows]), strict=True))
    items = tuple(wishes.worded(advice[page.offset + row]) for row in range(len(page.items)))
    return SuggestedForFiles(items, page.total, page.offset, read.unreadable, read.warnings)


@router.post("/explanations")
def explain(books: CurrentBooks, asked: AskedLines, wishes: Wishes, postings: Postings = 20) -> Explanation:
    """The rules, postings and similar cases behind the advice for the first line. Others are its context."""
    line, *siblings = _as_lines(books, asked.lines)
    return books.suggestions.explain(
        line, wishes.top, method=wishes.method, siblings=siblings, limit=postings
    )


@router.get("/lines/{line_id}/explanation")
def explain_line(books: CurrentBooks, line_id: Id, wishes: Wishes, postings: Postings = 20) -> Explanation:
    """The rules, postings and similar cases behind the advice for a stored line."""
    return books.suggestions.explain(line_id, wishes.top, method=wishes.method, limit=postings)


def _as_lines(books: Books, asked: Sequence[AskedLine]) -> list[Line]:
    """The lines as an import would make them: suppliers under their stored names, invoices numbered."""
    names = books.suppliers.stored_names({each.supplier for each in asked})
    invoices: dict[object, list[int]] = {}
    lines = []
    for row, each in enumerate(asked):
        rows = invoices.setdefault((names[each.supplier], each.invoice) if each.invoice else row, [])
        rows.append(row)
        given = each.model_dump(exclude={"supplier"})
        lines.append(Line(names[each.supplier], position=len(rows), invoice_id=-1 - rows[0], **given))
    return lines

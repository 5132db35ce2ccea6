"""The rules learned from the history, and the postings behind their counts."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from kontier import Source
from kontier.domain.knowledge import RuleFilter, RuleKind
from kontier.web.dependencies import CurrentBooks, CurrentJobs
from kontier.web.downloads import download
from kontier.web.pages.filters import Number
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.web.pages.typed import choice
from kontier.wording.knowledge import RuleWording

router = APIRouter(prefix="/learned")


async def _wanted(
    word: str = "", account: str = "", kind: str = "", confidence: Annotated[int, Query(ge=0, le=100)] = 0
) -> RuleFilter:
    return RuleFilter(
        account.strip(), word=word, kind=choice(kind, RuleKind), min_confidence=confidence / 100
    )


Wanted = Annotated[RuleFilter, Depends(_wanted)]


@router.get("")
def rules(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    local: CurrentLocal,
    wanted: Wanted,
    offset: Number = 0,
) -> Response:
    """The most confident first."""
    job = jobs.awaited(
        f"{wanted} {offset}", lambda progress: books.rules.list(wanted, offset, PAGE_SIZE, progress)
    )
    return render(
        request, "knowledge/learned.html", job=job, wanted=wanted, wording=RuleWording(local.language)
    )


@router.get("/export")
def export(books: CurrentBooks, wanted: Wanted) -> Response:
    """The rules that pass the filter, in AnyBURL's format."""
    return download(Source("rules.txt", "".join(books.rules.anyburl(wanted)).encode()))


@router.get("/{key}")
def postings(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocal,
    key: str,
    opposing: bool = False,
    offset: Number = 0,
) -> Response:
    """The lines that speak for a rule, or against it."""
    rule = books.rules.get(key)
    page = books.rules.postings(
        rule.conditions, rule.account, opposing=opposing, offset=offset, limit=PAGE_SIZE
    )
    said = RuleWording(local.language).learned(rule)
    return render(request, "knowledge/learned_rule.html", rule=rule, said=said, page=page, opposing=opposing)

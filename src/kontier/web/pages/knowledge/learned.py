"""The tab for rules learned from the history, and the booked lines behind their counts."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from kontier import Source
from kontier.domain.knowledge import RuleFilter, RuleKind
from kontier.web.dependencies import CurrentBooks, CurrentJobs
from kontier.web.downloads import download
from kontier.web.pages.form_values import read_option
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.wording.knowledge import RuleWording

router = APIRouter(prefix="/learned")


async def _read_rule_filter(
    word: str = "", account: str = "", kind: str = "", confidence: Annotated[int, Query(ge=0, le=100)] = 0
) -> RuleFilter:
    return RuleFilter(
        account.strip(), word=word, kind=read_option(kind, RuleKind), min_confidence=confidence / 100
    )


CurrentRuleFilter = Annotated[RuleFilter, Depends(_read_rule_filter)]


@router.get("")
def list_rules(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    local: CurrentLocalizer,
    rule_filter: CurrentRuleFilter,
    offset: QueryNumber = 0,
) -> Response:
    """List the learned rules, the most confident first."""
    job = jobs.run_or_rejoin(
        f"{rule_filter} {offset}", lambda progress: books.rules.list(rule_filter, offset, PAGE_SIZE, progress)
    )
    return render(
        request,
        "knowledge/learned.html",
        job=job,
        rule_filter=rule_filter,
        wording=RuleWording(local.language),
    )


@router.get("/export")
def export_rules(books: CurrentBooks, rule_filter: CurrentRuleFilter) -> Response:
    """Download the rules that pass the filter, in AnyBURL's format."""
    return download(Source("rules.txt", "".join(books.rules.anyburl(rule_filter)).encode()))


@router.get("/{key}")
def list_booked_lines(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocalizer,
    key: str,
    opposing: bool = False,
    offset: QueryNumber = 0,
) -> Response:
    """List the booked lines that agree with a rule, or the `opposing` ones."""
    rule = books.rules.get(key)
    page = books.rules.postings(
        rule.conditions, rule.account, opposing=opposing, offset=offset, limit=PAGE_SIZE
    )
    sentence = RuleWording(local.language).learned(rule)
    return render(
        request, "knowledge/learned_rule.html", rule=rule, sentence=sentence, page=page, opposing=opposing
    )

"""The form for an expert rule with its preview, and making a rule from a line."""

from fastapi import APIRouter, Request, Response

from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import KontierError
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, Fields, UserName
from kontier.web.pages.filters import Number
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import redirect, render
from kontier.web.pages.review.view import CurrentView

router = APIRouter(prefix=CLIENT_PATH)
_EXAMPLES = 5


def rule_of(fields: Fields, local: Local) -> ExpertRule:
    """The rule that the macro `fields` of rules/parts.html holds."""
    return ExpertRule(
        account=fields.get("account", "").strip(),
        topics=tuple(filter(None, map(str.strip, fields.get("topics", "").split(",")))),
        supplier=fields.get("supplier", "").strip(),
        area=fields.get("area", "").strip(),
        min_amount=local.read_amount(fields.get("min_amount", "")),
        max_amount=local.read_amount(fields.get("max_amount", "")),
        valid_from=local.read_date(fields.get("valid_from", "")),
        valid_to=local.read_date(fields.get("valid_to", "")),
        note=fields.get("note", "").strip(),
    )


@router.post("/rules/preview")
def preview(request: Request, books: CurrentBooks, fields: Fields, local: CurrentLocal) -> Response:
    """What the rule as typed so far would have done, or what it still lacks."""
    try:
        found = books.expert.preview(rule_of(fields, local), limit=_EXAMPLES)
    except KontierError as error:
        return render(request, "rules/preview.html", preview=None, problem=error.problem)
    return render(request, "rules/preview.html", preview=found, problem=None)


@router.get("/review/rule")
def draft(view: CurrentView, line: Number, to: str = "") -> Response:
    """A rule drafted from a line, for the account `to` or else its own. Nothing is saved yet."""
    rule = view.books.expert.draft(line, to)
    found = view.books.expert.preview(rule, limit=_EXAMPLES)
    return render(view.request, "rules/draft.html", view=view, line=line, rule=rule, preview=found)


@router.post("/review/rule")
def save(view: CurrentView, fields: Fields, user: UserName, line: Number) -> Response:
    """Save the rule, and go back to the line, which now follows it."""
    rule = view.books.expert.add(rule_of(fields, view.local), user=user)
    return redirect(view.request, view.url(line=line), view.local.gettext("Rule {id} was saved.", id=rule.id))

"""The form for an expert rule with its preview, and making a rule from a line."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from fastapi import APIRouter, Request, Response

from kontier.domain.coding import TEXT_FIELDS, Part, with_texts
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import KontierError
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, FormFields, UserName
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import redirect, render
from kontier.web.pages.review.view import CurrentView
from kontier.web.pages.treatment_options import TREATMENT_FIELDS, read_treatment, treatment_options

router = APIRouter(prefix=CLIENT_PATH)
EXAMPLE_COUNT = 5
_PART_FIELDS = ("account", "percent", *TREATMENT_FIELDS, *TEXT_FIELDS)
_SPARE_PARTS = (Part(), Part())


def read_rule(fields: FormFields, local: PageLocalizer) -> ExpertRule:
    """The rule in a form made by the macro `fields` of rules/parts.html."""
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
        coding=tuple(_read_parts(fields, local)),
    )


def _read_parts(fields: FormFields, local: PageLocalizer) -> Iterator[Part]:
    """The first part is on the rule's account. The fields of the others end in their number."""
    suffixes = takewhile(lambda suffix: f"account{suffix}" in fields, (f"_{number}" for number in count(2)))
    for suffix in ("", *suffixes):
        typed = {name: fields.get(name + suffix, "").strip() for name in _PART_FIELDS}
        if not suffix or any(typed.values()):
            percent = local.read_amount(typed["percent"].removesuffix("%").strip())
            part = Part(typed["account"], percent=percent, treatment=read_treatment(typed, local))
            yield with_texts(part, typed)


def coding_fields(rule: ExpertRule) -> dict[str, object]:
    """For the macro `fields`: the parts, and the treatments to offer."""
    parts = (*(rule.coding or (Part(rule.account),)), *_SPARE_PARTS)
    treatments = (*map(TaxTreatment, TaxKind), *(part.treatment for part in parts))
    return {"parts": parts, "options": treatment_options(treatments)}


@router.post("/rules/preview")
def preview_rule(
    request: Request, books: CurrentBooks, fields: FormFields, local: CurrentLocalizer, rule: QueryNumber = 0
) -> Response:
    """Show which lines would follow the typed rule, in place of the stored `rule`, or what it lacks."""
    try:
        preview = books.expert.preview(replace(read_rule(fields, local), id=rule), limit=EXAMPLE_COUNT)
    except KontierError as error:
        return render(request, "rules/preview.html", preview=None, problem=error.problem)
    return render(request, "rules/preview.html", preview=preview, problem=None)


@router.get("/review/rule")
def draft_rule(view: CurrentView, line: QueryNumber, to: str = "") -> Response:
    """Show a rule drafted from a line, for the account `to` or else the line's. Nothing is saved yet."""
    rule = view.books.expert.draft(line, to)
    preview = view.books.expert.preview(rule, limit=EXAMPLE_COUNT)
    return render(
        view.request,
        "rules/draft.html",
        view=view,
        line=line,
        rule=rule,
        coding=coding_fields(rule),
        preview=preview,
    )


@router.post("/review/rule")
def save_rule(view: CurrentView, fields: FormFields, user: UserName, line: QueryNumber) -> Response:
    """Save the rule, and go back to the line, which now follows it."""
    with view.books.effects() as effects:
        rule = view.books.expert.add(read_rule(fields, view.local), user=user)
    return redirect(
        view.request,
        view.url(line=line),
        followed_by(view.local.gettext("Rule {id:d} was saved.", id=rule.id), effects),
    )

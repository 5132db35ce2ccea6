"""The page of the client's profile, and the dialog that corrects one of its fields."""

import datetime
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from kontier.domain.periods import fiscal_year_start
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.profile import STANDARD_CHARTS
from kontier.domain.profile_findings import (
    ACCOUNT_FIELDS,
    LEDGER_FIELDS,
    PROFILE_FIELDS,
    ProfileCorrections,
)
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, FormFields, UserName
from kontier.web.pages.form_values import FormText
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.rendering import redirect, render
from kontier.wording.profile import profile_value

router = APIRouter(prefix=f"{CLIENT_PATH}/profile")
_MOST_DIGITS = 9


@router.get("")
def show_profile(request: Request, books: CurrentBooks, local: CurrentLocalizer) -> Response:
    """Show each field with its value, and where that comes from."""
    report = books.client.report()
    return render(
        request,
        "client/profile.html",
        findings={finding.field: finding for finding in report.findings},
        account_fields=ACCOUNT_FIELDS,
        unanswered=report.unanswered,
        worded=partial(profile_value, local=local),
    )


@router.get("/{field}")
def show_field(request: Request, books: CurrentBooks, field: str) -> Response:
    """Show the form for one field. The first of DATEV's numbers are asked for together."""
    if field not in PROFILE_FIELDS:
        raise NotFoundError("profile.no_such_field", name=field[:40], fields=list(PROFILE_FIELDS))
    report = books.client.report()
    together = LEDGER_FIELDS if field in LEDGER_FIELDS and not report.profile.ledger else (field,)
    return render(
        request,
        "client/field.html",
        findings=[finding for finding in report.findings if finding.field in together],
        charts=[(chart, chart) for chart in STANDARD_CHARTS],
        year_start=fiscal_year_start(datetime.date.today(), report.profile.fiscal_year_start),
    )


@router.post("")
def correct_profile(
    request: Request, client: CurrentClient, user: UserName, local: CurrentLocalizer, fields: FormFields
) -> Response:
    """Set the fields that the form holds."""
    values = {name: _read(name, fields[name], local) for name in PROFILE_FIELDS if name in fields}
    with client.books.effects() as effects:
        client.books.client.correct(ProfileCorrections(**values), user=user)
    return redirect(
        request, f"{client.url}/profile", followed_by(local.gettext("The profile is saved."), effects)
    )


@router.post("/reset")
def reset_field(
    request: Request, client: CurrentClient, user: UserName, local: CurrentLocalizer, field: FormText = ""
) -> Response:
    """Leave a field to the books again."""
    with client.books.effects() as effects:
        client.books.client.reset(field, user=user)
    return redirect(
        request,
        f"{client.url}/profile",
        followed_by(local.gettext("The books decide this field again."), effects),
    )


def _read(name: str, text: str, local: PageLocalizer) -> Any:
    value: object = text
    if name in LEDGER_FIELDS:
        value = int(text) if text.strip().isdecimal() and len(text) <= _MOST_DIGITS else 0
    elif name == "service_dates":
        value = text == "yes"
    elif name == "fiscal_year_start":
        value = local.read_date(text)
    elif name in ("low_value_limit", "accrual_limit"):
        value = local.read_amount(text)
    elif name == "deductible":
        percent = local.read_amount(text.replace("%", ""))
        value = percent and percent / 100
    if value is None:
        raise InputError("profile.no_value", field=PROFILE_FIELDS[name])
    return value

"""The export page: checking and writing a batch for the ledger, and the list of past batches."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response

from kontier import Books
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import DecimalMark
from kontier.domain.problems import InputError
from kontier.web.dependencies import (
    CLIENT_PATH,
    CurrentBooks,
    CurrentClient,
    CurrentVisitor,
    FormFields,
    UserName,
)
from kontier.web.downloads import download
from kontier.web.pages.form_values import read_option
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, link, redirect, render
from kontier.wording.exports import describe_withdrawal

router = APIRouter(prefix=CLIENT_PATH + "/export")
_RATE_FIELD_PREFIX = "rate-"


@router.get("")
def show_page(
    request: Request,
    books: CurrentBooks,
    local: CurrentLocalizer,
    written: QueryNumber = 0,
    offset: QueryNumber = 0,
) -> Response:
    """Show the check with default options, and past batches. `written` is the id of a batch just made."""
    batches = books.exports.list(offset, PAGE_SIZE)
    just_made = [batch for batch in batches.items if batch.id == written and batch.state != "withdrawn"]
    return render(
        request,
        "export/page.html",
        batches=batches,
        written=written,
        new_batches=list({batch.id: batch for batch in (*books.exports.unfetched(), *just_made)}.values()),
        later_ids={batch.id for batch in books.backups.later_batches()},
        question=books.backups.question(),
        **_check_context(books, {}, local),
    )


@router.post("/check")
def check_batch(
    request: Request, books: CurrentBooks, local: CurrentLocalizer, fields: FormFields
) -> Response:
    """Repeat the check with the options as typed so far, and show any batch that waits to be fetched."""
    context = _check_context(books, fields, local)
    return render(request, "export/live.html", new_batches=books.exports.unfetched(), written=0, **context)


@router.post("")
def write_batch(
    request: Request, client: CurrentClient, local: CurrentLocalizer, fields: FormFields, user: UserName
) -> Response:
    """Record a batch of all invoices that pass the check. If the last answer got lost, show its batch."""
    batch = client.books.exports.write(None, _read_options(client.books, fields, local), user=user).batch
    batch = batch or next(reversed(client.books.exports.unfetched()), None)
    if not batch:
        raise InputError("page.nothing_to_export")
    return redirect(request, link(f"{client.url}/export", written=batch.id))


@router.get("/{batch_id}/download")
def download_batch(books: CurrentBooks, batch_id: PathId) -> Response:
    """Download a batch's files, exactly as they were first written."""
    return download(books.exports.download(batch_id))


@router.post("/{batch_id}/withdraw")
def withdraw_batch(
    request: Request, client: CurrentClient, local: CurrentLocalizer, batch_id: PathId
) -> Response:
    """Withdraw a batch, so that its lines are exported again."""
    notice = describe_withdrawal(client.books.exports.withdraw(batch_id), local)
    return redirect(request, f"{client.url}/export", notice)


@router.post("/resume")
def resume_exporting(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    fields: FormFields,
    visitor: CurrentVisitor,
) -> Response:
    """Take the answer to what went out since the backup that the books were restored from."""
    last_batch = _whole_number(fields, "last_batch")
    client.books.backups.resume(
        -1 if last_batch is None else last_batch,
        checked="checked" in fields,
        take_over="take_over" in fields and visitor.admin,
    )
    return redirect(request, f"{client.url}/export", local.gettext("These books can export again."))


def _check_context(books: Books, fields: Mapping[str, str], local: PageLocalizer) -> dict[str, Any]:
    """The template's values for the check. `rates` has each currency that has or needs an exchange rate."""
    rates = _typed_rates(fields)
    try:
        check = books.exports.check(_read_options(books, fields, local))
    except InputError as error:
        return {"check": None, "problem": error.problem, "rates": rates}
    currencies_without_rate = {
        flag.problem.arguments["currency"]
        for held in check.held
        for flag in held.flags
        if flag.code == "exchange_rate_missing"
    }
    unchecked = {"export.unknown_chart", "export.unknown_tax_key"}
    return {
        "check": check,
        "problem": None,
        "keys_checked": not any(warning.code in unchecked for warning in check.warnings),
        "rates": dict.fromkeys(sorted({*currencies_without_rate, *rates}), "") | rates,
    }


def _typed_rates(fields: Mapping[str, str]) -> dict[str, str]:
    return {
        name.removeprefix(_RATE_FIELD_PREFIX): text
        for name, text in fields.items()
        if name.startswith(_RATE_FIELD_PREFIX)
    }


def _whole_number(fields: Mapping[str, str], name: str) -> int | None:
    text = fields.get(name, "").strip()
    if text and not (text.isdecimal() and len(text) < 12):
        raise InputError("form.not_a_whole_number", text=text[:60])
    return int(text) if text else None


def _read_options(books: Books, fields: Mapping[str, str], local: PageLocalizer) -> ExportOptions:
    mark = DecimalMark.COMMA if local.decimal_mark == "," else DecimalMark.POINT
    return ExportOptions(
        format=read_option(fields.get("format"), ExportFormat),
        until=local.read_date(fields.get("until", "")),
        originals="originals" in fields,
        vat_rate=local.read_amount(fields.get("vat_rate", "")),
        exchange_rates={
            currency: books.exports.read_exchange_rate(text, currency, mark)
            for currency, text in _typed_rates(fields).items()
            if text.strip()
        },
        first_creditor=_whole_number(fields, "first_creditor"),
        adviser=_whole_number(fields, "adviser"),
        client=_whole_number(fields, "client"),
        fiscal_year_start=local.read_date(fields.get("fiscal_year_start", "")),
        account_length=_whole_number(fields, "account_length"),
        chart=fields.get("chart", "").strip() or None,
    )

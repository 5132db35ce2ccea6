"""Making the pages' responses: whole pages, fragments for scripts, redirects with a notice, and errors."""

from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kontier.books.reviewing.typed_codings import format_treatment
from kontier.domain.problems import Problem
from kontier.web.pages.localizer import LANGUAGE_NAMES, PageLocalizer, page_localizer_of
from kontier.web.pages.treatment_options import as_option
from kontier.web.site import client_of, visitor_of
from kontier.wording.dimensions import dimension_labels
from kontier.wording.knowledge import preview_remarks
from kontier.wording.matches import describe_source
from kontier.wording.treatments import describe_coding, describe_treatment

TEMPLATES = Path(__file__).parents[1] / "templates"
PAGE_SIZE = 50
_FRAGMENT_HEADER = "x-part"
"""Sent by our scripts, which put the answer into the page that is already open."""
_NOTICE_COOKIE = "kontier_notice"
MAX_NOTICE_LENGTH = 330  # quoted, even the widest characters then fit a cookie


def render(request: Request, template: str, /, status: int = 200, **context: Any) -> Response:
    """Render a template in the reader's language. For a script, one that extends `frame` becomes a dialog."""
    client, wants_fragment = client_of(request), _FRAGMENT_HEADER in request.headers
    notice = "" if wants_fragment else unquote(request.cookies.get(_NOTICE_COOKIE, ""))
    text = (
        template_environment(page_localizer_of(request))
        .get_template(template)
        .render(
            request=request,
            visitor=visitor_of(request),
            client=client,
            base=client.url if client else "",
            frame="dialog.html" if wants_fragment else "base.html",
            notice=notice,
            here=partial(_current_link, request),
            **context,
        )
    )
    response = HTMLResponse(text, status)
    if notice:
        response.delete_cookie(_NOTICE_COOKIE)
    return response


def redirect(request: Request, url: str, notice: str = "") -> Response:
    """Redirect to another page, which shows the notice once."""
    # A script would follow a real redirect unseen, and use the notice up.
    wants_fragment = _FRAGMENT_HEADER in request.headers
    response = (
        Response(status_code=204, headers={"x-location": url})
        if wants_fragment
        else RedirectResponse(url, 303)
    )
    if notice:
        value = quote(notice[:MAX_NOTICE_LENGTH], safe="")
        response.set_cookie(_NOTICE_COOKIE, value, max_age=60, httponly=True, samesite="strict")
    return response


def error_page(request: Request, problem: Problem, status: int) -> Response:
    """Render a problem as a page, or as a notice for the form that a script sent."""
    template = "problem.html" if _FRAGMENT_HEADER in request.headers else "error.html"
    return render(request, template, status, problem=problem, code=status)


def link(path: str, /, **query: object) -> str:
    """An address made of a path and the query parameters that are not blank."""
    query_string = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{path}?{query_string}" if query_string else path


@cache
def template_environment(local: PageLocalizer) -> Environment:
    """The Jinja environment with one locale's words and formats."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    templates.install_gettext_callables(local.gettext, local.ngettext, pgettext=local.pgettext)  # type: ignore[attr-defined]
    templates.globals.update(local=local, link=link, languages=LANGUAGE_NAMES, page_size=PAGE_SIZE)
    templates.globals.update(dimension_labels=dimension_labels(local), preview_remarks=preview_remarks)
    templates.globals.update(describe_source=describe_source)
    for name in ("number", "money", "percent", "confidence", "date", "month", "moment", "message", "term"):
        templates.filters[name] = getattr(local, name)
    templates.filters.update(
        coding=partial(describe_coding, localizer=local),
        treatment=partial(describe_treatment, localizer=local),
        treatment_word=format_treatment,
        treatment_option=lambda treatment: format_treatment(as_option(treatment)),
    )
    return templates


def _current_link(request: Request, /, **changes: object) -> str:
    """The address of the current page, with some query parameters changed."""
    query = {name: request.query_params.getlist(name) for name in request.query_params}
    return link(quote(request.scope["path"]), **{**query, **changes})

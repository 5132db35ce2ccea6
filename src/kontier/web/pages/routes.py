"""Collects the routes of all pages in one router."""

from fastapi import APIRouter

from kontier.web.pages import (
    client,
    completion,
    entry,
    exports,
    imports,
    jobs,
    lines,
    login,
    originals,
    overview,
    quality,
    reconciliation,
    rule_form,
    start,
    unreadable,
)
from kontier.web.pages.entries import handling, matches
from kontier.web.pages.entries import routes as entries
from kontier.web.pages.knowledge import routes as knowledge
from kontier.web.pages.review import routes as review
from kontier.web.pages.review import splitting

router = APIRouter(include_in_schema=False)
for area in (
    start,
    login,
    jobs,
    completion,
    originals,
    overview,
    imports,
    unreadable,
    review,
    splitting,
    rule_form,
    entry,
    entries,
    handling,
    matches,
    reconciliation,
    exports,
    lines,
    knowledge,
    quality,
    client,
):
    router.include_router(area.router)

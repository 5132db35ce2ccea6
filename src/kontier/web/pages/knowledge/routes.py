"""Collects the routes of all Knowledge tabs in one router."""

from fastapi import APIRouter

from kontier.web.pages.knowledge import (
    accounts,
    audit,
    expert,
    learned,
    precision,
    sparql,
    suppliers,
    topics,
    weak,
)
from kontier.web.pages.knowledge.tabs import PREFIX

router = APIRouter()
for tab in (expert, weak, learned, topics, accounts, suppliers, audit, precision, sparql):
    router.include_router(tab.router, prefix=PREFIX)

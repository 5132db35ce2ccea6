"""All pages under one router."""

from fastapi import APIRouter

from kontier.web.pages import completion, jobs, start

router = APIRouter(include_in_schema=False)
for area in (
    start,
    jobs,
    completion,
):
    router.include_router(area.router)

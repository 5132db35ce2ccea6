"""Choosing, creating and switching clients, and opening the demo."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.web.dependencies import CurrentJobs, VisibleClients
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import error_page, redirect, render

router = APIRouter()


@router.get("/")
def home(request: Request, clients: VisibleClients) -> Response:
    """The books that the server was started for, or else the choice of clients."""
    return redirect(request, clients.preferred.url) if clients.preferred else choose(request, clients)


@router.get("/clients")
def choose(request: Request, clients: VisibleClients) -> Response:
    """All clients that the visitor may see."""
    return render(request, "start/clients.html", clients=clients.list(), place=clients.place)


@router.get("/clients/menu")
def menu(request: Request, clients: VisibleClients, current: str = "") -> Response:
    """The content of the client switcher."""
    return render(request, "start/menu.html", clients=clients.list(), current=current)


@router.post("/clients")
def create(request: Request, clients: VisibleClients, name: Annotated[str, Form()] = "") -> Response:
    """Make empty books."""
    return redirect(request, clients.create(name).url)


@router.post("/demo")
def open_demo(request: Request, clients: VisibleClients, jobs: CurrentJobs) -> Response:
    """Make the demo's books, unless they are there."""
    return redirect(request, f"/demo/{jobs.start('demo', clients.demo).id}")


@router.get("/demo/{job_id}")
def await_demo(request: Request, jobs: CurrentJobs, local: CurrentLocal, job_id: str) -> Response:
    """Progress, and then the demo."""
    job = jobs.get(job_id)
    if not job.finished:
        return render(request, "waiting.html", job=job, title=local.gettext("Preparing the demo"))
    return error_page(request, job.problem, 409) if job.problem else redirect(request, job.result.url)

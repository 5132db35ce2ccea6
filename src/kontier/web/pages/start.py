"""Choosing, creating, renaming and deleting clients, and opening the demo."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentJobs, VisibleClients
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.rendering import error_page, redirect, render

router = APIRouter()


@router.get("/")
def home(request: Request, clients: VisibleClients) -> Response:
    """Go to the client that the server was started on, or else show the choice of clients."""
    return redirect(request, clients.default.url) if clients.default else choose_client(request, clients)


@router.get("/clients")
def choose_client(request: Request, clients: VisibleClients) -> Response:
    """All clients that the visitor may see."""
    return render(
        request,
        "start/clients.html",
        clients=clients.list(),
        place=clients.directory_name,
        other_books=clients.other_books(),
    )


@router.get("/clients/menu")
def client_menu(request: Request, clients: VisibleClients, current: str = "") -> Response:
    """The content of the client switcher."""
    return render(request, "start/menu.html", clients=clients.list(), current=current)


@router.post("/clients")
def create_client(request: Request, clients: VisibleClients, name: Annotated[str, Form()] = "") -> Response:
    """Create a client with empty books, and go to it."""
    return redirect(request, clients.create(name).url)


@router.get(CLIENT_PATH + "/manage")
def manage_client(request: Request, clients: VisibleClients, client: str) -> Response:
    """The forms that rename and delete a client."""
    return render(request, "start/manage.html", managed=clients.managed(client))


@router.post(CLIENT_PATH + "/rename")
def rename_client(
    request: Request,
    clients: VisibleClients,
    local: CurrentLocalizer,
    client: str,
    title: Annotated[str, Form()] = "",
) -> Response:
    """Give a client a new title."""
    notice = local.gettext("The client is now called {name}.", name=clients.rename(client, title).title)
    return redirect(request, "/clients", notice)


@router.post(CLIENT_PATH + "/delete")
def delete_client(
    request: Request,
    clients: VisibleClients,
    local: CurrentLocalizer,
    client: str,
    confirmation: Annotated[str, Form()] = "",
) -> Response:
    """Delete a client whose title was typed."""
    place = clients.delete(client, confirmation)
    return redirect(
        request, "/clients", local.gettext("The client was deleted. Its last backup is {place}.", place=place)
    )


@router.post("/demo")
def open_demo(request: Request, clients: VisibleClients, jobs: CurrentJobs) -> Response:
    """Start a job that creates the demo client, unless it exists."""
    return redirect(request, f"/demo/{jobs.start('demo', clients.open_demo).id}")


@router.get("/demo/{job_id}")
def await_demo(request: Request, jobs: CurrentJobs, local: CurrentLocalizer, job_id: str) -> Response:
    """Show the job's progress, and go to the demo client once it has finished."""
    job = jobs.get(job_id)
    if not job.finished:
        return render(request, "waiting.html", job=job, title=local.gettext("Preparing the demo"))
    return error_page(request, job.problem, 409) if job.problem else redirect(request, job.result.url)

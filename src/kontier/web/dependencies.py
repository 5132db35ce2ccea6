"""FastAPI dependencies: the annotated types by which a route asks for the visitor, books, jobs or form.

A dependency that never blocks is `async`, which spares it a trip to a worker thread.
"""

from typing import Annotated

from fastapi import Depends, Path, Request
from starlette.datastructures import ImmutableMultiDict, UploadFile

from kontier import Books, Source
from kontier.web.clients import Client, ClientView
from kontier.web.jobs import JobView
from kontier.web.security.authentication import Visitor
from kontier.web.security.limits import FORM_LIMITS
from kontier.web.site import site_of

CLIENT_PATH = "/c/{client}"


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.scope["visitor"]
    return visitor


CurrentVisitor = Annotated[Visitor, Depends(_visitor)]


async def _user_name(visitor: CurrentVisitor) -> str:
    return visitor.name


async def _clients(request: Request, visitor: CurrentVisitor) -> ClientView:
    return ClientView(site_of(request).clients, visitor)


UserName = Annotated[str, Depends(_user_name)]
VisibleClients = Annotated[ClientView, Depends(_clients)]


def _client(
    request: Request, client: Annotated[str, Path(description="The client's name.")], clients: VisibleClients
) -> Client:
    current_client = request.scope["kontier.client"] = clients.get(client)
    return current_client


CurrentClient = Annotated[Client, Depends(_client)]


async def _books(client: CurrentClient) -> Books:
    return client.books


async def _jobs(request: Request, visitor: CurrentVisitor) -> JobView:
    client = request.path_params.get("client", "")
    # Someone who has lost access to a client also loses the results of their jobs on it.
    return JobView(site_of(request).jobs, visitor.name, client if visitor.may_use(client) else "")


async def _uploads(request: Request) -> list[Source]:
    form = await request.form(**FORM_LIMITS)
    files = [value for _, value in form.multi_items() if isinstance(value, UploadFile) and value.filename]
    return [await read_upload(file) for file in files]


async def _fields(request: Request) -> ImmutableMultiDict[str, str]:
    form = await request.form(**FORM_LIMITS)
    return ImmutableMultiDict([(name, value) for name, value in form.multi_items() if isinstance(value, str)])


async def read_upload(file: UploadFile) -> Source:
    """Read an uploaded file. Its name is only ever shown, never used as a path."""
    name = "".join(filter(str.isprintable, file.filename or ""))[-500:]
    content = await file.read()
    await file.close()
    return Source(name or "upload", content)


CurrentBooks = Annotated[Books, Depends(_books)]
CurrentJobs = Annotated[JobView, Depends(_jobs)]
Uploads = Annotated[list[Source], Depends(_uploads)]
FormFields = Annotated[ImmutableMultiDict[str, str], Depends(_fields)]

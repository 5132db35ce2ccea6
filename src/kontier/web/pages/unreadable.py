"""The page of the files that imports could not read."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.downloads import download
from kontier.web.pages.form_values import FormText
from kontier.web.pages.imports import upload_files
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render

router = APIRouter(prefix=CLIENT_PATH + "/unreadable")


@router.get("")
def list_files(
    request: Request,
    books: CurrentBooks,
    import_id: QueryNumber = 0,
    dismissed: bool = False,
    offset: QueryNumber = 0,
) -> Response:
    """List the files that nobody has dealt with, or the dismissed ones."""
    page = books.unreadable.list(import_id, dismissed=dismissed, offset=offset, limit=PAGE_SIZE)
    return render(request, "imports/unreadable.html", page=page, dismissed=dismissed, import_id=import_id)


@router.get("/{file_id}/download")
def download_file(books: CurrentBooks, file_id: PathId) -> Response:
    """Save a file as it arrived."""
    return download(books.unreadable.content(file_id))


@router.post("/{file_id}/retry")
def retry(
    request: Request, client: CurrentClient, jobs: CurrentJobs, user: UserName, file_id: PathId
) -> Response:
    """Import a file as if it were uploaded again, so that a table gets its preview."""
    return upload_files(request, client, jobs, [client.books.unreadable.content(file_id)], user)


@router.get("/{file_id}/dismiss")
def ask_for_reason(request: Request, books: CurrentBooks, file_id: PathId) -> Response:
    """Show the dialog that asks why a file is left out."""
    return render(request, "imports/dismiss.html", file=books.unreadable.get(file_id))


@router.post("/{file_id}/dismiss")
def dismiss(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    user: UserName,
    file_id: PathId,
    reason: FormText = "",
) -> Response:
    """Take a file off the list."""
    file = client.books.unreadable.dismiss(file_id, reason, user=user)
    return redirect(
        request, f"{client.url}/unreadable", local.gettext("{file} is dismissed.", file=file.name)
    )


@router.post("/{file_id}/restore")
def restore(request: Request, client: CurrentClient, local: CurrentLocalizer, file_id: PathId) -> Response:
    """Put a dismissed file back on the list."""
    file = client.books.unreadable.restore(file_id)
    return redirect(
        request, f"{client.url}/unreadable", local.gettext("{file} is listed again.", file=file.name)
    )

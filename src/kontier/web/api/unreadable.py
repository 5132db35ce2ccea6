"""Routes for the files that imports could not read."""

from fastapi import APIRouter, Response

from kontier.domain.imports import FileReport
from kontier.domain.stored import Page
from kontier.domain.unreadable import UnreadableFile
from kontier.web.api.values import LongText, Paging, PathId, RequestBody, WholeNumber
from kontier.web.dependencies import CurrentBooks, UserName
from kontier.web.downloads import download

router = APIRouter(prefix="/unreadable")


class DismissalBody(RequestBody):
    """Why nothing is missing without a file."""

    reason: LongText


@router.get("")
def list_unreadable_files(
    books: CurrentBooks, paging: Paging, import_id: WholeNumber = 0, dismissed: bool = False
) -> Page[UnreadableFile]:
    """The unreadable files that nobody has dealt with, or the dismissed ones, oldest first."""
    return books.unreadable.list(import_id, dismissed=dismissed, offset=paging.offset, limit=paging.limit)


@router.get("/{file_id}/file", response_class=Response)
def download_unreadable_file(books: CurrentBooks, file_id: PathId) -> Response:
    """A file as it arrived."""
    return download(books.unreadable.content(file_id))


@router.post("/{file_id}/retry")
def retry_unreadable_file(books: CurrentBooks, user: UserName, file_id: PathId) -> FileReport:
    """Import a file again. The status is 200 even if it is still unreadable: check its `outcome`."""
    return books.unreadable.retry(file_id, user=user)


@router.post("/{file_id}/dismiss")
def dismiss_unreadable_file(
    books: CurrentBooks, user: UserName, file_id: PathId, body: DismissalBody
) -> UnreadableFile:
    """Take a file off the list."""
    return books.unreadable.dismiss(file_id, body.reason, user=user)


@router.post("/{file_id}/restore")
def restore_unreadable_file(books: CurrentBooks, file_id: PathId) -> UnreadableFile:
    """Put a dismissed file back on the list."""
    return books.unreadable.restore(file_id)

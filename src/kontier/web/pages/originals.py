"""Showing an imported file: an e-invoice as a readable page with its attachments, and a scan as it is."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from kontier import Source
from kontier.domain.problems import NotFoundError
from kontier.domain.readable import ReadableInvoice
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.downloads import download, inline_media_type, show_or_download
from kontier.web.pages.parameters import PathId
from kontier.web.pages.rendering import render

router = APIRouter(prefix=CLIENT_PATH + "/files/{file_id}")


@router.get("")
def show_original(request: Request, books: CurrentBooks, file_id: PathId) -> Response:
    """Show a PDF or scan as it was imported, and any other e-invoice as a page."""
    original = books.lines.original(file_id)
    if inline_media_type(original) or not (invoices := books.lines.readable(file_id)):
        return show_or_download(original)
    return _invoice_page(request, file_id, original, invoices)


@router.get("/invoice")
def show_invoice_data(request: Request, books: CurrentBooks, file_id: PathId) -> Response:
    """Show an e-invoice's data as a page, also where they lie in a PDF."""
    if not (invoices := books.lines.readable(file_id)):
        raise NotFoundError("line.no_invoice_data")
    return _invoice_page(request, file_id, books.lines.original(file_id), invoices)


@router.get("/download")
def download_original(books: CurrentBooks, file_id: PathId) -> Response:
    """Save the file byte for byte as it came."""
    return download(books.lines.original(file_id))


@router.get("/xml")
def download_xml(books: CurrentBooks, file_id: PathId) -> Response:
    """Save an e-invoice's XML without its signature or PDF."""
    return download(books.lines.xml(file_id))


@router.get("/attachments/{number}")
def show_attachment(books: CurrentBooks, file_id: PathId, number: PathId, save: bool = False) -> Response:
    """Show an embedded PDF or image. Any other attachment is saved, and with `save` these are too."""
    return (download if save else show_or_download)(books.lines.attachment(file_id, number))


def _invoice_page(
    request: Request, file_id: int, original: Source, invoices: Sequence[ReadableInvoice]
) -> Response:
    is_pdf = bool(inline_media_type(original))
    return render(
        request, "invoice/page.html", file_id=file_id, name=original.name, is_pdf=is_pdf, invoices=invoices
    )

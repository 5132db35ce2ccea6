"""Reading a stored e-invoice again for what the books do not keep: its addresses and attachments."""

from dataclasses import replace
from pathlib import PurePosixPath

from sqlalchemy import Connection

from kontier.domain.files import Source
from kontier.domain.problems import NotFoundError
from kontier.domain.readable import ReadableInvoice
from kontier.formats.einvoices.attachments import embedded_files
from kontier.formats.einvoices.readable import readable_invoices
from kontier.formats.einvoices.syntaxes import invoice_root
from kontier.formats.einvoices.wrappers import invoice_xml
from kontier.store import deliveries


def readable(connection: Connection, file_id: int, original: Source) -> list[ReadableInvoice]:
    """The original's invoices, with the day on which it was received. A plain PDF or scan has none."""
    if not (content := invoice_xml(original)):
        return []
    stored = deliveries.invoices_by_file(connection, [file_id]).get(file_id)
    received = stored[0].details.received if stored else None
    return [
        replace(view, invoice=replace(view.invoice, details=replace(view.invoice.details, received=received)))
        for view in readable_invoices(invoice_root(content))
    ]


def bare_xml(original: Source) -> Source:
    """The original's XML without the signature or the PDF around it."""
    if not (content := invoice_xml(original)):
        raise NotFoundError("line.no_invoice_data")
    stem = PurePosixPath(original.name.replace("\\", "/")).stem
    return Source(stem if stem.lower().endswith(".xml") else f"{stem}.xml", content)


def attachment(original: Source, number: int) -> Source:
    """One of the files that the original's XML embeds."""
    files = embedded_files(invoice_root(bare_xml(original).content))
    if not 1 <= number <= len(files):
        raise NotFoundError("line.attachment_not_found", number=number)
    return files[number - 1].opened()

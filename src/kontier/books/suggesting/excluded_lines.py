"""The open lines that need no account, because their documents are excluded."""

from sqlalchemy import Connection

from kontier.books.posting.poster import Poster
from kontier.domain.invoice_details import DocumentKind
from kontier.store import advised_documents, documents


def excluded_line_ids(connection: Connection) -> frozenset[int]:
    """Those of documents that a person excluded, that were replaced, or that complement another."""
    invoice_ids = documents.excluded_ids(connection)
    if candidates := advised_documents.perhaps_superseded(connection, [DocumentKind.COMPLEMENT.value]):
        posted = Poster(connection).posted(candidates - invoice_ids)
        invoice_ids |= {document.stored.id for document in posted if document.entry.exclusion}
    return frozenset(advised_documents.open_line_ids(connection, invoice_ids))

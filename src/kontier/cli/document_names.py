"""Finds the document that a command's argument names."""

import re
from typing import Annotated

import typer

from kontier import Books
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.stored import InvoiceSource

DocumentArgument = Annotated[
    str,
    typer.Argument(
        metavar="DOCUMENT", help="Its id or its number. Write id:17 or number:17 where both are possible."
    ),
]

_ID = re.compile(r"[0-9]{1,9}")


def shown_document_id(books: Books, name: str) -> int:
    """Like `document_id`, but a merged document's id leads to the one that has it now. Not for changes."""
    return books.matches.document_id(document_id(books, name))


def document_id(books: Books, name: str) -> int:
    """The one document that a name stands for. Received documents come before those of the history."""
    if name.startswith("id:") and _ID.fullmatch(name[3:]):
        return int(name[3:])
    named = books.entries.by_number(name.removeprefix("number:").strip())
    named += books.entries.by_ids([int(name)]) if _ID.fullmatch(name) else []
    by_id = {posted.stored.id: posted.stored for posted in named}
    found = [by_id[invoice_id] for invoice_id in sorted(by_id)]
    booked_before = (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)
    found = [stored for stored in found if stored.source not in booked_before] or found
    if not found:
        raise NotFoundError("cli.unknown_document", name=name[:60])
    if len(found) > 1:
        choices = [
            f"id:{stored.id} ({stored.invoice.supplier.name}, {stored.invoice.number})" for stored in found
        ]
        raise InputError("cli.ambiguous_document", name=name[:60], choices=choices[:10])
    return found[0].id

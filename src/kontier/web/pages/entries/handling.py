"""Steps on a whole document. Each leads back to the page that it was taken on."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Depends, Form, Request, Response

from kontier.books.posting.entries import Entries
from kontier.domain.coding import Part
from kontier.domain.documents import PostedDocument
from kontier.domain.files import DecimalMark
from kontier.domain.problems import InputError
from kontier.web.clients import Client
from kontier.web.dependencies import CLIENT_PATH, CurrentClient, FormFields, UserName
from kontier.web.pages.form_values import FormText
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import redirect, render
from kontier.web.pages.treatment_options import read_treatment

router = APIRouter(prefix=CLIENT_PATH + "/entries/{invoice_id}")


@dataclass(frozen=True)
class DocumentRequest:
    """Who acts on which document. `back` is the query of the review page, if the step is taken there."""

    request: Request
    client: Client
    local: PageLocalizer
    user: str
    id: int
    back: str

    @property
    def entries(self) -> Entries:
        return self.client.books.entries

    def read_rate(self, text: str, document: PostedDocument) -> Decimal | None:
        """A typed exchange rate in its one plausible reading, or None for a blank."""
        if not text.strip():
            return None
        mark = DecimalMark.COMMA if self.local.decimal_mark == "," else DecimalMark.POINT
        return self.client.books.exports.read_exchange_rate(text, document.stored.invoice.currency, mark)

    def done(self, document: PostedDocument) -> Response:
        """Go back, with a notice of where the document now stands."""
        invoice = document.stored.invoice
        notice = self.local.gettext(
            "Saved. Invoice {number} is {state}.",
            number=invoice.number or invoice.supplier.name,
            state=document.state,
        )
        path = f"review?{self._back_to(document)}" if self.back else f"entries/{document.stored.id}"
        return redirect(self.request, f"{self.client.url}/{path}", notice)

    def _back_to(self, document: PostedDocument) -> str:
        """The review's query, with the document's first open line in place of one that a merge took away."""
        lines = sorted(document.stored.lines, key=lambda stored: bool(stored.line.account))
        line_ids = [str(stored.line.id) for stored in lines]
        return urlencode(
            [
                (name, line_ids[0] if name == "line" and value not in line_ids else value)
                for name, value in parse_qsl(self.back)
            ]
        )


async def _read_request(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    user: UserName,
    invoice_id: PathId,
    back: str = "",
) -> DocumentRequest:
    query = back if back.isascii() and back.isprintable() else ""
    return DocumentRequest(request, client, local, user, invoice_id, query)


Asked = Annotated[DocumentRequest, Depends(_read_request)]


@router.post("/settle")
def settle(asked: Asked, code: FormText, answer: FormText, subject: FormText = "") -> Response:
    """Answer a flag, if it is still about what the person saw."""
    return asked.done(asked.entries.settle(asked.id, code, answer, subject=subject, user=asked.user))


@router.post("/unsettle")
def unsettle(asked: Asked) -> Response:
    """Take back the answers to the document's flags."""
    return asked.done(asked.entries.unsettle(asked.id, user=asked.user))


@router.post("/treatment")
def choose_treatment(asked: Asked, line: QueryNumber, revision: QueryNumber, fields: FormFields) -> Response:
    """Give a booked line a treatment that its flag offers, or the case number that it asks for."""
    books, changes = asked.client.books, Part(treatment=read_treatment(fields, asked.local))
    once = books.lines.get(line).once
    books.review.decide(line, changes=changes, once=once, revision=revision, user=asked.user)
    return asked.done(asked.entries.get(asked.id))


@router.post("/exclude")
def exclude(asked: Asked, reason: FormText = "") -> Response:
    """Keep the document out of the ledger."""
    return asked.done(asked.entries.exclude(asked.id, reason, user=asked.user))


@router.post("/include")
def include(asked: Asked) -> Response:
    """Take the exclusion back."""
    return asked.done(asked.entries.include(asked.id, user=asked.user))


@router.post("/handling")
def save_handling(asked: Asked, fields: FormFields) -> Response:
    """Save the paying account, the question and the note, as far as they differ from what the form showed."""
    entries = asked.entries
    # The account comes first, since only it is likely to be refused.
    steps = {"paid_from": entries.set_paid_from, "question": entries.set_question, "note": entries.set_note}
    for name, save in steps.items():
        if (text := fields.get(name, "")) != fields.get(f"shown_{name}", ""):
            save(asked.id, text, user=asked.user)
    return asked.done(entries.get(asked.id))


@router.post("/answered")
def remove_question(asked: Asked) -> Response:
    """Take the question for the client away, which releases the document."""
    return asked.done(asked.entries.set_question(asked.id, "", user=asked.user))


@router.post("/deposits")
def set_deposits(asked: Asked, deposit: Annotated[tuple[int, ...], Form()] = ()) -> Response:
    """Name the deposit invoices that the document settles."""
    if not deposit:
        raise InputError("form.no_deposit_chosen")
    return asked.done(asked.entries.set_deposits(asked.id, deposit, user=asked.user))


@router.post("/rate")
def set_exchange_rate(asked: Asked, rate: FormText = "") -> Response:
    """Set the document's exchange rate, or with a blank take a typed one back."""
    value = asked.read_rate(rate, asked.entries.get(asked.id))
    return asked.done(asked.entries.set_exchange_rate(asked.id, value, user=asked.user))


@router.post("/rate/preview")
def preview_exchange_rate(asked: Asked, target: str, rate: FormText = "") -> Response:
    """Show the document's total at the rate being typed, in the element with the id `target`."""
    document, value, problem = asked.entries.get(asked.id), None, None
    try:
        value = asked.read_rate(rate, document)
    except InputError as error:
        problem = error.problem
    return render(
        asked.request, "entries/converted.html", document=document, rate=value, problem=problem, id=target
    )

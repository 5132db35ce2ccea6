"""A document: one received invoice, with what people have said about it and where it stands."""

from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.coding import Coding
from kontier.domain.entries import DocumentState, Entry, TaxedAmount
from kontier.domain.flags import Flag, FlagAnswer, Settlement
from kontier.domain.invoices import Invoice
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.domain.tax import Precedent


@dataclass(frozen=True, slots=True)
class Handling:
    """What people have said about a whole document.

    Attributes:
        exclusion: Why it is not to be booked.
        note: A remark for colleagues.
        question: A question for the client, which holds the document until it is taken away.
        exchange_rate: Units of its currency for one of the ledger's.
        paid_from: The cash or card account that paid it. "" owes it to the supplier, and None leaves it open.
        deposits: The ids of the deposit invoices that it settles, where a person named them.
        settlements: The answers to its flags.
    """

    exclusion: str = ""
    note: str = ""
    question: str = ""
    exchange_rate: Decimal | None = None
    paid_from: str | None = None
    deposits: tuple[int, ...] = ()
    settlements: tuple[Settlement, ...] = ()

    def answer(self, code: str, subject: str = "") -> FlagAnswer | None:
        """The answer that settled a flag, if there is one."""
        answers = (
            given.answer for given in self.settlements if (given.code, given.subject) == (code, subject)
        )
        return next(answers, None)


UNHANDLED = Handling()


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """Everything about one invoice that posting it depends on.

    Attributes:
        id: The stored invoice's id.
        invoice: What it prints, with its supplier as the books know it.
        line_ids: The ids of its lines.
        codings: Each line's coding, which is empty while the line is open.
        source: How it came into the books.
        handling: What people have said about it.
        sent: `exported` or `in ledger` once it has left, and otherwise None.
        exported_entry: The entry as it was exported.
        exported_alone: Whether a batch of format 0001 has it, which kept no entry and took nothing back.
        ledger_items: Its rows in the journal, where that has tax keys and another document may need them.
        precedents: How earlier purchases were taxed, the most telling first.
        known_ibans: The supplier's accounts that are beyond doubt.
        confirmed: Answers on other documents that hold for this one too.
        file_id: The file that its facts come from.
        doubts: The flags for other documents that it may repeat.
        supplier_id: Its supplier. A VAT complement is posted with the invoices of any that may be its own.
        ledger_vat: The VAT that the journal shows as owed for it, where a complement may need that.
    """

    id: int
    invoice: Invoice
    line_ids: tuple[int, ...]
    codings: tuple[Coding, ...]
    source: InvoiceSource = InvoiceSource.DOCUMENT
    handling: Handling = UNHANDLED
    sent: DocumentState | None = None
    exported_entry: Entry | None = None
    precedents: tuple[Precedent, ...] = ()
    known_ibans: frozenset[str] = frozenset()
    confirmed: frozenset[Settlement] = frozenset()
    exported_alone: bool = False
    ledger_items: tuple[TaxedAmount, ...] = ()
    file_id: int = 0
    doubts: tuple[Flag, ...] = ()
    supplier_id: int = 0
    ledger_vat: tuple[TaxedAmount, ...] = ()

    @property
    def is_excluded(self) -> bool:
        """Whether a person has excluded it, and the ledger has not booked it all the same."""
        return bool(self.handling.exclusion) and not self.sent

    def has_settled(self, flag: Flag) -> bool:
        """Whether an answer on this document, or a lasting one on another, settles a flag."""
        answered = self.handling.answer(flag.code, flag.subject) in flag.answers
        return answered or (bool(flag.answers) and Settlement(flag.code, flag.subject) in self.confirmed)


@dataclass(frozen=True, slots=True)
class PostedDocument:
    """A stored invoice with its state, its entry, and what people have said about it."""

    stored: StoredInvoice
    state: DocumentState
    entry: Entry
    handling: Handling = UNHANDLED

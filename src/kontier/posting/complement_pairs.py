"""Finding the supplier's invoices that a VAT complement (TD16 to TD19) belongs to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.documents import Document
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents
from kontier.domain.stored import InvoiceSource
from kontier.posting.currencies import is_plausible
from kontier.posting.references import References, in_order

_POSSIBLE_DAYS = range(-7, 91)  # from an invoice to its complement
_CERTAIN_DAYS = range(28)  # any later, and it may be that of next month's invoice
_SDI_ID_DIGITS = 7  # a reference may give the number under which the exchange system delivered the invoice


class Pair(NamedTuple):
    """A complement with its invoices. One that is not `proved` is only suspected, and a person is asked."""

    complement: Document
    invoices: tuple[Document, ...]
    proved: bool = True

    @property
    def subject(self) -> str:
        """What an answer about this pair refers to."""
        return " ".join(document.invoice.number for document in (self.complement, *self.invoices))

    @property
    def answer(self) -> FlagAnswer | None:
        """Whether a person has said, on either document, that they belong together."""
        documents = (self.complement, *self.invoices)
        answers = (document.handling.answer("possible_complement", self.subject) for document in documents)
        return next(filter(None, answers), None)


class _Candidates:
    """An index by amount and by currency over the received invoices without VAT, which are given in order."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._by_net: dict[Decimal, list[Document]] = defaultdict(list)
        self._by_currency: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            is_received = document.source not in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)
            if is_received and not _is_complement(document) and (net := untaxed_net(document.invoice)):
                self._by_net[net].append(document)
                self._by_currency[document.invoice.currency].append(document)

    def near(self, complement: Document) -> Iterator[Document]:
        """The invoices of about a complement's date, with its amount or one that may convert to it."""
        declared, day = complement.invoice, _day(complement)
        own = ("", declared.currency)
        for other in _within_reach(self._by_net.get(cents(declared.net), []), day):
            if other.invoice.currency in own:
                yield other
        for currency, documents in self._by_currency.items():
            for other in _within_reach(documents, day) if declared.net and currency not in own else ():
                if is_plausible(untaxed_net(other.invoice) / declared.net, currency, declared.currency):
                    yield other


def pairs_by_document(references: References) -> dict[int, Pair]:
    """Each paired document's pair: by a complement's references, or else by its amount and date."""
    standing = [document for document in references.documents if not document.is_excluded]
    complements = [document for document in standing if _is_complement(document)]
    pairs: dict[int, Pair] = {}
    for complement in complements:
        if named := _named_invoices(references, complement):
            _enter(pairs, Pair(complement, named))
    candidates = _Candidates(standing if complements else ())
    for complement in complements:
        if complement.id not in pairs:
            unpaired = [other for other in candidates.near(complement) if other.id not in pairs]
            if pair := next(_likely_pairs(complement, unpaired), None):
                _enter(pairs, pair)
    return pairs


def untaxed_net(invoice: Invoice) -> Decimal:
    """What a complement declares of an invoice: its reverse-charged lines, or else all without VAT."""
    untaxed = [line for line in invoice.lines if not line.vat_rate]
    charged = [line for line in untaxed if line.details.vat_category.startswith(("N6", "AE", "K"))] or untaxed
    return cents(sum((line.amount or Decimal(0) for line in charged), Decimal(0)))


def _is_complement(document: Document) -> bool:
    return document.invoice.details.kind is DocumentKind.COMPLEMENT


def _enter(pairs: dict[int, Pair], pair: Pair) -> None:
    """An invoice keeps the last complement of its own sign."""
    pairs[pair.complement.id] = pair
    for invoice in pair.invoices:
        if invoice.invoice.net * pair.complement.invoice.net >= 0:
            pairs[invoice.id] = pair


def _named_invoices(references: References, complement: Document) -> tuple[Document, ...]:
    """A credit note's complement may name the invoice that was credited."""
    named = [other for other in references.named_by(complement) if not other.is_excluded]
    net = cents(complement.invoice.net)
    notes = [note for other in named for note in references.naming(other) if not _is_complement(note)]
    return tuple([note for note in notes if net < 0 and untaxed_net(note.invoice) == net][-1:] or named)


def _likely_pairs(complement: Document, unpaired: list[Document]) -> Iterator[Pair]:
    """A complement's pairs with each of these invoices, the likeliest first."""

    def days(other: Document) -> int:
        return _day(complement) - _day(other)

    declared = complement.invoice
    for other in sorted(unpaired, key=lambda other: (days(other) < 0, abs(days(other)))):
        names_another = any(
            not (reference.number.isdecimal() and len(reference.number) >= _SDI_ID_DIGITS)
            for reference in declared.details.references
        )
        is_exact = other.invoice.currency in ("", declared.currency) and days(other) in _CERTAIN_DAYS
        pair = Pair(complement, (other,))
        if pair.answer is not FlagAnswer.SEPARATE:
            yield pair._replace(proved=pair.answer is FlagAnswer.SAME or (is_exact and not names_another))


def _day(document: Document) -> int:
    return in_order(document)[0].toordinal()


def _within_reach(documents: list[Document], complement_day: int) -> list[Document]:
    first = bisect_left(documents, complement_day - _POSSIBLE_DAYS[-1], key=_day)
    return documents[first : bisect_right(documents, complement_day - _POSSIBLE_DAYS[0], key=_day)]

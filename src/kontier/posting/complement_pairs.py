"""Finding the supplier's invoices that a VAT complement (TD16 to TD19) belongs to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.documents import Document
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents
from kontier.domain.names import comparable_words, distinctive_words
from kontier.domain.stored import InvoiceSource
from kontier.posting.currencies import is_plausible
from kontier.posting.references import References, in_order

NAMED_DAYS = range(-31, 366)  # from an invoice of another supplier to a complement with its number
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
                if _may_have_net(other.invoice, declared):
                    yield other


def pairs_by_document(references: References) -> dict[int, Pair]:
    """Each paired document's pair: by a complement's references, or else by its amount and date."""
    standing = [document for document in references.documents if not document.is_excluded]
    complements = [document for document in standing if _is_complement(document)]
    pairs: dict[int, Pair] = {}
    for complement in complements:
        if named := _named_invoices(references, complement):
            _enter(pairs, Pair(complement, named))
    for complement in complements:
        if complement.id not in pairs and (pair := _named_under_another_name(references, complement, pairs)):
            _enter(pairs, pair)
    candidates = _Candidates(standing if complements else ())
    for complement in complements:
        if complement.id not in pairs:
            unpaired = [
                other
                for other in candidates.near(complement)
                if other.id not in pairs and _is_alike(other, complement)
            ]
            if pair := next(_likely_pairs(complement, unpaired), None):
                _enter(pairs, pair)
    return pairs


def may_be_namesakes(name: str, other: str) -> bool:
    """Whether two names may be one firm's, such as its brand and its full name."""
    fewer, more = sorted(map(distinctive_words, (name, other)), key=len)
    return bool(fewer) and (fewer <= more or comparable_words(name)[0] == comparable_words(other)[0])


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


def _named_under_another_name(
    references: References, complement: Document, pairs: Container[int]
) -> Pair | None:
    """The invoices that a complement names, where they were typed with a like name or have its amount."""
    declared = complement.invoice
    named = tuple(
        other
        for number in dict.fromkeys(reference.number for reference in declared.details.references)
        for other in references.numbered(number)
        if other.id not in pairs and not (other.is_excluded or _is_complement(other))
        if _day(complement) - _day(other) in NAMED_DAYS
        if _is_alike(other, complement) or _may_have_net(other.invoice, declared)
    )
    pair = Pair(complement, named)
    if not named or pair.answer is FlagAnswer.SEPARATE:
        return None
    is_exact = sum(untaxed_net(other.invoice) for other in named) == cents(declared.net)
    is_proved = is_exact and all(_is_alike(other, complement) for other in named)
    return pair._replace(proved=is_proved or pair.answer is FlagAnswer.SAME)


def _is_alike(other: Document, complement: Document) -> bool:
    return other.supplier_id == complement.supplier_id or may_be_namesakes(
        other.invoice.supplier.name, complement.invoice.supplier.name
    )


def _may_have_net(invoice: Invoice, declared: Invoice) -> bool:
    """Whether an invoice has a complement's amount, or one that may convert to it."""
    net = untaxed_net(invoice)
    if invoice.currency in ("", declared.currency) or not declared.net:
        return net == cents(declared.net)
    return is_plausible(net / declared.net, invoice.currency, declared.currency)


def _likely_pairs(complement: Document, unpaired: list[Document]) -> Iterator[Pair]:
    """A complement's pairs with each of these invoices, the likeliest first."""

    def days(other: Document) -> int:
        return _day(complement) - _day(other)

    def is_own(other: Document) -> bool:
        return other.supplier_id == complement.supplier_id

    declared = complement.invoice
    for other in sorted(unpaired, key=lambda other: (not is_own(other), days(other) < 0, abs(days(other)))):
        names_another = any(
            not (reference.number.isdecimal() and len(reference.number) >= _SDI_ID_DIGITS)
            for reference in declared.details.references
        )
        is_exact = (
            is_own(other)
            and other.invoice.currency in ("", declared.currency)
            and days(other) in _CERTAIN_DAYS
        )
        pair = Pair(complement, (other,))
        if pair.answer is not FlagAnswer.SEPARATE:
            yield pair._replace(proved=pair.answer is FlagAnswer.SAME or (is_exact and not names_another))


def _day(document: Document) -> int:
    return in_order(document)[0].toordinal()


def _within_reach(documents: list[Document], complement_day: int) -> list[Document]:
    first = bisect_left(documents, complement_day - _POSSIBLE_DAYS[-1], key=_day)
    return documents[first : bisect_right(documents, complement_day - _POSSIBLE_DAYS[0], key=_day)]

"""Posting documents with their suggested codings on trial, for the flags and tax keys that those would give."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.books.posting.poster import Poster
from kontier.domain.coding import Coding, Part
from kontier.domain.documents import Document
from kontier.domain.flags import Flag
from kontier.domain.invoices import InvoiceLine
from kontier.domain.lines import Line
from kontier.domain.stored import StoredInvoice
from kontier.domain.suggestions import Advice, FlaggedDocument, Suggestion
from kontier.posting.items import CodedPart, coded_parts
from kontier.posting.treatments import TreatmentChooser


@dataclass(frozen=True, slots=True)
class AdvisedLine:
    """A line with its advice, and its `place` among the lines of its invoice."""

    line: Line
    stored: StoredInvoice
    place: int
    advice: Advice

    @property
    def printed(self) -> InvoiceLine:
        """The line as its invoice has it."""
        return self.stored.invoice.lines[self.place]

    @property
    def trial_id(self) -> int:
        """The id under which a coding is tried for it."""
        return self.stored.lines[self.place].line.id


def with_flags(poster: Poster, advised: Sequence[AdvisedLine]) -> list[AdvisedLine]:
    """The lines, of which none is sure if the first suggestions leave its document flagged or excluded."""
    asked = {line.stored.id: line.stored for line in advised if line.advice.sure}
    if not asked:
        return list(advised)
    trials = {line.trial_id: _coding(first) for line in advised for first in line.advice.suggestions[:1]}
    documents, groups = poster.documents(list(asked.values()), trials)
    doubts = {}
    for stored in asked.values():
        entry = groups[stored.supplier_id].entry(documents[stored.id])
        flags = [flag for flag in entry.flags if not _is_about_own_copy(flag, stored, documents)]
        if flags or entry.exclusion:
            doubts[stored.id] = FlaggedDocument(tuple(dict.fromkeys(flag.code for flag in flags)))
    return [
        replace(line, advice=line.advice.doubted(doubts[line.stored.id]))
        if line.advice.sure and line.stored.id in doubts
        else line
        for line in advised
    ]


def with_tax_keys(poster: Poster, advised: Sequence[AdvisedLine]) -> list[AdvisedLine]:
    """The lines with the key on each suggestion that the ledger would get for its largest part."""
    by_invoice = defaultdict(list)
    for line in advised:
        by_invoice[line.stored.id].append(line)
    # Trying all accounts at once gives each document the precedents for every suggestion.
    trials = {line.trial_id: sum(map(_coding, line.advice.suggestions), ()) for line in advised}
    documents, _ = poster.documents([lines[0].stored for lines in by_invoice.values()], trials)
    keys = {}
    for invoice_id, lines in by_invoice.items():
        keys |= _tax_keys(poster, documents[invoice_id], lines)
    return [_with_keys(line, keys) for line in advised]


def _tax_keys(poster: Poster, document: Document, lines: Sequence[AdvisedLine]) -> dict[tuple[int, str], str]:
    """By line id and account. There is none where nothing tells the VAT."""
    chooser, keys = TreatmentChooser(document, poster.client, poster.chart), {}
    for rank in range(max(len(line.advice.suggestions) for line in lines)):
        tried = {
            line.trial_id: (_main_part(suggestion),)
            for line in lines
            for suggestion in line.advice.suggestions[rank : rank + 1]
        }
        codings = tuple(tried.get(line_id, ()) for line_id in document.line_ids)
        for coded in coded_parts(replace(document, codings=codings), chooser):
            if coded.part.account and (key := _tax_key(poster, document, coded)) is not None:
                keys[coded.line_id, coded.part.account] = key
    return keys


def _tax_key(poster: Poster, document: Document, coded: CodedPart) -> str | None:
    treatment = coded.choice.treatment
    if coded.choice.tax_key or not treatment:
        return coded.choice.tax_key or None
    whole = replace(treatment, deductible=Decimal(bool(treatment.deductible)))
    return poster.chart.key_for(whole, coded.part.account, document.invoice.date) or ""


def _with_keys(line: AdvisedLine, keys: Mapping[tuple[int, str], str]) -> AdvisedLine:
    suggestions = (
        replace(suggestion, tax_key=keys.get((line.trial_id, suggestion.account), suggestion.tax_key))
        for suggestion in line.advice.suggestions
    )
    return replace(line, advice=replace(line.advice, suggestions=tuple(suggestions)))


def _coding(suggestion: Suggestion) -> Coding:
    return suggestion.coding or (Part(suggestion.account, cost_centre=suggestion.cost_centre),)


def _main_part(suggestion: Suggestion) -> Part:
    main = next(part for part in _coding(suggestion) if part.account == suggestion.account)
    return replace(main, percent=None)


def _is_about_own_copy(flag: Flag, stored: StoredInvoice, documents: Mapping[int, Document]) -> bool:
    """A file that has been imported before is no correction of itself."""
    other, invoice = documents.get(flag.other_id), stored.invoice
    return (
        stored.id < 0
        and other is not None
        and (other.invoice.number, other.invoice.net) == (invoice.number, invoice.net)
    )

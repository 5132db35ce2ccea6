"""Posting documents with their suggested codings on trial, for their flags and tax keys."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.books.posting.poster import Poster
from kontier.books.posting.precedents import Precedents
from kontier.books.suggesting.original_codings import as_document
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
    doubts = {}
    for posted in poster.posted_invoices(list(asked.values()), trials):
        flags = [flag for flag in posted.entry.flags if not _is_about_own_copy(flag, posted.stored, poster)]
        if flags or posted.entry.exclusion:
            doubts[posted.stored.id] = FlaggedDocument(tuple(dict.fromkeys(flag.code for flag in flags)))
    return [
        replace(line, advice=line.advice.doubted(doubts[line.stored.id]))
        if line.advice.sure and line.stored.id in doubts
        else line
        for line in advised
    ]


def with_tax_keys(
    poster: Poster, precedents: Precedents, advised: Sequence[AdvisedLine]
) -> list[AdvisedLine]:
    """The lines with the key on each suggestion that the ledger would get for its largest part."""
    by_invoice = defaultdict(list)
    for line in advised:
        by_invoice[line.stored.id].append(line)
    keys: dict[tuple[int, str], str] = {}
    for lines in by_invoice.values():
        stored = lines[0].stored
        accounts = {suggestion.account for line in lines for suggestion in line.advice.suggestions}
        document = replace(as_document(stored), precedents=precedents.of(stored.supplier_id, accounts))
        keys |= _tax_keys(poster, document, lines)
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


def _is_about_own_copy(flag: Flag, stored: StoredInvoice, poster: Poster) -> bool:
    """A file that has been imported before is no correction of itself."""
    others = poster.posted([flag.other_id]) if stored.id < 0 < flag.other_id else []
    return any(
        (other.stored.invoice.number, other.stored.net) == (stored.invoice.number, stored.net)
        for other in others
    )

"""Fitting the predictor's advice to the lines' documents, and to how they would be posted."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.posting.poster import Poster
from kontier.books.posting.precedents import Precedents
from kontier.books.suggesting.closed_accounts import with_closed_accounts
from kontier.books.suggesting.ledger_amounts import LedgerAmounts, is_foreign
from kontier.books.suggesting.original_codings import original_coding, original_of
from kontier.books.suggesting.purchase_accounts import PurchaseAccounts
from kontier.books.suggesting.special_purchases import SpecialPurchases, settles_deposits, with_first
from kontier.books.suggesting.trial_postings import AdvisedLine, with_flags, with_tax_keys
from kontier.books.suggesting.unstored_lines import as_stored, invoice_of
from kontier.domain.charts import AccountKind
from kontier.domain.documents import Document
from kontier.domain.invoice_details import NO_DETAILS, DocumentKind
from kontier.domain.invoices import Invoice, Party
from kontier.domain.lines import Line
from kontier.domain.stored import StoredInvoice
from kontier.domain.suggestions import Advice, OriginalEvidence
from kontier.predict.predictor import Predictor, with_coding
from kontier.predict.split_advice import fits, with_spare_accounts
from kontier.store import advised_documents, invoices


class DocumentAdviser:
    """Advises within one transaction. A plain table's line, for which posting changes nothing, is not posted.

    `unstored` are the invoices behind lines with negative invoice ids, and `find_supplier` gives their
    suppliers' ids.
    """

    def __init__(
        self,
        connection: Connection,
        poster: Poster,
        accounts: PurchaseAccounts,
        unstored: Mapping[int, Invoice],
        find_supplier: Callable[[Party], tuple[int, Party]],
    ) -> None:
        self._connection, self._poster = connection, poster
        self._unstored, self._find_supplier = unstored, find_supplier
        self._special = SpecialPurchases(poster.client, poster.chart, accounts)
        self._assets = set(accounts.of_kind(AccountKind.ASSET, AccountKind.LOW_VALUE_ASSET))
        self._has_advances = bool(accounts.of_kind(AccountKind.ADVANCE))

    def advise(self, predictor: Predictor, lines: Sequence[Line], top: int) -> list[Advice]:
        """The advice for some whole invoices' lines, each of which has an invoice id."""
        documents = self._load(lines, self._invoices_with_facts(lines))
        foreign = {
            line.invoice_id for line in lines if is_foreign(line, self._poster.client)
        } & documents.keys()
        posted = self._poster.posted_invoices([documents[key] for key in foreign]) if foreign else []
        amount_of = LedgerAmounts(self._poster.client, posted)
        advice = with_spare_accounts(
            lines,
            top,
            lambda some, count: predictor.advise(some, count, amount_of),
            lambda line, given: self._needs_spares(line, given, documents.get(line.invoice_id)),
        )
        advice = with_closed_accounts(self._connection, predictor.knowledge, lines, advice, amount_of)
        coded = {
            line.invoice_id
            for line, given in zip(lines, advice, strict=True)
            if self._is_special(line, given)
        }
        documents |= self._load(lines, coded - documents.keys())
        advised = _advised_lines(lines, advice, documents)
        if advised:
            fitted = self._fitted(list(advised.values()), amount_of, top)
            for row, advised_line in zip(advised, fitted, strict=True):
                advice[row] = advised_line.advice
        return [_completed(given, line, top) for given, line in zip(advice, lines, strict=True)]

    def _invoices_with_facts(self, lines: Sequence[Line]) -> set[int]:
        client, ids = self._poster.client, {line.invoice_id for line in lines}
        if self._poster.chart.has_tax_keys or client.deductible is None:
            return ids
        printed = (key for key in ids & self._unstored.keys() if _has_own_facts(self._unstored[key]))
        taxed = (
            line.invoice_id
            for line in lines
            if line.vat_rate is not None or line.tax_key or line.amount is None or is_foreign(line, client)
        )
        stored = advised_documents.with_own_facts(self._connection, [key for key in ids if key > 0])
        return {*printed, *taxed, *stored}

    def _load(self, lines: Sequence[Line], ids: set[int]) -> dict[int, StoredInvoice]:
        by_invoice = defaultdict(list)
        for line in lines:
            if line.invoice_id < 0 and line.invoice_id in ids:
                by_invoice[line.invoice_id].append(line)
        loaded = invoices.by_ids(self._connection, [key for key in ids if key > 0])
        for key, own_lines in by_invoice.items():
            invoice = self._unstored.get(key) or invoice_of(own_lines)
            loaded.append(as_stored(invoice, key, *self._find_supplier(invoice.supplier)))
        return {stored.id: stored for stored in loaded}

    def _involves_assets(self, line: Line, advice: Advice) -> bool:
        return any(suggestion.account in self._assets for suggestion in advice.suggestions) and bool(
            self._poster.chart.limits(line.date).low_value
        )

    def _is_special(self, line: Line, advice: Advice) -> bool:
        return self._involves_assets(line, advice) or bool(advice.sure and advice.suggestions[0].coding)

    def _needs_spares(self, line: Line, advice: Advice, stored: StoredInvoice | None) -> bool:
        has_deposits = stored is not None and (
            settles_deposits(stored.invoice) or stored.invoice.details.kind is DocumentKind.DEPOSIT
        )
        return (has_deposits and self._has_advances) or self._involves_assets(line, advice)

    def _fitted(self, advised: list[AdvisedLine], amount_of: LedgerAmounts, top: int) -> list[AdvisedLine]:
        documents = {line.stored.id: line.stored for line in advised}
        originals = {key: original_of(self._connection, stored) for key, stored in documents.items()}
        prices, fitted = self._unit_prices(advised, amount_of), []
        for advised_line in advised:
            invoice = advised_line.stored.invoice
            converted = replace(advised_line.printed, amount=amount_of(advised_line.line))
            advice = self._special.with_deposits(advised_line.advice, invoice)
            advice = self._special.with_customs(self._special.without_lost_vat(advice, converted), converted)
            if (price := prices.get((advised_line.stored.id, advised_line.place))) is not None:
                advice = self._special.with_asset_limit(advice, invoice, price)
            if original := originals.get(advised_line.stored.id):
                advice = self._like_original(advice, advised_line, original)
            advice = self._special.with_accruals(advice, invoice, converted)
            fitted.append(replace(advised_line, advice=_completed(advice, advised_line.line, top)))
        fitted = with_flags(self._poster, fitted)
        if not self._poster.chart.has_tax_keys:
            return fitted
        precedents = Precedents(self._connection, self._poster.client, self._poster.chart)
        return with_tax_keys(self._poster, precedents, fitted)

    def _unit_prices(
        self, advised: Sequence[AdvisedLine], amount_of: LedgerAmounts
    ) -> dict[tuple[int, int], Decimal]:
        """By invoice id and place, the prices of the lines that may be assets, with their incidentals."""
        prices = {}
        by_invoice: dict[int, dict[int, AdvisedLine]] = defaultdict(dict)
        for line in advised:
            by_invoice[line.stored.id][line.place] = line
        for key, lines in by_invoice.items():
            doubtful = [line for line in lines.values() if self._involves_assets(line.line, line.advice)]
            if not doubtful:
                continue
            stored = doubtful[0].stored
            converted = [
                replace(printed, amount=amount_of(replace(doubtful[0].line, amount=printed.amount)))
                for printed in stored.invoice.lines
            ]
            places = [place for place in range(len(converted)) if self._is_asset(stored, place, lines)]
            unit_prices = self._special.unit_prices([converted[place] for place in places])
            together = dict(zip(places, unit_prices, strict=True))
            for line in doubtful:
                (alone,) = self._special.unit_prices([converted[line.place]])
                prices[key, line.place] = together.get(line.place, alone)
        return prices

    def _is_asset(self, stored: StoredInvoice, place: int, advised: Mapping[int, AdvisedLine]) -> bool:
        """Whether a line is booked as an asset, or else suggested as one first."""
        suggestions = advised[place].advice.suggestions if place in advised else ()
        account = stored.lines[place].line.account or next((first.account for first in suggestions), "")
        return account in self._assets

    def _like_original(self, advice: Advice, advised: AdvisedLine, original: Document) -> Advice:
        ranked = [suggestion.account for suggestion in advice.suggestions]
        coding = self._special.on_open_accounts(original_coding(advised.printed, original, ranked))
        if not coding or not fits(coding, advised.line):
            return advice
        reason = OriginalEvidence(original.invoice.number)
        advice = with_first(
            advice, with_coding(self._special.suggestion(advice, coding[0].account, reason), coding)
        )
        minor = {part.account for part in coding} - {coding[0].account}
        kept = tuple(suggestion for suggestion in advice.suggestions if suggestion.account not in minor)
        return replace(
            advice, suggestions=kept, sure=advice.sure and not any(part.accrual for part in coding)
        )


def _has_own_facts(invoice: Invoice) -> bool:
    return invoice.details is not NO_DETAILS or invoice.gross is not None or invoice.recipient is not None


def _advised_lines(
    lines: Sequence[Line], advice: Sequence[Advice], documents: Mapping[int, StoredInvoice]
) -> dict[int, AdvisedLine]:
    """By row, the lines whose documents are at hand."""
    places = {
        (stored.id, stored_line.line.position): place
        for stored in documents.values()
        for place, stored_line in enumerate(stored.lines)
    }
    return {
        row: AdvisedLine(
            line, documents[line.invoice_id], places[line.invoice_id, line.position], advice[row]
        )
        for row, line in enumerate(lines)
        if (line.invoice_id, line.position) in places
    }


def _completed(advice: Advice, line: Line, top: int) -> Advice:
    """The advice without its spare accounts, and with a cost centre on every part that has none."""
    if len(advice.suggestions) <= top and not any(suggestion.coding for suggestion in advice.suggestions):
        return advice
    suggestions = []
    for suggestion in advice.suggestions[:top]:
        centre = line.cost_centre or suggestion.cost_centre or None
        parts = (
            replace(part, cost_centre=centre) if part.cost_centre is None else part
            for part in suggestion.coding
        )
        suggestions.append(replace(suggestion, coding=tuple(parts)))
    return replace(advice, suggestions=tuple(suggestions))

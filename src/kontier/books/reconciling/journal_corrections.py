"""What an invoice's journal entries change: the lines that were decided here, or the amount."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal

import numpy as np
from sqlalchemy import Connection

from kontier.books.reconciling.divided_lines import divided_codings
from kontier.books.reconciling.line_parts import coded_booking
from kontier.books.reconciling.own_entries import changed_total
from kontier.books.reconciling.pairings import LinkedInvoice, load_linked_invoices, tax_key_and_cost_centre
from kontier.domain.coding import Coding, Part
from kontier.domain.journal import LedgerDifference, Posting, PostingRole
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.names import comparable_words
from kontier.domain.reconciliation import InvoiceResult, Pairing
from kontier.domain.stored import StoredLine
from kontier.reconcile import comparable_amounts, mismatch_causes
from kontier.reconcile.matching import match
from kontier.store.comparisons import Comparison, Correction

_ODDS_OF_CURRENT_ACCOUNT = 100.0
_ODDS_OF_SAME_TEXT = 50.0


def compare(connection: Connection, invoice_ids: Iterable[int]) -> Iterator[tuple[int, Comparison]]:
    """For each invoice, the corrections of the lines that the journal contradicts, and a changed amount."""
    for invoice_id, linked in load_linked_invoices(connection, invoice_ids).items():
        is_decided = any(line.account for line in linked.pairing.lines)
        pairs = (_correction(*pair) for pair in (_corrections(linked) if is_decided else ()))
        corrections = tuple(pair for pair in pairs if pair.before != pair.after)
        yield invoice_id, Comparison("", corrections, _difference(linked) or _other_creditor(linked))


def _other_creditor(linked: LinkedInvoice) -> LedgerDifference | None:
    """An export must come back on its creditor, unless the ledger names none."""
    stored, exported = linked.invoice, linked.exported
    own = stored.invoice.supplier.creditor
    if not (exported and own) or exported.paid_from:
        return None
    booked = {one.entry.supplier.creditor for one in linked.entries} - {""}
    if not booked or booked & {own, *(row.account for row in exported.rows)}:
        return None
    return LedgerDifference(stored.net, stored.net, own, min(booked))


def _difference(linked: LinkedInvoice) -> LedgerDifference | None:
    """An export must come back with its total. Otherwise any reading of the amounts will do."""
    pairing, invoice = linked.pairing, linked.invoice.invoice
    if not (difference := mismatch_causes.difference(pairing)):
        return None
    if linked.exported:
        return changed_total(linked.postings, linked.exported)
    unpinned = match(_unpinned(pairing))
    if (
        all(line.amount is None for line in pairing.lines)
        or not unpinned.enumerated
        or unpinned.solve().reading
    ):
        return None
    rows = [row for row in pairing.postings if row.role is PostingRole.EXPENSE]
    if invoice.gross is not None and any(row.gross is not None for row in rows):
        return LedgerDifference(invoice.gross, sum((row.written for row in rows), Decimal(0)))
    return LedgerDifference(invoice.net, invoice.net + difference)


def _corrections(linked: LinkedInvoice) -> Iterator[tuple[StoredLine, Booking]]:
    """The booking that the journal implies for each line that was booked in Kontier."""
    pairing = linked.pairing
    outcome = match(pairing).solve()
    accounts, divided = (
        _journal_accounts(pairing, outcome, linked.postings),
        divided_codings(pairing, outcome),
    )
    for stored, span in zip(linked.invoice.lines, linked.spans, strict=True):
        line, parts = stored.line, pairing.lines[span.start : span.stop]
        if not all(part.account for part in parts) or line.origin is Origin.HISTORY:
            continue
        booked = [accounts[index][0] for index in span]
        is_clear = all(accounts[index][1] for index in span)
        is_moved = booked != [part.account for part in parts]
        origin, once = (
            (Origin.JOURNAL, not is_clear) if is_moved else (line.origin, stored.once or not is_clear)
        )
        if len(span) == 1 and span[0] in divided:
            yield stored, coded_booking(line, divided[span[0]], Origin.JOURNAL, once=once)
        else:
            yield stored, replace(_rebooked(stored, parts, booked, pairing), origin=origin, once=once)


def _rebooked(
    stored: StoredLine, parts: Sequence[Line], accounts: Sequence[str], pairing: Pairing
) -> Booking:
    """A line's booking with its parts on these accounts, and the journal's cost centres."""
    line = stored.line
    coding: Coding = tuple(
        _moved(part, account, *tax_key_and_cost_centre(part_line, account, pairing.postings))
        for part, part_line, account in zip(stored.parts, parts, accounts, strict=False)
    )
    is_joined = len({(part.account, part.cost_centre) for part in coding}) < 2 and coding != stored.parts
    if len(coding) > 1 and not is_joined:
        return coded_booking(line, coding, None) if coding != stored.parts else Booking(line.id, line.account)
    tax_key, cost_centre = tax_key_and_cost_centre(line, accounts[0], pairing.postings)
    if accounts[0] != line.account or len(coding) > 1:
        return Booking(line.id, accounts[0], None, tax_key or "", cost_centre, coding=())
    return Booking(line.id, line.account, None, tax_key, cost_centre, coding=coding)


def _moved(part: Part, account: str, tax_key: str | None, cost_centre: str | None) -> Part:
    """A part that changes its account keeps only its share of the line."""
    centre = cost_centre or part.cost_centre
    if account != part.account:
        return Part(account, part.amount, part.percent, tax_key, centre)
    return replace(part, cost_centre=centre, tax_key=part.tax_key and (tax_key or part.tax_key))


def _journal_accounts(
    pairing: Pairing, pinned_outcome: InvoiceResult, rows: Sequence[Posting]
) -> list[tuple[str, bool]]:
    """Each line's account after the fewest changes that fit, and whether it is clear enough to learn from."""
    current_accounts = [line.account for line in pairing.lines]
    if pinned_outcome.reading and not any(_is_named_elsewhere(line, rows) for line in pairing.lines):
        return [(account, True) for account in current_accounts]
    unpinned = match(_unpinned(pairing))
    odds = [[_odds(line, account, rows) for account in unpinned.accounts] for line in pairing.lines]
    outcome = unpinned.solve(np.array(odds))
    if outcome.proposal:
        pairs = zip(outcome.proposal, outcome.findings, strict=True)
        return [
            (account, finding.status.settled and finding.account == account) for account, finding in pairs
        ]
    # The amounts were changed too. Only the accounts are left to go by.
    net = comparable_amounts.net_amounts(pairing)
    booked = [account for account, total in zip(net.accounts, net.totals, strict=True) if total]
    return [
        (booked[0], True) if len(booked) == 1 else (account, account in booked)
        for account in current_accounts
    ]


def _unpinned(pairing: Pairing) -> Pairing:
    return replace(pairing, lines=tuple(replace(line, account="") for line in pairing.lines))


def _odds(line: Line, account: str, rows: Sequence[Posting]) -> float:
    """A line most likely stays where it is. Among equals, the booking texts tell which one moved."""
    words = {*comparable_words(line.description)}
    texts = [
        {*comparable_words(row.text)}
        for row in rows
        if row.account == account and row.amount * (line.amount or 0) > 0
    ]
    shared = max((len(words & text) / len(words | text) for text in texts if text), default=0)
    by_text = math.pow(_ODDS_OF_SAME_TEXT, math.sqrt(shared))
    stays = account == line.account and not _is_named_elsewhere(line, rows)
    return by_text * _ODDS_OF_CURRENT_ACCOUNT if stays else by_text


def _is_named_elsewhere(line: Line, rows: Sequence[Posting]) -> bool:
    """Whether only other accounts have a row with the line's text and amount, as after a swap of equals."""
    costs = (row for row in rows if row.role is PostingRole.EXPENSE)
    accounts = {row.account for row in costs if (row.text, row.amount) == (line.description, line.amount)}
    return bool(line.description and line.account and accounts) and line.account not in accounts


def _correction(stored: StoredLine, booking: Booking) -> Correction:
    """A line as it is, and as this booking will leave it."""
    before = stored.booking
    given = {field.name: getattr(booking, field.name) for field in fields(booking)}
    return Correction(
        before, replace(before, **{name: new for name, new in given.items() if new is not None})
    )

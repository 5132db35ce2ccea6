"""A planned export as the user sees it: its sums, and what will differ from the books."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from kontier.books.exporting.plan import Plan
from kontier.books.exporting.ready import Ready
from kontier.domain.exports import ConvertedInvoice, ExportCheck, LedgerRow
from kontier.domain.journal import ledger_number
from kontier.domain.problems import Problem
from kontier.domain.tax import TaxKind
from kontier.formats.datev.writing import NAME_LENGTH, TEXT_LENGTH, is_cut, unwritable_characters
from kontier.i18n.messages import Message

_EXAMPLES = 5


def check_of(plan: Plan) -> ExportCheck:
    """What a plan takes and what it leaves."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for ready in plan.ready:
        totals[ready.stored.invoice.currency] += sum(item.invoiced_net for item in ready.entry.items)
    kinds = Counter(kind for ready in plan.ready for kind in _tax_kinds(ready))
    return ExportCheck(
        plan.format,
        len(plan.ready),
        sum(len(ready.stored.lines) for ready in plan.ready),
        dict(totals),
        plan.unreviewed,
        tuple(plan.held),
        tuple(plan.new_creditors),
        tuple(dict.fromkeys(_warnings(plan))),
        tuple(plan.flagged),
        plan.excluded,
        len(plan.empty),
        plan.later,
        {kind: kinds[kind] for kind in TaxKind if kinds[kind]},
        tuple(filter(None, map(_converted, plan.ready))),
        plan.ledger,
        plan.client.name,
    )


def _tax_kinds(ready: Ready) -> set[TaxKind]:
    treatments = (posting.allocation.treatment for posting in ready.entry.postings)
    return {treatment.kind for treatment in treatments if treatment}


def _converted(ready: Ready) -> ConvertedInvoice | None:
    invoice, entry = ready.stored.invoice, ready.entry
    if not entry.exchange_rate:
        return None
    own = [item for item in entry.items if not item.allocation.reverses]
    return ConvertedInvoice(
        ready.stored.id,
        invoice.number,
        invoice.supplier.name,
        sum((item.invoiced_gross for item in own), Decimal(0)),
        invoice.currency,
        ready.shown_rate or entry.exchange_rate,
        sum((item.gross for item in own), Decimal(0)),
        entry.currency,
    )


def _warnings(plan: Plan) -> Iterator[Problem]:
    if plan.sent_before:
        yield Problem("export.recognised_after_restore", count=plan.sent_before)
    yield from _datev_warnings(plan) if plan.ledger else _table_warnings(plan)


def _table_warnings(plan: Plan) -> Iterator[Problem]:
    without_vat = [
        ready
        for ready in plan.ready
        if not all(posting.allocation.treatment for posting in ready.entry.postings)
    ]
    if without_vat:
        yield Problem("export.vat_unknown", count=len(without_vat))


def _datev_warnings(plan: Plan) -> Iterator[Problem]:
    if plan.ledger and not plan.client.chart:
        yield Problem("export.unknown_chart", chart=plan.ledger.chart)
    for key in dict.fromkeys(
        posting.allocation.tax_key for ready in plan.ready for posting in ready.entry.postings
    ):
        if key and not plan.chart.treatment_of(key, None):
            yield Problem("export.unknown_tax_key", key=key)
    rows = [row for ready in plan.ready for row in ready.rows]
    yield from _shortened(rows)
    for row in rows:
        if letters := unwritable_characters(row.text[:TEXT_LENGTH]):
            yield _lost_letters(letters, Message("export.at_invoice", number=row.number))
    for party in plan.new_creditors:
        location = Message("export.at_creditor", number=party.creditor)
        if letters := unwritable_characters(party.name):
            yield _lost_letters(letters, location)
        if is_cut(party.name, NAME_LENGTH):
            yield Problem("export.name_cut", location=location, limit=NAME_LENGTH)


def _shortened(rows: Sequence[LedgerRow]) -> Iterator[Problem]:
    """One warning for all changed numbers and one for all cut texts, since a batch may have hundreds."""
    numbers = dict.fromkeys(row.number for row in rows)
    if changed := [number for number in numbers if ledger_number(number) != number]:
        examples = [f"{number} → {ledger_number(number)}" for number in changed[:_EXAMPLES]]
        yield Problem("export.numbers_changed", count=len(changed), examples=_listed(examples, len(changed)))
    if cut := list(dict.fromkeys(row.number for row in rows if is_cut(row.text, TEXT_LENGTH))):
        examples = cut[:_EXAMPLES]
        yield Problem(
            "export.texts_cut", count=len(cut), limit=TEXT_LENGTH, examples=_listed(examples, len(cut))
        )


def _listed(examples: Sequence[str], total: int) -> str:
    return ", ".join([*examples, "…"] if total > len(examples) else examples)


def _lost_letters(letters: str, location: Message) -> Problem:
    return Problem("export.characters_replaced", location=location, characters=" ".join(letters[:10]))

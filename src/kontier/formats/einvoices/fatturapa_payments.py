"""What a FatturaPA leaves to pay, and on which terms.

No element holds the amount due. The payments may list it whole, in part or once for each bank, and the
document's total may be before or after what the buyer keeps back.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.invoice_details import CashDiscount
from kontier.domain.money import CENT, cents
from kontier.formats.einvoices.details import amount_sum, distinct
from kontier.formats.einvoices.fatturapa_withholding import enasarco, possible_withholdings, signed_like
from kontier.formats.einvoices.printed import ZERO
from kontier.formats.einvoices.xml import FieldPaths, XmlFields

_PAYMENT = FieldPaths(
    method="ModalitaPagamento",
    due="DataScadenzaPagamento",
    amount="ImportoPagamento",
    account="IBAN",
    discount="ScontoPagamentoAnticipato",
    discount_until="DataLimitePagamentoAnticipato",
)
PAYMENT_PLAN = FieldPaths(conditions="CondizioniPagamento", payments=("DettaglioPagamento", _PAYMENT))

_INSTALMENTS, _ADVANCE = "TP01", "TP03"
_CONDITIONS = {_INSTALMENTS: "Pagamento a rate", "TP02": "Pagamento completo", _ADVANCE: "Anticipo"}
_MOST_INSTALMENTS = 36
_SILENT_ROUNDING = 2 * CENT  # a total or a payment may be this far off without naming a rounding


class AmountDue(NamedTuple):
    """The way from an invoice's gross to what it asks for."""

    rounding: Decimal
    withholding: Decimal
    payable: Decimal | None


def payments(body: XmlFields) -> list[XmlFields]:
    """Every payment of every plan."""
    return [payment for plan in body.groups_of("plans") for payment in plan.groups_of("payments")]


def billed_summaries(body: XmlFields, summaries: list[XmlFields]) -> list[XmlFields]:
    """The VAT summaries without one that only repeats an Enasarco contribution which the total leaves out."""
    if not (body.groups_of("funds") and (contribution := enasarco(body))):
        return summaries
    rest = [row for row in summaries if row.rate("rate") or abs(row.number("basis") or ZERO) != contribution]
    gross = abs(sum((row.number(field) or ZERO for row in rest for field in ("basis", "tax")), ZERO))
    total, paid = abs(body.optional_number("total") or ZERO), abs(amount_sum(payments(body)))
    return rest if gross in (total, paid + max(possible_withholdings(body, gross))) else summaries


def amount_due(
    body: XmlFields, gross: Decimal, vat_kept_back: Decimal, roundings: list[Decimal]
) -> AmountDue:
    """The reading that explains a stated amount. Failing that, the amount is kept as it is stated.

    `roundings` are those that may lie outside the VAT basis, the document's own first.
    """
    total = signed_like(body.optional_number("total") or ZERO, gross) or None
    listed = [signed_like(amount, gross) for amount in _payment_sums(body)]
    withholdings = possible_withholdings(body, gross)

    def explained(stated: Decimal | None) -> AmountDue | None:
        if stated is None:
            return None
        readings = (
            (cents(stated + kept_back - gross - rounding), rounding, withheld)
            for rounding in dict.fromkeys((*roundings, ZERO))
            for withheld in withholdings
            for kept_back in (withheld + vat_kept_back, withheld, vat_kept_back, ZERO)
        )
        rest, rounding, withheld = min(readings, key=lambda reading: abs(reading[0]))
        return AmountDue(rounding + rest, withheld, stated) if abs(rest) <= _SILENT_ROUNDING else None

    if reading := next(filter(None, map(explained, listed)), None):
        return reading
    if listed and _lists_everything(body, listed[0], gross - withholdings[0] - vat_kept_back):
        return AmountDue(roundings[0], withholdings[0], listed[0])
    return explained(total) or AmountDue(roundings[0], withholdings[0], total)


def payment_terms(body: XmlFields) -> str:
    """The conditions of payment in words."""
    conditions = (plan.optional_text("conditions").upper() for plan in body.groups_of("plans"))
    return "; ".join(distinct(_CONDITIONS.get(code, "") for code in conditions))


def cash_discounts(body: XmlFields) -> Iterator[CashDiscount]:
    """The discounts for early payment, which are printed as amounts."""
    issued = body.date("date")
    for payment in payments(body):
        discount, amount = payment.optional_number("discount"), payment.optional_number("amount")
        if discount and amount and 0 < discount <= amount:
            until = payment.date("discount_until")
            days = (until - issued).days if until and issued and until >= issued else None
            yield CashDiscount(cents(discount * 100 / amount), days, amount)


def _payment_sums(body: XmlFields) -> list[Decimal]:
    """The sum of the payments, and the one amount that they all repeat as alternatives."""
    amounts = [amount for payment in payments(body) if (amount := payment.optional_number("amount"))]
    repeated = amounts[:1] if len(amounts) > 1 and len(set(amounts)) == 1 else []
    return [amount for amount in (sum(amounts, ZERO), *repeated) if amount]


def _lists_everything(body: XmlFields, paid: Decimal, due: Decimal) -> bool:
    """An advance or some of the instalments may be less than what is due."""
    conditions = {plan.optional_text("conditions").upper() for plan in body.groups_of("plans")}
    is_partial = conditions & {_INSTALMENTS, _ADVANCE} or _is_instalment(payments(body)[0], abs(due))
    return abs(paid) >= abs(due) or not is_partial


def _is_instalment(payment: XmlFields, due: Decimal) -> bool:
    """Whether a payment is one of several equal parts of what is due, whatever the conditions say."""
    amount = abs(payment.optional_number("amount") or ZERO)
    return any(abs(due / count - amount) <= CENT for count in range(2, _MOST_INSTALMENTS + 1))

"""What the buyer of a FatturaPA keeps back: tax for the state, and contributions for a fund."""

from collections.abc import Iterator
from decimal import Decimal

from kontier.domain.money import CENT
from kontier.formats.einvoices.details import amount_sum
from kontier.formats.einvoices.printed import ZERO
from kontier.formats.einvoices.xml import XmlFields

_ENASARCO = "TC07"
_CONTRIBUTION_TYPES = ("RT03", "RT04", "RT05", "RT06")  # INPS, Enasarco, ENPAM and other funds


def possible_withholdings(body: XmlFields, gross: Decimal) -> list[Decimal]:
    """The sum of the ritenute, with and without an Enasarco contribution. The likelier comes first."""
    withheld = abs(amount_sum(body.groups_of("withheld")))
    sums = [withheld]
    if contribution := enasarco(body):
        sums.insert(1 if _is_accounted_for(body, contribution) else 0, withheld + contribution)
    return [signed_like(amount, gross) for amount in sums]


def contribution_in(body: XmlFields, withholding: Decimal) -> Decimal:
    """The part of all that is withheld which is no tax."""
    taxes = [row for row in body.groups_of("withheld") if not _is_contribution(row)]
    return withholding - signed_like(abs(amount_sum(taxes)), withholding) if withholding else ZERO


def signed_like(amount: Decimal, gross: Decimal) -> Decimal:
    """An amount with the sign of a negative invoice, which may print its total and its payments without."""
    return -abs(amount) if gross < 0 else amount


def enasarco(body: XmlFields) -> Decimal:
    """The agent's share of the contribution to the commercial agents' fund."""
    funds = [fund for fund in body.groups_of("funds") if fund.optional_text("type").upper() == _ENASARCO]
    return abs(amount_sum(funds or _enasarco_remarks(body)))


def _enasarco_remarks(body: XmlFields) -> Iterator[XmlFields]:
    """The Agenzia advises stating the contribution in a line's AltriDatiGestionali."""
    for row in _rows(body, "items"):
        for remark in row.groups_of("remarks"):
            wording = f"{remark.optional_text('type')} {remark.optional_text('text')}".upper()
            if "ENASARCO" in wording or _ENASARCO in wording:
                yield remark


def _is_contribution(withheld: XmlFields) -> bool:
    return withheld.optional_text("type").upper() in _CONTRIBUTION_TYPES


def _is_accounted_for(body: XmlFields, contribution: Decimal) -> bool:
    """Whether a contribution also stands among the ritenute or the lines, or is charged in the VAT basis."""
    withheld, items = body.groups_of("withheld"), _rows(body, "items")
    amounts = (abs(row.optional_number("amount") or ZERO) for row in (*withheld, *items))
    basis = sum((row.optional_number("basis") or ZERO for row in _rows(body, "taxes")), ZERO)
    is_charged = abs(abs(basis - amount_sum(items)) - contribution) <= CENT
    return is_charged or contribution in amounts or any(map(_is_contribution, withheld))


def _rows(body: XmlFields, name: str) -> list[XmlFields]:
    return [row for part in body.groups_of("goods") for row in part.groups_of(name)]

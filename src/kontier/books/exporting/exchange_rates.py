"""Reading and checking the exchange rates that a person types."""

from decimal import Decimal

from kontier.domain.files import DecimalMark
from kontier.domain.problems import InputError
from kontier.formats.tables import amounts
from kontier.posting.currencies import is_plausible

_USUAL_CURRENCY = "EUR"
_QUOTED_LENGTH = 30


def read_exchange_rate(text: str, currency: str, ledger_currency: str, decimal_mark: DecimalMark) -> Decimal:
    """The one plausible reading of a typed rate, whichever decimal mark it has.

    Where both readings of 1.085 are plausible, it is taken only from someone whose decimal mark that is.
    """
    ledger_currency, text = ledger_currency or _USUAL_CURRENCY, text.strip()
    readings = amounts.readings(text)
    plausible = {rate for rate in readings.values() if is_plausible(rate, currency, ledger_currency)}
    if not plausible:
        raise _implausible(text, currency, ledger_currency)
    if len(plausible) > 1 and readings[decimal_mark] != min(plausible):
        raise InputError(
            "export.exchange_rate_unclear", text=text, low=min(plausible), high=int(max(plausible))
        )
    return min(plausible)


def check_exchange_rate(rate: Decimal, currency: str, ledger_currency: str) -> None:
    """Refuse a rate that the currency cannot have against the ledger's."""
    if not is_plausible(rate, currency, ledger_currency or _USUAL_CURRENCY):
        raise _implausible(str(rate), currency, ledger_currency or _USUAL_CURRENCY)


def _implausible(text: str, currency: str, ledger_currency: str) -> InputError:
    return InputError(
        "export.exchange_rate_implausible",
        text=text[:_QUOTED_LENGTH],
        currency=currency,
        ledger=ledger_currency,
    )

"""Words how an invoice's amounts matched the journal, or why they did not."""

from decimal import Decimal
from functools import cache

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Cause
from kontier.i18n.languages import Language
from kontier.i18n.localizer import Localizer
from kontier.wording.reasons import localizer_for


def verdict(
    reading: AmountInterpretation | None,
    cause: Cause | None,
    language: Language | str = Language.EN,
    *,
    brief: bool = False,
) -> str:
    """How an invoice's amounts were interpreted, or why nothing fits. `brief` omits lines and accounts."""
    localizer = localizer_for(language)
    if not reading:
        return _cause_phrases(localizer)[cause] if cause else ""
    text = _basis_phrases(localizer)[reading.basis]
    if reading.adjustment is not Adjustment.NONE:
        text += ", " + _adjustment_phrases(localizer, reading.percent or Decimal(0))[reading.adjustment]
    if reading.lines and not brief:
        text += " " + localizer.ngettext(
            "(line {lines:d})", "(lines {lines:d})", len(reading.lines), lines=reading.lines
        )
    if reading.accounts and not brief:
        text += " " + localizer.ngettext(
            "(account {accounts})", "(accounts {accounts})", len(reading.accounts), accounts=reading.accounts
        )
    return text


@cache
def _basis_phrases(localizer: Localizer) -> dict[Basis, str]:
    _ = localizer.gettext
    return {
        Basis.NET: _("booked net"),
        Basis.GROSS: _("booked with VAT"),
        Basis.FOREIGN: _("compared in the invoice's currency"),
        Basis.CONVERTED: _("converted at the ratio of the two sums"),
        Basis.OPPOSITE_SIGN: _("booked with the opposite sign"),
    }


def _adjustment_phrases(localizer: Localizer, percent: Decimal) -> dict[Adjustment, str]:
    _ = localizer.gettext
    return {
        Adjustment.ROUNDING: _("cents rounded"),
        Adjustment.VAT_AS_COST: _("{percent:g}% of the VAT as cost", percent=float(percent)),
        Adjustment.BOOKED_APART: _("an amount without a line booked apart"),
        Adjustment.SPREAD: _("a charge or discount spread over the lines"),
        Adjustment.SCALED: _("every line changed by {percent:g}%", percent=float(percent)),
        Adjustment.SPLIT: _("split {percent:g}/{rest:f}", percent=float(percent), rest=100 - percent),
    }


@cache
def _cause_phrases(localizer: Localizer) -> dict[Cause, str]:
    _ = localizer.gettext
    return {
        Cause.NO_ENTRY: _("the journal has no entry for it"),
        Cause.NO_AMOUNT: _("a line has no amount"),
        Cause.REVERSED: _("the entry was reversed"),
        Cause.BOOKED_TWICE: _("it seems to be booked twice"),
        Cause.LINE_MISSING: _("the journal lacks one line's amount"),
        Cause.DIGITS_SWAPPED: _("digits seem to be swapped"),
        Cause.VAT: _("the difference may be part of the VAT"),
        Cause.SUMS_DIFFER: _("the sums differ"),
        Cause.LINES_DIVIDED: _("the sums agree, but whole lines do not make up the totals"),
        Cause.DECISION: _("a line's account contradicts the journal"),
        Cause.TOO_LARGE: _("too large to work out"),
    }

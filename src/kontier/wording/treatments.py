"""Tax treatments and codings in words."""

from decimal import Decimal

from kontier.domain.coding import Coding, Part
from kontier.domain.tax import TaxTreatment
from kontier.i18n.localizer import Localizer
from kontier.wording.dimensions import describe_dimensions


def describe_treatment(treatment: TaxTreatment, localizer: Localizer) -> str:
    """Such as "reverse charge 19% (construction)" or "domestic 22%, 40% deductible"."""
    text = localizer.term(treatment.kind)
    if treatment.rate:
        text += " " + _percent(treatment.rate, localizer)
    number = treatment.case_number and localizer.gettext("DATEV case {number}", number=treatment.case_number)
    if case := ", ".join(filter(None, (localizer.term(treatment.case) if treatment.case else "", number))):
        text += f" ({case})"
    if not treatment.is_declared or treatment.deductible in (None, 1):
        return text
    if not treatment.deductible:
        return localizer.gettext("{treatment}, not deductible", treatment=text)
    share = _percent(treatment.deductible * 100, localizer)
    return localizer.gettext("{treatment}, {share} deductible", treatment=text, share=share)


def describe_coding(coding: Coding, localizer: Localizer) -> str:
    """Such as "70% 4650 + 30% 4654", with whatever else a part sets."""
    return " + ".join(_describe_part(part, localizer, is_split=len(coding) > 1) for part in coding)


def _describe_part(part: Part, localizer: Localizer, *, is_split: bool) -> str:
    size = ""
    if part.amount is not None:
        size = localizer.money(part.amount)
    elif part.percent is not None:
        size = _percent(round(part.percent, 2), localizer)
    elif is_split:
        size = localizer.pgettext("part", "the rest")
    extras: tuple[object, ...] = (
        part.treatment and describe_treatment(part.treatment, localizer),
        part.tax_key and localizer.gettext("tax key {key}", key=part.tax_key),
        *describe_dimensions(part, localizer),
        part.accrual
        and localizer.gettext("spread from {start} to {end}", start=part.accrual.start, end=part.accrual.end),
    )
    text = f"{size} {part.account or localizer.pgettext('part', 'open')}".strip()
    return f"{text} ({', '.join(map(str, filter(None, extras)))})" if any(extras) else text


def _percent(percentage: Decimal, localizer: Localizer) -> str:
    decimals = len(f"{percentage.normalize():f}".partition(".")[2])
    return localizer.percent(percentage / 100, decimals)

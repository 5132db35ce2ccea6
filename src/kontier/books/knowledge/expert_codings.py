"""Cleaning and validating what an expert rule books besides its account."""

from dataclasses import replace
from decimal import Decimal

from kontier.books.reviewing.typed_codings import format_treatment, parse_treatment
from kontier.domain.coding import Coding, Part, is_complete, part_amounts, split_amounts, texts_of, with_texts
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError
from kontier.predict.purchases import roundest_percents

_MAX_PARTS = 20
_MAX_CHARACTERS = 200
_TRIAL_AMOUNT = Decimal(1_000_000)


def with_clean_coding(rule: ExpertRule) -> ExpertRule:
    """The rule with its parts in percentages, the largest first and on `account`. A plain rule has none."""
    if len(rule.coding) > _MAX_PARTS:
        raise InputError("expert.coding_too_large", parts=_MAX_PARTS, characters=_MAX_CHARACTERS)
    parts = [_clean_part(part, rule.account) for part in rule.coding]
    if len(parts) == 1 and parts[0].percent in (None, 100):
        parts = [replace(parts[0], percent=None)]
    elif parts:
        parts = _in_percentages(parts)
    if not parts or not all(part.account for part in parts):
        return replace(rule, account="" if parts else rule.account, coding=())
    if rule.account and rule.account not in (part.account for part in parts):
        raise InputError("expert.account_not_in_split", account=rule.account)
    return replace(
        rule, account=parts[0].account, coding=() if parts == [Part(parts[0].account)] else tuple(parts)
    )


def for_any_amount(coding: Coding, whole: Decimal | None) -> Coding:
    """A line's coding in percentages, without its period and booking text, which are that line's alone."""
    if not (whole and is_complete(coding)):
        return ()
    percents = roundest_percents(part_amounts(whole, coding))
    return tuple(
        replace(part, amount=None, percent=percent, accrual=None, booking_text=None)
        for part, percent in zip(coding, percents, strict=True)
    )


def _in_percentages(parts: list[Part]) -> list[Part]:
    if not all(
        part.percent is None or (part.percent.is_finite() and 0 < part.percent < 100) for part in parts
    ):
        raise InputError("expert.share_out_of_range")
    given = sum((part.percent or 0 for part in parts), Decimal(0))
    has_rest = any(part.percent is None for part in parts)
    if given >= 100 if has_rest else given != 100:
        raise InputError("expert.shares_not_whole", total=given)
    split_amounts(_TRIAL_AMOUNT, parts)
    whole = [replace(part, percent=part.percent or Decimal(100) - given) for part in parts]
    return sorted(whole, key=lambda part: -(part.percent or 0))


def _clean_part(part: Part, account: str) -> Part:
    if part.amount is not None or part.accrual:
        raise InputError("expert.part_fits_one_line")
    texts = {name: " ".join(text.split()) for name, text in texts_of(part).items()}
    if any(len(text) > _MAX_CHARACTERS for text in (part.account, *texts.values())):
        raise InputError("expert.coding_too_large", parts=_MAX_PARTS, characters=_MAX_CHARACTERS)
    # What cannot be typed is no valid treatment, and could not be exported either.
    treatment = part.treatment and parse_treatment(format_treatment(part.treatment))
    return with_texts(Part(part.account.strip() or account, percent=part.percent, treatment=treatment), texts)

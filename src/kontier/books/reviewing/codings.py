"""From what a person chose for a line to its whole coding, and to the booking that stores it."""

from collections.abc import Sequence
from dataclasses import fields, replace
from decimal import Decimal

from kontier.domain.coding import (
    Coding,
    Part,
    is_complete,
    main_part,
    part_amounts,
    split_amounts,
    texts_of,
    with_texts,
)
from kontier.domain.lines import Booking, Origin
from kontier.domain.money import cents, is_amount
from kontier.domain.problems import InputError
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice, CaseEvidence, Suggestion
from kontier.domain.tax import check_treatment

NO_CHANGES = Part()


def chosen_coding(
    stored: StoredLine,
    advice: Advice | None,
    account: str | None = None,
    parts: Sequence[Part] | None = None,
    changes: Part = NO_CHANGES,
) -> Coding:
    """A line's coding from its `parts`, or from an account, or with neither as it is booked or suggested.

    The fields that `changes` sets go into every part. A part without a cost centre gets the usual one.
    """
    if parts is None:
        parts = _accepted(stored, advice) if account is None else _on_account(stored, advice, account.strip())
    changed = {
        field.name: value for field in fields(Part) if (value := getattr(changes, field.name)) is not None
    }
    del changed["account"]
    coding = tuple(_tidied(replace(part, **changed), stored, advice) for part in parts)
    if len(coding) == 1:
        return (replace(coding[0], amount=None, percent=None),)
    if not stored.line.amount:
        raise InputError("split.no_amount", line=stored.line.id)
    split_amounts(stored.line.amount, coding)
    return coding


def coding_alike(
    coding: Coding, first: StoredLine, other: StoredLine, advice: Advice | None, changes: Part
) -> Coding:
    """One line's coding for another line of its invoice. A treatment holds only where the VAT is the same."""
    same_vat = (first.line.vat_rate, first.details.vat_category) == (
        other.line.vat_rate,
        other.details.vat_category,
    )
    whole = first.line.amount or Decimal(100)
    shares = [100 * amount / whole for amount in part_amounts(whole, coding)]
    parts = [replace(part, amount=None, percent=share) for part, share in zip(coding, shares, strict=True)]
    if not same_vat:
        parts = [replace(part, tax_key=None, treatment=None) for part in parts]
    if abs(other.line.amount or Decimal(0)) * min(shares) < 1:  # too small to divide into cents
        parts = [parts[shares.index(max(shares))]]
    if len(parts) == 1 and changes.cost_centre is None:
        own_centre = _usual_cost_centre(other, advice, parts[0].account)
        parts = [replace(parts[0], cost_centre=own_centre or parts[0].cost_centre)]
    return chosen_coding(other, advice, parts=parts)


def booking_of(stored: StoredLine, coding: Coding, advice: Advice | None, *, once: bool) -> Booking:
    """The booking for a coding. The line shows its largest part, and stays open while any part is."""
    main = main_part(stored.line.amount, coding)
    suggested = _suggestion_for(advice, main.account)
    tax_key = main.tax_key
    if tax_key is None:
        tax_key = stored.printed_key or (suggested.tax_key if suggested and not main.treatment else "")
    is_plain = coding == (Part(main.account, cost_centre=main.cost_centre),)
    account = main.account if is_complete(coding) else ""
    return Booking(
        stored.line.id, account, Origin.DECISION, tax_key, main.cost_centre, once, () if is_plain else coding
    )


def _accepted(stored: StoredLine, advice: Advice | None) -> Coding:
    if is_complete(stored.coding):
        return stored.coding
    if not (advice and advice.suggestions):
        raise InputError("review.no_suggestion", line=stored.line.id)
    first = advice.suggestions[0]
    return _on_account(stored, advice, first.account) if stored.parts or not first.coding else first.coding


def _on_account(stored: StoredLine, advice: Advice | None, account: str) -> Coding:
    """A named account takes what is open of a line, or else all of it, neither split nor deferred."""
    own = stored.coding
    if not account:
        raise InputError("account.not_in_chart", account=account)
    if own and not is_complete(own):
        return tuple(part if part.account else replace(part, account=account) for part in own)
    if len(own) == 1:  # a tax key belongs to the account that it was given for
        return own if own[0].account == account else (replace(own[0], account=account, tax_key=None),)
    suggested = _suggestion_for(advice, account)
    if suggested and len(suggested.coding) == 1:
        return (replace(suggested.coding[0], accrual=None),)
    return (Part(account),)


def _tidied(part: Part, stored: StoredLine, advice: Advice | None) -> Part:
    """A part without stray white space, in whole cents, and with its cost centre filled in."""
    if part.treatment:
        check_treatment(part.treatment)
    if part.accrual and not part.accrual.is_usable:
        raise InputError("review.unusable_accrual", start=part.accrual.start, end=part.accrual.end)
    account, texts = part.account.strip(), {name: text.strip() for name, text in texts_of(part).items()}
    # A blank tax key or cost centre says that there is none, so it stays blank.
    key = None if part.tax_key is None else texts["tax_key"]
    centre = _usual_cost_centre(stored, advice, account) if part.cost_centre is None else texts["cost_centre"]
    amount = cents(part.amount) if part.amount is not None and is_amount(part.amount) else part.amount
    return replace(with_texts(part, texts), account=account, amount=amount, tax_key=key, cost_centre=centre)


def _usual_cost_centre(stored: StoredLine, advice: Advice | None, account: str) -> str:
    """The line's own, or that of like lines on the account, or else that of the first suggestion."""
    if stored.line.cost_centre or not (advice and advice.suggestions):
        return stored.line.cost_centre
    suggested = _suggestion_for(advice, account)
    if suggested and (
        suggested.cost_centre or any(isinstance(item, CaseEvidence) for item in suggested.evidence)
    ):
        return suggested.cost_centre
    return advice.suggestions[0].cost_centre


def _suggestion_for(advice: Advice | None, account: str) -> Suggestion | None:
    suggestions = advice.suggestions if advice else ()
    return next((suggestion for suggestion in suggestions if suggestion.account == account), None)

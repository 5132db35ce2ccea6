"""Reads what a person chose for a line from the review's form.

The form's fields show what Kontier concluded. Only those that the field `edited` names are statements.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kontier import Books
from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.domain.coding import TEXT_FIELDS, Coding, Part
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError
from kontier.domain.review import DecisionPreview
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.treatment_options import read_treatment

_NO_CHANGES = Part()


@dataclass(frozen=True)
class LineChoice:
    """The arguments for deciding a line. `cleared` names the fields that are taken off its parts."""

    account: str | None = None
    coding: Coding | None = None
    changes: Part = _NO_CHANGES
    cleared: tuple[str, ...] = ()
    creditor: str | None = None

    def tried(self, books: Books, line_id: int) -> tuple["LineChoice", DecisionPreview]:
        """This choice with its cleared fields worked into its coding, and what it would post."""
        preview = books.review.preview(line_id, self.account, coding=self.coding, changes=self.changes)
        blanks: dict[str, Any] = dict.fromkeys(self.cleared)
        coding = tuple(replace(part, **blanks) for part in preview.coding)
        if coding == preview.coding:
            return self, preview
        return replace(self, account=None, coding=coding, cleared=()).tried(books, line_id)


def offered_choice(stored: StoredLine, advice: Advice, account: str) -> LineChoice:
    """The choice of a suggestion, whole. A line keeps its own coding where the account agrees with it."""
    whole = next((offer.coding for offer in advice.suggestions if offer.account == account), ())
    is_partly_open = bool(stored.parts) and not stored.line.account
    keeps_own = is_partly_open or (len(stored.coding) == 1 and stored.line.account == account)
    return LineChoice(coding=whole) if whole and not keeps_own else LineChoice(account or None)


def read_choice(
    fields: Mapping[str, str], stored: StoredLine, advice: Advice, local: PageLocalizer
) -> LineChoice:
    """The choice in a form. A typed account is taken alone, and a blank offer is the line as it is booked."""
    typed, edited = fields.get("other", "").strip(), fields.get("edited", "").split()
    choice = LineChoice(typed) if typed else offered_choice(stored, advice, fields.get("account", ""))
    stated: dict[str, Any] = {name: fields.get(name, "") for name in TEXT_FIELDS if name in edited}
    if "accrual" in edited:
        stated["accrual"] = _read_accrual(fields, local)
    if answer := fields.get("answer"):
        stated |= {"treatment": parse_treatment(answer), "tax_key": None}
    elif "treatment" in edited:
        deductible = fields.get("deductible", "") if "deductible" in edited else ""
        treatment = read_treatment({**fields, "deductible": deductible}, local)
        stated |= {"treatment": treatment, "tax_key": None}
    elif "tax_key" in stated:
        stated["treatment"] = None
    return replace(
        choice,
        changes=Part(**stated),
        cleared=tuple(name for name, value in stated.items() if value is None),
        creditor=fields.get("creditor", "") if "creditor" in edited else None,
    )


def _read_accrual(fields: Mapping[str, str], local: PageLocalizer) -> ServicePeriod | None:
    if "accrual" not in fields:
        return None
    start, end = (local.read_date(fields.get(name, "")) for name in ("accrual_start", "accrual_end"))
    if not (start and end):
        raise InputError("form.accrual_needs_period")
    return ServicePeriod(start, end)

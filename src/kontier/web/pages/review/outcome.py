"""What a choice for a line would post, and the values that the form's untouched fields show for it."""

from dataclasses import dataclass, replace
from functools import cached_property

from kontier import Books
from kontier.books.reviewing.typed_codings import format_treatment
from kontier.domain.coding import Part, main_part, texts_of
from kontier.domain.entries import RowRole
from kontier.domain.flags import Flag
from kontier.domain.review import DecisionPreview
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.domain.tax import TaxTreatment
from kontier.web.pages.entries.shown import ShownDocument
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.review.choice import LineChoice
from kontier.web.pages.treatment_options import as_option, treatment_options
from kontier.wording.treatments import describe_treatment


@dataclass(frozen=True)
class ChoiceOutcome:
    """A choice for a line with its preview."""

    books: Books
    stored: StoredLine
    advice: Advice
    choice: LineChoice
    preview: DecisionPreview

    @classmethod
    def of(cls, books: Books, stored: StoredLine, advice: Advice, choice: LineChoice) -> "ChoiceOutcome":
        return cls(books, stored, advice, *choice.tried(books, stored.line.id))

    @cached_property
    def shown(self) -> ShownDocument:
        """The document as it would be posted, with a typed creditor in its place."""
        document, creditor = self.preview.document, (self.choice.creditor or "").strip()
        rows = tuple(
            replace(row, account=creditor) if creditor and row.role is RowRole.PAYABLE else row
            for row in document.entry.rows
        )
        return ShownDocument(self.books, replace(document, entry=replace(document.entry, rows=rows)))

    @cached_property
    def question(self) -> Flag | None:
        """The flag that asks for this line's treatment, unless the person has just given one."""
        own = (flag for flag in self.shown.flags if flag.line_id == self.stored.line.id)
        asking = (flag for flag in own if flag.treatments and not flag.answers)
        return None if self.choice.changes.treatment else next(asking, None)

    @cached_property
    def treatment(self) -> TaxTreatment | None:
        """How the line is taxed, if that is settled and the same for all its parts."""
        items = (item for item in self.preview.document.entry.items if item.line_id == self.stored.line.id)
        treatments = {item.allocation.treatment for item in items}
        treatments = treatments or {part.treatment for part in self.preview.coding}
        return treatments.pop() if len(treatments) == 1 and not self.question else None

    @property
    def lacks_case_number(self) -> bool:
        """Whether the line is a reverse charge that DATEV needs a number for."""
        own = (flag for flag in self.shown.flags if flag.line_id == self.stored.line.id)
        return self.treatment is not None and any(flag.code == "case_number_missing" for flag in own)

    @property
    def options(self) -> tuple[list[TaxTreatment], list[TaxTreatment]]:
        return treatment_options([*self.preview.treatments, self.treatment])

    def field_values(self, local: PageLocalizer) -> dict[str, str | bool | None]:
        """The value of each field, or None for one that does not apply."""
        part, treatment, details = self._main, self.treatment, self.preview.document.stored.invoice.details
        accrual = next(filter(None, (part.accrual for part in self.preview.coding)), None)
        period = accrual or self.stored.details.period or details.period
        share = treatment.deductible if treatment else None
        return {
            "treatment": format_treatment(as_option(treatment)) if treatment else "",
            "rate": local.number(treatment.rate or None)
            if treatment and treatment.is_self_assessed
            else None,
            "deductible": local.number(share and share * 100)
            if treatment and treatment.is_declared
            else None,
            "case_number": "" if self.lacks_case_number else (treatment and treatment.case_number) or None,
            **texts_of(part),
            "tax_key": self._tax_key,
            "accrual": bool(accrual),
            "accrual_start": local.date(period.start) if period else "",
            "accrual_end": local.date(period.end) if period else "",
        }

    def treatment_label(self, local: PageLocalizer) -> str:
        return describe_treatment(as_option(self.treatment), local) if self.treatment else ""

    @property
    def _main(self) -> Part:
        return main_part(self.stored.line.amount, self.preview.coding or (Part(),))

    @property
    def _tax_key(self) -> str:
        """The stated key, or else the one that the entry needs, or else the account's usual one."""
        part, treatment = self._main, self.treatment
        if part.tax_key is not None or self.question:
            return part.tax_key or ""
        for row in self.preview.document.entry.rows:
            is_alike = treatment and row.treatment and as_option(row.treatment) == as_option(treatment)
            if row.account == part.account and row.tax_key is not None and is_alike:
                return row.tax_key
        usual = (offer.tax_key for offer in self.advice.suggestions if offer.account == part.account)
        return self.stored.printed_key or ("" if part.treatment else next(usual, ""))

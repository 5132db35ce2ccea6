"""Flags: doubts about a document, which hold it back until a person has dealt with them."""

from dataclasses import dataclass

from kontier.domain.problems import Problem
from kontier.domain.tax import TaxTreatment
from kontier.i18n.messages import Term


class FlagAnswer(Term):
    """What a person says to settle a flag."""

    CONFIRM = "confirm"
    REPLACES = "replaces"
    ADDS = "adds"
    REDUCES = "reduces"
    RAISES = "raises"
    REST = "rest"
    SAME = "same"
    SEPARATE = "separate"


@dataclass(frozen=True, slots=True)
class Flag:
    """A doubt, worded by its `problem`.

    One of its `answers` settles it, for as long as its `subject` (the IBAN, the totals) stays the same. A
    flag without answers goes when its cause does: `line_id` names a line to decide again, perhaps with one of
    `treatments`, and `other_id` another document. Any flagged document can be excluded instead.
    """

    problem: Problem
    subject: str = ""
    answers: tuple[FlagAnswer, ...] = ()
    line_id: int = 0
    treatments: tuple[TaxTreatment, ...] = ()
    other_id: int = 0

    @property
    def code(self) -> str:
        """The short code, such as "changed_iban"."""
        return self.problem.code.partition(".")[2]


CONFIRMABLE = (FlagAnswer.CONFIRM,)


@dataclass(frozen=True, slots=True)
class Settlement:
    """A person's answer to the flag with this code and subject."""

    code: str
    subject: str = ""
    answer: FlagAnswer = FlagAnswer.CONFIRM

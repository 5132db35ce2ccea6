"""The flags for suspected duplicates."""

from kontier.domain.flags import Flag, FlagAnswer
from kontier.domain.problems import Problem
from kontier.domain.records import Likeness
from kontier.i18n.messages import Message
from kontier.store.matches import Suspect


def duplicate_flag(suspect: Suspect) -> Flag:
    """The flag that holds a document until a person says whether it is the same as a suspect."""
    number, supplier = suspect.number or "–", suspect.supplier or "–"
    if suspect.likeness is Likeness.OVERLAP:
        problem = Problem("flag.possible_overlap")
    else:
        other = (
            Message("match.ledgers_posting", number=number, supplier=supplier)
            if suspect.is_ledgers
            else Message("match.invoice", number=number, supplier=supplier)
        )
        problem = Problem("flag.possible_duplicate", other=other, likeness=suspect.likeness)
    return Flag(problem, str(suspect.id), (FlagAnswer.SAME, FlagAnswer.SEPARATE), other_id=suspect.id)

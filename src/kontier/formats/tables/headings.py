"""Finding the row of headings, and which column holds which field."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from kontier.domain.problems import InputError

_UNIT = re.compile(
    r"[(\[].*?[)\]]|\b(?:in |en )?(?:eur|euro|euros|gbp|usd|chf|cad)\b|\bin [€£$]", re.IGNORECASE
)
_LONGEST_HEADING = 100


@lru_cache(maxsize=4096)
def normalise(text: str) -> str:
    """The text without case, accents, spaces or punctuation; "ü", "ue" and "u" are the same."""
    bare = unicodedata.normalize("NFKD", text.replace("º", "").replace("%", "pct"))
    letters = re.sub(r"[\W_]+", "", bare.casefold())
    return re.sub("(?<=[aou])e", "", letters)


class Vocabulary:
    """The fields of one kind of table, each with its usual headings: best first, with commas between.

    A field's own name is its best heading, unless the list gives it a place.
    """

    def __init__(self, **headings: str) -> None:
        self.fields = tuple(headings)
        self._rank_and_field = {
            normalise(heading): (rank, field)
            for field, usual in headings.items()
            for rank, heading in enumerate([field, *usual.split(",")])
            if heading.strip()
        }

    def recognise(self, headings: Sequence[str]) -> dict[str, int]:
        """The column of each field that these headings name."""
        matches = sorted(
            (meaning, column) for column, heading in enumerate(headings) if (meaning := self._match(heading))
        )
        return {field: column for (_, field), column in reversed(matches)}

    def _match(self, heading: str) -> tuple[int, str] | None:
        """The rank and field of a usual heading. One with a unit, such as "in EUR", ranks lower."""
        if len(heading) > _LONGEST_HEADING:
            return None
        if exact := self._rank_and_field.get(normalise(heading)):
            return exact
        loose = self._rank_and_field.get(normalise(_UNIT.sub("", heading)))
        return loose and (loose[0] + 1, loose[1])


def layout_of(headings: Sequence[str]) -> str:
    """A key that all tables with these headings share."""
    names = sorted(filter(None, (normalise(heading[:_LONGEST_HEADING]) for heading in headings)))
    return hashlib.sha256("|".join(names).encode()).hexdigest()[:16]


def unique_headings(row: Sequence[str]) -> tuple[str, ...]:
    """The headings as the user can name them: a second "Amount" is "Amount #2"."""
    occurrences: Counter[str] = Counter()
    names = []
    for cell in row:
        name = " ".join(cell.split())
        occurrences[name.casefold()] += 1
        count = occurrences[name.casefold()]
        names.append(f"{name} #{count}" if name and count > 1 else name)
    return tuple(names)


def column_named(heading: str, headings: Sequence[str]) -> int | None:
    """The column that the user means by this heading."""
    if heading in headings:
        return headings.index(heading)
    return next(
        (column for column, name in enumerate(headings) if name and normalise(name) == normalise(heading)),
        None,
    )


def assign_columns(
    headings: Sequence[str], vocabulary: Vocabulary, chosen: Mapping[str, str]
) -> dict[str, int]:
    """The column of each field: as the user chose, else by its heading. An empty choice leaves it out."""
    columns = {}
    for field, heading in chosen.items():
        if field not in vocabulary.fields:
            raise InputError("table.unknown_field", field=field, fields=vocabulary.fields)
        if not heading:
            continue
        if (column := column_named(heading, headings)) is None:
            raise InputError("table.unknown_heading", heading=heading, headings=tuple(filter(None, headings)))
        columns[field] = column
    unassigned = ["" if column in columns.values() else heading for column, heading in enumerate(headings)]
    recognised = {
        field: column for field, column in vocabulary.recognise(unassigned).items() if field not in chosen
    }
    return dict(sorted((recognised | columns).items(), key=lambda pair: pair[1]))

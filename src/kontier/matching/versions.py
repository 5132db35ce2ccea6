"""Which journal entries count, where several files hold versions of one. The version made last does.

An entry holds all of its file's rows for a document, so a year's export has as one entry what monthly ones
have as an invoice and a later correction.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from kontier.domain.journal import Posting, PostingRole
from kontier.matching.numbers import bare_number, is_mangled, looks_mangled
from kontier.matching.overlap import Overlap, Row, overlaps


class Version(NamedTuple):
    """An entry's header. `made` is its file's creation stamp, if it has one."""

    id: int
    file_id: int
    supplier: int
    number: str
    date: datetime.date | None
    made: str = ""
    own_export: bool = False


class Choice(NamedTuple):
    """By id, the entry that counts in place of each that does not; and the overlaps left to a person."""

    replaced_by: dict[int, int]
    doubtful: list[Overlap]


Postings = Mapping[int, Sequence[Posting]]


def choose(
    versions: Sequence[Version],
    postings_of: Callable[[Iterable[int]], Postings],
    verdicts: Mapping[tuple[int, int], bool],
) -> Choice:
    """Choose among all entries of all files. `verdicts` say for pairs of files whether they overlap."""
    versions = sorted(versions, key=lambda entry: (entry.file_id, entry.id))
    days = _contested(versions, lambda entry: (entry.supplier, entry.date))
    numbered = [entry for entry in versions if entry.number and entry.date]
    years = _contested(numbered, lambda entry: (entry.supplier, entry.number, entry.date and entry.date.year))
    chooser = _Chooser(postings_of({entry.id for group in (*days, *years) for entry in group}))
    for day in days:
        chooser.among_numbered([entry for entry in day if entry.number])
    for year in years:
        chooser.among_corrections(year)
    unnumbered = [entry for entry in versions if not entry.number]
    doubtful = chooser.among_unnumbered(unnumbered, verdicts)
    return Choice({entry_id: chooser.counting(entry_id) for entry_id in chooser.replaced_by}, doubtful)


def _content(postings: Iterable[Posting]) -> Counter[Hashable]:
    """An entry's rows, as far as two versions are compared."""
    return Counter((row.account, row.amount, row.text, row.tax_key, row.cost_centre) for row in postings)


class _Chooser:
    """Collects the entries that do not count. It has the postings of those that could have a rival."""

    def __init__(self, postings: Postings) -> None:
        self.replaced_by: dict[int, int] = {}
        self._postings = postings
        self._contents = {entry_id: _content(rows) for entry_id, rows in postings.items()}
        self._overlapping: dict[tuple[int, int], bool] = {}

    def counting(self, entry_id: int) -> int:
        """The entry that counts for this one."""
        while entry_id in self.replaced_by:
            entry_id = self.replaced_by[entry_id]
        return entry_id

    def among_numbered(self, day: Sequence[Version]) -> None:
        """Choose among one supplier's entries of a day. A payment seldom shares its invoice's day."""
        for entry in day:
            if looks_mangled(entry.number):
                self._drop_if_mangled(entry, day)
        for rivals in _contested(day, lambda entry: bare_number(entry.number)):
            groups: list[list[Version]] = []
            in_order = _as_made(entry for entry in rivals if entry.id not in self.replaced_by)
            for file_id in dict.fromkeys(entry.file_id for entry in in_order):
                self._join(groups, [entry for entry in in_order if entry.file_id == file_id])
            for group in groups:
                self._keep_last(group)
                pairs = combinations(sorted(entry.file_id for entry in group), 2)
                self._overlapping |= dict.fromkeys(pairs, True)

    def among_corrections(self, year: Sequence[Version]) -> None:
        """Drop a later entry of a number whose rows another file has as part of the first entry.

        It must correct or complete that one: a contract's number may come every month with the same rows.
        """
        if len(counting := [entry for entry in year if entry.id not in self.replaced_by]) < 2:
            return
        for whole, later in combinations(sorted(counting, key=lambda entry: (entry.date, entry.id)), 2):
            rows, part = self._contents[whole.id], self._contents[later.id]
            if whole.file_id != later.file_id and whole.date != later.date and part < rows:
                shorter = (self._contents[old.id] for old in year if self.replaced_by.get(old.id) == whole.id)
                if self._corrects(later) or any(part <= rows - old for old in shorter):
                    self.replaced_by.setdefault(later.id, whole.id)

    def among_unnumbered(
        self, entries: Sequence[Version], verdicts: Mapping[tuple[int, int], bool]
    ) -> list[Overlap]:
        """Choose among the equal entries of files that overlap, and return the doubtful overlaps."""
        found = list(overlaps(map(self._as_row, entries), {**self._overlapping, **verdicts}))
        groups = {entry.id: [entry] for entry in entries}
        for one, other in (pair for overlap in found if overlap.proved for pair in overlap.pairs):
            joined = groups[one] + groups[other]
            if len({entry.file_id for entry in joined}) == len(joined):
                groups |= {entry.id: joined for entry in joined}
        for entry_id, group in groups.items():
            if len(group) > 1 and group[0].id == entry_id:
                self._keep_last(_as_made(group))
        return [
            overlap._replace(pairs=pairs)
            for overlap in found
            if not overlap.proved
            if (pairs := [pair for pair in overlap.pairs if groups[pair[0]] is not groups[pair[1]]])
        ]

    def _drop_if_mangled(self, entry: Version, day: Sequence[Version]) -> None:
        """Drop an entry whose rows stand in another file, under numbers that a spreadsheet made one of."""
        originals = [
            other
            for other in day
            if other.file_id != entry.file_id
            and other.number != entry.number
            and is_mangled(entry.number, other.number)
        ]
        if originals and self._contents[entry.id] <= sum(
            (self._contents[other.id] for other in originals), Counter()
        ):
            self.replaced_by[entry.id] = originals[0].id

    def _join(self, groups: list[list[Version]], entries: list[Version]) -> None:
        """Give each of a file's entries to the versions that it repeats, or else revises, or else its own."""
        free = list(groups)
        for fits in (self._repeats, self._revises) if free else ():
            for entry in list(entries):
                if group := next((group for group in free if fits(entry, self._last(group))), None):
                    free.remove(group)
                    entries.remove(entry)
                    covered = [other for other in free if self._covers(entry, group, other)]
                    for other in covered:
                        free.remove(other)
                        groups.remove(other)
                        group += other
                    group.append(entry)
        groups += [[entry] for entry in entries]

    def _covers(self, entry: Version, group: Sequence[Version], other: Sequence[Version]) -> bool:
        """Whether an entry stands for a further group too, as for an invoice and its reissue of that day."""
        own, further = self._last(group), self._last(other)
        if self._repeats(entry, own) or not (self._reverses(own, further) or self._reverses(further, own)):
            return False
        return (
            further.own_export
            or self._contents[further.id] + self._contents[own.id] <= self._contents[entry.id]
        )

    def _reverses(self, new: Version, old: Version) -> bool:
        """Whether an entry takes back all of another's costs, without having those rows itself."""
        taken = Counter[str]()
        for row in self._costs(old):
            taken[row.account] += round(100 * row.written)
        for row in self._costs(new):
            if any(one.account == row.account and one.written * row.written < 0 for one in self._costs(old)):
                taken[row.account] += round(100 * row.written)
        rows = {(row.account, row.written) for row in self._costs(new)}
        is_apart = all((row.account, row.written) not in rows for row in self._costs(old))
        return bool(taken) and not any(taken.values()) and is_apart

    def _last(self, group: Sequence[Version]) -> Version:
        """The version that counts. One that only lacks rows is an excerpt, unless it is known to be later."""
        last = group[0]
        for entry in group[1:]:
            is_later = last.own_export or ("" < last.made < entry.made and not self._corrects(last))
            if is_later or not self._repeats(entry, last):
                last = entry
        return last

    def _keep_last(self, group: Sequence[Version]) -> None:
        """Of equal versions the first imported stays, so that a file without news changes nothing."""
        rows = self._contents[self._last(group).id]
        equal = (entry for entry in group if self._contents[entry.id].items() == rows.items())
        kept = min(equal, key=lambda entry: (-len(entry.number), entry.id))
        self.replaced_by |= {entry.id: kept.id for entry in group if entry is not kept}

    def _repeats(self, new: Version, old: Version) -> bool:
        part, whole = self._contents[new.id], self._contents[old.id]
        return part.items() <= whole.items() or part <= whole  # the first is quicker, and mostly enough

    def _revises(self, new: Version, old: Version) -> bool:
        """Whether an entry takes another's place. A payment, a reversal or a transfer adds to it instead."""
        if self._repeats(old, new):
            return True
        if self._reverses(new, old) or self._reverses(old, new):
            return False
        one, other = (self._accounts(entry, PostingRole.PAYMENT) for entry in (new, old))
        if one and other and one.isdisjoint(other):  # each bank account numbers its own statements
            return False
        new_total, old_total = (sum(row.written for row in self._costs(entry)) for entry in (new, old))
        one, other = (self._accounts(entry, PostingRole.EXPENSE) for entry in (new, old))
        if new_total * old_total <= Decimal(0):
            return new_total == old_total and one == other != set()
        return new_total == old_total or old.own_export or bool(one & other)

    def _corrects(self, entry: Version) -> bool:
        """Whether an entry takes an amount off an account, as a reversal or a transfer does."""
        roles = PostingRole.EXPENSE, PostingRole.OTHER
        return any(row.amount < 0 and row.role in roles for row in self._postings[entry.id])

    def _costs(self, entry: Version) -> list[Posting]:
        return [row for row in self._postings[entry.id] if row.role is PostingRole.EXPENSE]

    def _accounts(self, entry: Version, role: PostingRole) -> set[str]:
        return {row.account for row in self._postings[entry.id] if row.role is role}

    def _as_row(self, entry: Version) -> Row:
        rows = (self._costs(entry) or self._postings[entry.id]) if entry.id in self._postings else ()
        signature = frozenset((row.text, row.written) for row in rows) or entry.id
        return Row(
            entry.id, entry.file_id, entry.supplier, entry.date, signature, rows[0].account if rows else ""
        )


def _contested(entries: Iterable[Version], key: Callable[[Version], Hashable]) -> list[list[Version]]:
    """The groups of entries with one key that come from several files. Entries stand file by file."""
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return [group for group in groups.values() if group[0].file_id != group[-1].file_id]


def _as_made(entries: Iterable[Version]) -> list[Version]:
    """Kontier's own exports, then the others as imported, but those with a stamp in the order of that."""
    imported = sorted(entries, key=lambda entry: (not entry.own_export, entry.file_id, entry.id))
    stamped = iter(
        sorted((entry for entry in imported if entry.made), key=lambda one: (not one.own_export, one.made))
    )
    return [next(stamped) if entry.made else entry for entry in imported]

"""Rules that people wrote, and proposals for more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from kontier.books.atomic_files import Target, save
from kontier.books.knowledge.expert_checks import RuleChecker
from kontier.books.knowledge.expert_import import import_rules, overwrite, signed
from kontier.books.paging import window
from kontier.books.reviewing.decisions import get_line, refuse_unusable
from kontier.books.suggesting.learning import Learning
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.accounts import Account, current_account
from kontier.domain.choices import one_of
from kontier.domain.files import Source, TableOptions
from kontier.domain.knowledge import (
    ExpertRule,
    ListedRule,
    Preview,
    RuleImport,
    RuleTableFormat,
    WeakAccount,
)
from kontier.domain.lines import Line
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.formats.rule_tables import write_rules
from kontier.formats.sources import Given
from kontier.predict import proposals
from kontier.predict.backtest import Backtest, backtest
from kontier.predict.expert import Matcher, scope
from kontier.store import knowledge, lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.learned import checksum
from kontier.store.state import version


class Expert:
    """A rule that fires puts its account first, under every method. None is made unless a person asks."""

    def __init__(self, store: Store, learning: Learning) -> None:
        self._store, self._learning = store, learning
        self._booked: VersionedCache[Matcher] = VersionedCache()
        self._rehearsal: VersionedCache[Backtest] = VersionedCache()

    def list(self) -> Sequence[ListedRule]:
        """All rules, oldest first."""
        with self._store.reading() as connection:
            accounts = chart(connection)
            return [_listed(rule, accounts) for rule in knowledge.expert_rules(connection)]

    def get(self, rule_id: int) -> ListedRule:
        """One rule."""
        with self._store.reading() as connection:
            return _listed(_get(connection, rule_id), chart(connection))

    def add(self, rule: ExpertRule, *, user: str = "") -> ExpertRule:
        """Put a rule in force. It replaces an inactive one with the same conditions."""
        with self._store.writing() as connection:
            return knowledge.add_rules(connection, [signed(_admitted(connection, rule, 0), user)])[0]

    def change(self, rule_id: int, rule: ExpertRule, *, user: str = "") -> ExpertRule:
        """Give a rule other conditions, another account or another note."""
        with self._store.writing() as connection:
            return overwrite(
                connection, _get(connection, rule_id), _admitted(connection, rule, rule_id), user
            )

    def remove(self, rule_id: int) -> ExpertRule:
        """Take a rule out of force. It will not be proposed again."""
        with self._store.writing() as connection:
            rule = _get(connection, rule_id)
            knowledge.dismiss_rules(connection, [rule_id])
        return rule

    def preview(self, rule: ExpertRule, limit: int | None = 20) -> Preview:
        """What a rule, stored or not, would do to the booked and the open lines. `limit` caps each list."""
        with self._store.reading() as connection:
            rule, accounts = RuleChecker(connection).clean(rule), chart(connection)
            booked, waiting = self._matcher(connection), Matcher(lines.open_lines(connection))
        own = {number for number in accounts if current_account(number, accounts) == rule.account} | {
            rule.account
        }
        past, unbooked = (
            [each.lines[row] for row in reversed(each.rows(rule))] for each in (booked, waiting)
        )
        right = [line for line in past if line.account in own]
        wrong = [line for line in past if line.account not in own]
        shown = (tuple(each[window(0, limit)]) for each in (right, wrong, unbooked))
        return Preview(len(right), len(wrong), len(unbooked), *shown)

    def draft(self, line: Line | int, account: str = "") -> ExpertRule:
        """A rule for lines like this one, or like the stored one with this id. Nothing is saved.

        Without an `account` it takes the line's own, or else the first suggestion.
        """
        with self._store.reading() as connection:
            line = get_line(connection, line).line if isinstance(line, int) else line
            known, booked = knowledge.knowledge(connection), self._matcher(connection)
        account = account.strip() or current_account(line.account, known.chart) or ""
        account = account or "".join(self._learning.predictor().rank([line], 1)[0].accounts)
        return proposals.draft(line, account, booked, known)

    def weak_accounts(
        self, count: int = 5, missed: int | None = 20, progress: Progress = silent
    ) -> Sequence[WeakAccount]:
        """The accounts that a replay of the newest lines missed most often, with proposed rules.

        `missed` caps the lines that are listed for each.
        """
        found = islice(self._weak(progress), window(0, count).stop)
        return [replace(each, missed=each.missed[window(0, missed)]) for each in found]

    def accept(self, key: str, *, user: str = "", progress: Progress = silent) -> ExpertRule:
        """Put a proposed rule in force."""
        return self.add(self._proposed(key, progress), user=user)

    def dismiss(self, key: str, *, user: str = "", progress: Progress = silent) -> ExpertRule:
        """Turn a proposal down for good, and with it all that would take its lines to its account."""
        rule = self._proposed(key, progress)
        with self._store.writing() as connection:
            knowledge.add_rules(connection, [signed(rule, user)], dismissed=True)
        return rule

    def import_table(
        self, file: Given, table: TableOptions | None = None, *, replace: bool = False, user: str = ""
    ) -> RuleImport:
        """Add a table's rules, all or none. A row with a known rule's conditions sets its account and note.

        With `replace`, the rules that the table does not hold are removed.
        """
        return import_rules(self._store, file, table, replace, user)

    def export_table(self, form: RuleTableFormat | str = RuleTableFormat.XLSX) -> Source:
        """All rules as a file for `import_table`."""
        form = one_of(RuleTableFormat, form, "table format")
        return Source(f"expert-rules.{form}", write_rules(self.list(), form))

    def export(self, target: Target, *, replace: bool = False) -> None:
        """Write all rules to an .xlsx or .csv file."""
        save(target, [self.export_table(str(target).rpartition(".")[2].lower()).content], replace)

    def _matcher(self, connection: Connection) -> Matcher:
        now = version(connection)
        stamp = now.identity, now.epoch, checksum(connection)
        return self._booked.get(stamp, lambda: Matcher(lines.training_lines(connection)))

    def _weak(self, progress: Progress) -> Iterator[WeakAccount]:
        with self._store.reading() as connection:
            known, booked = knowledge.knowledge(connection), self._matcher(connection)
            refused = knowledge.expert_rules(connection, dismissed=True)
        unaided = replace(known, expert_rules=())
        rehearsal = self._rehearsal.get((booked, unaided), lambda: backtest(booked.lines, unaided, progress))
        return proposals.weak_accounts(*rehearsal, known, refused)

    def _proposed(self, key: str, progress: Progress) -> ExpertRule:
        for account in self._weak(progress):
            for proposal in account.proposals:
                if proposal.key == key.strip().lower():
                    return proposal.rule
        raise NotFoundError(f'There is no proposal "{key}".', "`kontier expert weak` shows the current ones.")


def _listed(rule: ExpertRule, accounts: Mapping[str, Account]) -> ListedRule:
    account = accounts.get(rule.account, Account(rule.account))
    successor = current_account(rule.account, accounts) if account.closed else ""
    return ListedRule(rule, account.name, not account.closed, successor or "")


def _get(connection: Connection, rule_id: int) -> ExpertRule:
    for rule in knowledge.expert_rules(connection):
        if rule.id == rule_id:
            return rule
    raise NotFoundError(f"There is no rule {rule_id}.", "`kontier expert list` shows the rules.")


def _admitted(connection: Connection, rule: ExpertRule, own_id: int) -> ExpertRule:
    """The rule as it may be stored: on an open account, and the only one with its conditions."""
    rule = RuleChecker(connection).clean(rule)
    refuse_unusable(connection, [rule.account])
    for other in knowledge.expert_rules(connection):
        if other.id != own_id and scope(other) == scope(rule):
            if _listed(other, chart(connection)).active:
                cause = f"Rule {other.id} has the same conditions, and says {other.account}."
                raise ConflictError(cause, "Change or remove that one.")
            knowledge.dismiss_rules(connection, [other.id])
    return rule

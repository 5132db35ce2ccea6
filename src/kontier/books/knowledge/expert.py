"""Rules that people wrote, and proposals for more."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from kontier.books.atomic_files import Target, save
from kontier.books.changes import Change, RuleState, rule_label, rule_summary, undo_rows
from kontier.books.knowledge.expert_checks import RuleChecker
from kontier.books.knowledge.expert_codings import for_any_amount, with_clean_coding
from kontier.books.knowledge.expert_import import import_rules, read_table, replace_rule, with_author
from kontier.books.knowledge.expert_reach import RuleReach
from kontier.books.paging import page_slice
from kontier.books.reviewing.decisions import get_line, require_open_accounts
from kontier.books.reviewing.typed_codings import format_treatment
from kontier.books.suggesting.predictor_cache import PredictorCache
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.accounts import Account, current_account
from kontier.domain.choices import one_of
from kontier.domain.coding import Coding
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
from kontier.domain.review import Action
from kontier.formats.rule_tables import write_rules
from kontier.formats.sources import Given
from kontier.i18n.messages import Message
from kontier.predict import proposals
from kontier.predict.backtest import Backtest, backtest
from kontier.predict.expert import ExpertRuleMatcher, normalised_conditions
from kontier.store import knowledge, lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.state import version
from kontier.store.training_checksum import checksum


class Expert:
    """The expert rules. One that matches a line puts its account first, under every method.

    Kontier proposes rules, but only a person puts one in force. Every change is a step on the trail.
    """

    def __init__(self, store: Store, learning: PredictorCache) -> None:
        self._store, self._learning = store, learning
        self._matcher_cache: VersionedCache[ExpertRuleMatcher] = VersionedCache()
        self._backtest_cache: VersionedCache[Backtest] = VersionedCache()

    def list(self) -> Sequence[ListedRule]:
        """All rules, oldest first."""
        with self._store.reading() as connection:
            accounts = chart(connection)
            return [_with_account_state(rule, accounts) for rule in knowledge.expert_rules(connection)]

    def get(self, rule_id: int) -> ListedRule:
        """One rule."""
        with self._store.reading() as connection:
            return _with_account_state(_get_rule(connection, rule_id), chart(connection))

    def add(self, rule: ExpertRule, *, user: str = "") -> ExpertRule:
        """Put a rule in force. It replaces an inactive one with the same conditions."""
        with self._changing(user) as (connection, record):
            (added,) = knowledge.add_rules(
                connection, [with_author(_prepare_for_storing(connection, rule, 0), user)]
            )
            record(Message("expert.added", rule=rule_label(added)))
            return added

    def change(self, rule_id: int, rule: ExpertRule, *, user: str = "") -> ExpertRule:
        """Give a rule other conditions, another coding or another note."""
        with self._changing(user) as (connection, record):
            old = _get_rule(connection, rule_id)
            new = replace_rule(connection, old, _prepare_for_storing(connection, rule, rule_id), user)
            record(Message("expert.changed", rule=rule_label(new), old=rule_summary(old)))
            return new

    def remove(self, rule_id: int, *, user: str = "") -> ExpertRule:
        """Take a rule out of force. It will not be proposed again."""
        with self._changing(user) as (connection, record):
            rule = _get_rule(connection, rule_id)
            knowledge.dismiss_rules(connection, [rule_id])
            record(Message("expert.removed", rule=rule_label(rule)))
        return rule

    def checked(self, rule: ExpertRule) -> ExpertRule:
        """A rule as it would be stored. Raises `InputError` if it could never work."""
        with self._store.reading() as connection:
            return RuleChecker(connection).clean(rule)

    def preview(self, rule: ExpertRule, limit: int | None = 20) -> Preview:
        """What a rule, stored or not, would do beside the other rules. `limit` caps each list of lines.

        A rule with the `id` of a stored one is tried in its place.
        """
        with self._store.reading() as connection:
            rule = RuleChecker(connection).clean(rule)
            return RuleReach(connection, self._learning).preview(
                rule, self._booked_matcher(connection), limit
            )

    def draft(self, line: Line | int, account: str = "") -> ExpertRule:
        """A rule for lines like this one, or like the stored one with this id. Nothing is saved.

        Without an `account` it takes the line's own, or else the first suggestion. On its own account, a
        stored line gives the rule its split and treatment too.
        """
        with self._store.reading() as connection:
            coding: Coding = ()
            if isinstance(line, int):
                stored = get_line(connection, line)
                line, coding = stored.line, for_any_amount(stored.parts, stored.line.amount)
            current_knowledge, matcher = knowledge.knowledge(connection), self._booked_matcher(connection)
        account = account.strip() or current_account(line.account, current_knowledge.chart) or ""
        account = account or "".join(self._learning.predictor().rank([line], 1)[0].accounts)
        rule = proposals.draft_rule(line, account, matcher, current_knowledge)
        return with_clean_coding(replace(rule, coding=coding)) if account == line.account else rule

    def weak_accounts(
        self, count: int = 5, missed: int | None = 20, progress: Progress = silent
    ) -> Sequence[WeakAccount]:
        """The accounts that a replay of the newest lines missed most often, with proposed rules.

        `missed` caps the lines that are listed for each.
        """
        weakest = islice(self._find_weak_accounts(progress), page_slice(0, count).stop)
        return [replace(account, missed=account.missed[page_slice(0, missed)]) for account in weakest]

    def accept(self, key: str, *, user: str = "", progress: Progress = silent) -> ExpertRule:
        """Put a proposed rule in force."""
        return self.add(self._proposed_rule(key, progress), user=user)

    def dismiss(self, key: str, *, user: str = "", progress: Progress = silent) -> ExpertRule:
        """Turn a proposal down for good, along with any other that would book its lines to its account."""
        rule = self._proposed_rule(key, progress)
        with self._changing(user) as (connection, record):
            knowledge.add_rules(connection, [with_author(rule, user)], dismissed=True)
            record(Message("expert.dismissed", rule=rule_summary(rule)))
        return rule

    def import_table(
        self, file: Given, table: TableOptions | None = None, *, replace: bool = False, user: str = ""
    ) -> RuleImport:
        """Add a table's rules, all or none. A row with a known rule's conditions sets its coding and note.

        With `replace`, the rules that the table does not hold are removed.
        """
        read = read_table(file, table)
        with self._changing(user) as (connection, record):
            outcome = import_rules(connection, read, replace, user)
            counts = {"added": len(outcome.added), "changed": outcome.changed, "removed": outcome.removed}
            record(Message("expert.imported", name=read.name, **counts))
        return outcome

    def export_table(self, form: RuleTableFormat | str = RuleTableFormat.XLSX) -> Source:
        """All rules as a file for `import_table`."""
        form = one_of(RuleTableFormat, form)
        return Source(f"expert-rules.{form}", write_rules(self.list(), form, format_treatment))

    def export(self, target: Target, *, replace: bool = False) -> None:
        """Write all rules to an .xlsx or .csv file."""
        save(target, [self.export_table(str(target).rpartition(".")[2].lower()).content], replace)

    @contextmanager
    def _changing(self, user: str) -> Iterator[tuple[Connection, Callable[[Message], None]]]:
        """A transaction, and the function that ends it by putting the change on the trail."""
        with self._store.writing() as connection:
            change, reach = Change(connection, Action.RULE), RuleReach(connection, self._learning)
            yield connection, lambda what: change.record(what, user, reach.effects_since())

    def _booked_matcher(self, connection: Connection) -> ExpertRuleMatcher:
        """An index of the booked lines for matching rules, cached until they change."""
        now = version(connection)
        history_version = now.identity, now.epoch, checksum(connection)
        return self._matcher_cache.get(
            history_version, lambda: ExpertRuleMatcher(lines.training_lines(connection))
        )

    def _find_weak_accounts(self, progress: Progress) -> Iterator[WeakAccount]:
        """The accounts that a backtest without expert rules missed most, worst first."""
        with self._store.reading() as connection:
            current_knowledge, matcher = knowledge.knowledge(connection), self._booked_matcher(connection)
            dismissed = knowledge.expert_rules(connection, dismissed=True)
        without_rules = replace(current_knowledge, expert_rules=())
        result = self._backtest_cache.get(
            (matcher, without_rules), lambda: backtest(matcher.lines, without_rules, progress)
        )
        return proposals.weak_accounts(*result, current_knowledge, dismissed)

    def _proposed_rule(self, key: str, progress: Progress) -> ExpertRule:
        for account in self._find_weak_accounts(progress):
            for proposal in account.proposals:
                if proposal.key == key.strip().lower():
                    return proposal.rule
        raise NotFoundError("expert.proposal_not_found", key=key)


def undo_change(connection: Connection, data: str) -> None:
    """Take back a change of the rules, unless a rule would come back that a newer one contradicts."""
    before = RuleState(connection).contradictions()
    undo_rows(connection, data)
    after = RuleState(connection)
    for pair in sorted(after.contradictions() - before):
        raise ConflictError("expert.undo_contradicts", rules=after.named(pair))


def _with_account_state(rule: ExpertRule, accounts: Mapping[str, Account]) -> ListedRule:
    known = [accounts.get(number, Account(number)) for number in rule.accounts]
    closed = [account.number for account in known if account.closed]
    successor = current_account(closed[0], accounts) if closed else ""
    return ListedRule(rule, known[0].name, not closed, successor or "")


def _get_rule(connection: Connection, rule_id: int) -> ExpertRule:
    for rule in knowledge.expert_rules(connection):
        if rule.id == rule_id:
            return rule
    raise NotFoundError("expert.rule_not_found", rule=rule_id)


def _prepare_for_storing(connection: Connection, rule: ExpertRule, replaced_id: int) -> ExpertRule:
    """Clean a rule for storing. Refuses a closed account, and an active rule with the same conditions.

    An inactive rule with the same conditions is dismissed.
    """
    rule = RuleChecker(connection).clean(rule)
    require_open_accounts(connection, rule.accounts)
    for other in knowledge.expert_rules(connection):
        if other.id != replaced_id and normalised_conditions(other) == normalised_conditions(rule):
            if _with_account_state(other, chart(connection)).active:
                raise ConflictError("expert.same_conditions", rule=other.id, account=other.account)
            knowledge.dismiss_rules(connection, [other.id])
    return rule

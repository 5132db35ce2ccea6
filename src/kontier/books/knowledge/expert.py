"""Rules that people wrote, and proposals for more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from kontier.books.atomic_files import Target, save
from kontier.books.knowledge.expert_checks import RuleChecker
from kontier.books.knowledge.expert_codings import for_any_amount, with_clean_coding
from kontier.books.knowledge.expert_import import import_rules, replace_rule, with_author
from kontier.books.paging import page_slice
from kontier.books.posting.poster import Poster
from kontier.books.reviewing.decisions import get_line, require_open_accounts
from kontier.books.reviewing.typed_codings import format_treatment
from kontier.books.suggesting.ledger_amounts import LedgerAmounts, is_foreign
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
from kontier.formats.rule_tables import write_rules
from kontier.formats.sources import Given
from kontier.predict import proposals
from kontier.predict.backtest import Backtest, backtest
from kontier.predict.expert import AS_PRINTED, AmountOf, ExpertRuleMatcher, normalised_conditions
from kontier.store import knowledge, lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.state import version
from kontier.store.training_checksum import checksum


class Expert:
    """The expert rules. One that matches a line puts its account first, under every method.

    Kontier proposes rules, but only a person puts one in force.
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
        with self._store.writing() as connection:
            return knowledge.add_rules(
                connection, [with_author(_prepare_for_storing(connection, rule, 0), user)]
            )[0]

    def change(self, rule_id: int, rule: ExpertRule, *, user: str = "") -> ExpertRule:
        """Give a rule other conditions, another coding or another note."""
        with self._store.writing() as connection:
            return replace_rule(
                connection,
                _get_rule(connection, rule_id),
                _prepare_for_storing(connection, rule, rule_id),
                user,
            )

    def remove(self, rule_id: int) -> ExpertRule:
        """Take a rule out of force. It will not be proposed again."""
        with self._store.writing() as connection:
            rule = _get_rule(connection, rule_id)
            knowledge.dismiss_rules(connection, [rule_id])
        return rule

    def checked(self, rule: ExpertRule) -> ExpertRule:
        """A rule as it would be stored. Raises `InputError` if it could never work."""
        with self._store.reading() as connection:
            return RuleChecker(connection).clean(rule)

    def preview(self, rule: ExpertRule, limit: int | None = 20) -> Preview:
        """What a rule, stored or not, would do to the booked and the open lines. `limit` caps each list."""
        with self._store.reading() as connection:
            rule, accounts = RuleChecker(connection).clean(rule), chart(connection)
            booked_matcher, open_matcher = (
                self._booked_matcher(connection),
                ExpertRuleMatcher(lines.open_lines(connection)),
            )
            amount_of = self._ledger_amounts(connection, rule, [booked_matcher, open_matcher])
        rule_accounts = {
            number for number in accounts if current_account(number, accounts) in rule.accounts
        } | set(rule.accounts)
        booked_matches, open_matches = (
            [matcher.lines[row] for row in reversed(matcher.rows(rule, amount_of))]
            for matcher in (booked_matcher, open_matcher)
        )
        right = [line for line in booked_matches if line.account in rule_accounts]
        wrong = [line for line in booked_matches if line.account not in rule_accounts]
        listed = (tuple(group[page_slice(0, limit)]) for group in (right, wrong, open_matches))
        return Preview(len(right), len(wrong), len(open_matches), *listed)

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
        with self._store.writing() as connection:
            knowledge.add_rules(connection, [with_author(rule, user)], dismissed=True)
        return rule

    def import_table(
        self, file: Given, table: TableOptions | None = None, *, replace: bool = False, user: str = ""
    ) -> RuleImport:
        """Add a table's rules, all or none. A row with a known rule's conditions sets its coding and note.

        With `replace`, the rules that the table does not hold are removed.
        """
        return import_rules(self._store, file, table, replace, user)

    def export_table(self, form: RuleTableFormat | str = RuleTableFormat.XLSX) -> Source:
        """All rules as a file for `import_table`."""
        form = one_of(RuleTableFormat, form)
        return Source(f"expert-rules.{form}", write_rules(self.list(), form, format_treatment))

    def export(self, target: Target, *, replace: bool = False) -> None:
        """Write all rules to an .xlsx or .csv file."""
        save(target, [self.export_table(str(target).rpartition(".")[2].lower()).content], replace)

    def _ledger_amounts(
        self, connection: Connection, rule: ExpertRule, matchers: Sequence[ExpertRuleMatcher]
    ) -> AmountOf:
        """Converts the lines that meet a rule's other conditions."""
        if rule.min_amount is None and rule.max_amount is None:
            return AS_PRINTED
        client, _ = self._learning.client(connection)
        wider = replace(rule, min_amount=None, max_amount=None)
        matches = (matcher.lines[row] for matcher in matchers for row in matcher.rows(wider))
        foreign = {line.invoice_id for line in matches if is_foreign(line, client)}
        return LedgerAmounts(client, Poster(connection, client).posted(foreign) if foreign else ())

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

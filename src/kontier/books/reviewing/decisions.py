"""Changing lines on a person's word, within one transaction: the checks, the booking, the trail."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from kontier.domain.accounts import current_account
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Action, Step
from kontier.domain.stored import StoredLine
from kontier.domain.suggestions import Advice
from kontier.store import accounts, lines, reconciliation, review, suppliers, trail
from kontier.store.trail import Change


def get_line(connection: Connection, line_id: int) -> StoredLine:
    """A line that must exist."""
    for found in lines.stored(connection, [line_id]):
        return found
    raise NotFoundError(f"There is no line {line_id}.", "`kontier lines list` shows the lines.")


def claim(connection: Connection, line_id: int, revision: int | None, user: str) -> StoredLine:
    """A line that this person may change: not exported, and as they last saw it.

    Without a `revision`, they are taken not to have seen another person's decision.
    """
    stored = get_line(connection, line_id)
    _refuse_exported([stored])
    line = stored.line
    if revision == line.revision:
        return stored
    last = trail.last_standing(connection, [line_id]).get(line_id)
    if revision is None and not (last and line.origin is Origin.DECISION and last.user != user):
        return stored
    state = f"booked to {line.account}" if line.account else "open"
    if revision is None and last:
        remedy = f"To overrule that, add --revision {line.revision}."
        raise ConflictError(f"Line {line_id} is already {state}, by {last.user or 'someone else'}.", remedy)
    entries = trail.entries(connection, line_id, "", 0, 1).items
    by_person = entries and entries[0].step == line.revision
    who = (entries[0].user or "Someone") if by_person else "An import, a reconciliation or an export"
    cause = f"{who} changed line {line_id} since you saw it; it is now {state}."
    raise ConflictError(cause, "Look at it again before you decide.")


def refuse_unusable(connection: Connection, numbers: Iterable[str]) -> None:
    """Only an open account of the chart takes postings."""
    for number in numbers:
        account = accounts.get(connection, number)
        if not account:
            raise InputError(
                f'There is no account "{number}".', "Check the number, or add the account first."
            )
        if account.closed:
            successor = current_account(number, accounts.chart(connection))
            remedy = f"Its successor is {successor}." if successor else "Choose another, or reopen it."
            raise InputError(f"Account {number} is closed.", remedy)


def booking(
    line: Line,
    account: str,
    advice: Advice | None,
    tax_key: str | None,
    cost_centre: str | None,
    *,
    once: bool,
) -> Booking:
    """Where the person names no tax key or cost centre, the line's own or else the suggested one counts."""
    suggested = (
        next((each for each in advice.suggestions if each.account == account), None) if advice else None
    )
    # A booked line's tax key belongs to its old account.
    own_key = line.tax_key if line.account in ("", account) else ""
    if tax_key is None:
        tax_key = own_key or (suggested.tax_key if suggested else line.tax_key)
    if cost_centre is None:
        cost_centre = line.cost_centre or (suggested.cost_centre if suggested else "")
    return Booking(line.id, account, Origin.DECISION, tax_key.strip(), cost_centre.strip(), once)


def conclude(
    connection: Connection,
    before: Mapping[int, StoredLine | None],
    action: Action,
    user: str,
    advice: Mapping[int, Advice] | None = None,
) -> Step:
    """Put a step on the trail. Accepting another account than the first suggested is correcting."""
    after = _after_overruling(connection, before)
    changes = []
    for stored in after:
        shown = (advice or {}).get(stored.line.id)
        agreed = shown and [each.account for each in shown.suggestions[:1]] == [stored.line.account]
        done = Action.CORRECT if action is Action.ACCEPT and not agreed else action
        changes.append(Change(done, before[stored.line.id], stored, shown))
    return Step(trail.record(connection, changes, user), tuple(after))


def take_back(connection: Connection, step: int, user: str) -> Step:
    """Put a step's lines back as they were, unless something has happened to them since."""
    recorded = trail.recorded(connection, step)
    if not recorded:
        raise NotFoundError(f"There is no step {step} to undo.", "`kontier review trail` shows the steps.")
    current = {each.line.id: each for each in lines.stored(connection, [each.line_id for each in recorded])}
    _refuse_exported(current.values())
    _refuse_changed(connection, step, recorded, current)
    earlier = [each.before for each in recorded if each.before]
    if made := [each.line_id for each in recorded if not each.before]:
        review.join(connection, earlier[0].booking.line_id, earlier[0].amount, made)
    lines.book(connection, [each.booking for each in earlier])
    review.postpone(connection, [each.booking.line_id for each in earlier if each.postponed])
    first = current[recorded[0].line_id]
    if earlier[0].creditor != recorded[0].creditor == first.creditor:
        suppliers.set_creditor(connection, first.supplier_id, earlier[0].creditor)
    after = _after_overruling(connection, current)
    gone = [replace(current[each], line=replace(current[each].line, account="")) for each in made]
    changes = [Change(Action.UNDO, current[each.line.id], each) for each in (*after, *gone)]
    return Step(trail.record(connection, changes, user, undoes=step), tuple(after))


def _after_overruling(connection: Connection, before: Mapping[int, StoredLine | None]) -> list[StoredLine]:
    """The lines as they now are. Accounts inferred from one that no longer stands do not stand either."""
    after = lines.stored(connection, before)
    overruled = {
        now.line.invoice_id
        for now in after
        if (old := before[now.line.id])
        and old.line.account
        and (old.line.account, old.line.amount) != (now.line.account, now.line.amount)
    }
    reconciliation.unsettle(connection, overruled)
    return lines.stored(connection, before) if overruled else after


def _refuse_changed(
    connection: Connection, step: int, recorded: Sequence[trail.Recorded], current: Mapping[int, StoredLine]
) -> None:
    last, chart = trail.last_standing(connection, current), accounts.chart(connection)
    for each in recorded:
        if each.line_id not in current:
            raise ConflictError(f"Line {each.line_id} is no longer in the books.")
        if (later := last[each.line_id]).step != step:
            cause = f"{later.user or 'Someone'} changed line {each.line_id} afterwards."
            raise ConflictError(cause, f"Undo step {later.step} first.")
        if current[each.line_id].line.account not in (each.account, current_account(each.account, chart)):
            cause = f"An import or a reconciliation changed line {each.line_id} afterwards."
            raise ConflictError(cause, "Decide it anew.")


def _refuse_exported(stored: Iterable[StoredLine]) -> None:
    for each in stored:
        if each.batch:
            remedy = "Withdraw that batch first, or correct the posting in the ledger."
            raise ConflictError(f"Line {each.line.id} went out in export batch {each.batch}.", remedy)

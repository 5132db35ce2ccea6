"""Printing expert rules, their previews and the weak accounts."""

from collections.abc import Callable, Sequence

from kontier.cli.listing import LINE_COLUMNS
from kontier.cli.options import Format
from kontier.cli.output import say, show, show_json, warn
from kontier.domain.knowledge import ExpertRule, ListedRule, Preview, Proposal, WeakAccount
from kontier.i18n.languages import Language
from kontier.wording.knowledge import RuleWording

_PROPOSAL: dict[str, Callable[[Proposal], object]] = {
    "proposal": lambda each: each.key,
    "when": lambda each: RuleWording().expert(each.rule),
    "account": lambda each: each.rule.account,
    "fixes": lambda each: each.fixes,
    "breaks": lambda each: each.breaks,
}


def rule_columns(language: Language) -> dict[str, Callable[[ListedRule], object]]:
    """The columns of a list of rules."""
    return {
        "rule": lambda each: each.rule.id,
        "when": lambda each: RuleWording(language).expert(each.rule),
        "account": lambda each: each.rule.account,
        "name": lambda each: each.account_name,
        "state": _state,
        "note": lambda each: each.rule.note,
        "author": lambda each: each.rule.author,
        "created": lambda each: each.rule.created,
    }


def sentence(rule: ExpertRule) -> str:
    """A rule in one sentence."""
    return f"{RuleWording().expert(rule)}: account {rule.account}."


def tally(rule: ExpertRule, preview: Preview) -> str:
    """A preview in one sentence."""
    if preview.right or preview.wrong or preview.open:
        return (
            f"Booked lines: {preview.right:,} right, {preview.wrong:,} wrong. Open lines: {preview.open:,}."
        )
    hint = " --supplier takes the full name, and --topic a part of it." if rule.supplier else ""
    return f"It fires on no line in the books so far.{hint}"


def show_preview(rule: ExpertRule, preview: Preview, form: Format) -> None:
    """Print the lines that a rule fires on, the wrong ones first."""
    if form is Format.JSONL:
        show_json([{"rule": rule, "preview": preview}])
        return
    if form is Format.TABLE:
        say(f"{sentence(rule)}\n{tally(rule, preview)}\n")
    groups = {"wrong": preview.wrong_lines, "right": preview.right_lines, "open": preview.open_lines}
    results = {line.id: result for result, lines in groups.items() for line in lines}
    lines = [line for each in groups.values() for line in each]
    show(lines, form, {"result": lambda line: results[line.id], **LINE_COLUMNS})


def show_weak(accounts: Sequence[WeakAccount], form: Format) -> None:
    """Print each account with its missed lines and proposals; as CSV, the proposals alone."""
    proposals = [proposal for each in accounts for proposal in each.proposals]
    if form is Format.JSONL:
        show_json(accounts)
    elif form is Format.CSV:
        show(proposals, form, _PROPOSAL)
    else:
        for each in accounts:
            _show_account(each)
    if not accounts:
        warn("The replay missed no line, or there are too few to replay.")
    elif proposals:
        warn("A proposal does nothing until you answer: `kontier expert accept KEY`, or `dismiss KEY`.")


def _show_account(weak: WeakAccount) -> None:
    account = weak.account
    title = " ".join(filter(None, dict.fromkeys((account.number, account.name))))
    say(f"{title}: {weak.misses:,} of {weak.lines:,} lines missed")
    say(f"Handbook: {account.description}" if account.description else "It has no handbook text.")
    suggested = {each.line.id: each.suggested for each in weak.missed}
    columns = {name: cell for name, cell in LINE_COLUMNS.items() if name != "account"}
    show(
        [each.line for each in weak.missed],
        Format.TABLE,
        columns | {"suggested": lambda line: suggested[line.id]},
    )
    say("" if weak.proposals else "No rule would reliably help.")
    show(weak.proposals, Format.TABLE, _PROPOSAL)
    say()


def _state(listed: ListedRule) -> str:
    if listed.active:
        return "active"
    return "inactive: account closed" + (f", succeeded by {listed.successor}" if listed.successor else "")

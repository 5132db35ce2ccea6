"""Prints expert rules, their previews and the weak accounts."""

from collections.abc import Callable, Sequence

from kontier.cli.listing import LINE_COLUMNS
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, warn
from kontier.domain.knowledge import ExpertRule, ListedRule, Preview, Proposal, WeakAccount
from kontier.i18n.localizer import active_localizer, ngettext, pgettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.knowledge import RuleWording, preview_remarks


def rule_columns() -> dict[str, Callable[[ListedRule], object]]:
    """The columns of a list of rules."""
    wording = RuleWording(active_localizer().language)
    return {
        "rule": lambda listed: listed.rule.id,
        "when": lambda listed: wording.expert(listed.rule),
        "account": lambda listed: listed.rule.account,
        "name": lambda listed: listed.account_name,
        "state": _state_label,
        "note": lambda listed: listed.rule.note,
        "author": lambda listed: listed.rule.author,
        "created": lambda listed: listed.rule.created,
        "coding": lambda listed: wording.coding(listed.rule),
    }


def rule_sentence(rule: ExpertRule) -> str:
    """A rule's conditions and coding, in one sentence."""
    wording = RuleWording(active_localizer().language)
    if rule.coding:
        return f"{wording.expert(rule)}: {wording.coding(rule)}."
    return _(
        "{conditions}: account {account}.",
        conditions=wording.expert(rule),
        account=rule.account,
    )


def preview_sentence(rule: ExpertRule, preview: Preview) -> str:
    """How many lines a rule gets right and wrong, and where other rules win."""
    remarks = preview_remarks(preview, active_localizer())
    if preview.right or preview.wrong or preview.open or remarks:
        counts = _(
            "Booked lines: {right} right, {wrong} wrong. Open lines: {open}.",
            right=preview.right,
            wrong=preview.wrong,
            open=preview.open,
        )
        return "\n".join([counts, *remarks])
    hint = " " + _("--supplier takes the full name, and --topic a part of it.") if rule.supplier else ""
    return _("It fires on no line in the books so far.") + hint


def show_preview(rule: ExpertRule, preview: Preview, output_format: OutputFormat) -> None:
    """Print the lines that a rule fires on, the wrong ones first."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([{"rule": rule, "preview": preview}])
        return
    if output_format is OutputFormat.TABLE:
        print_line(f"{rule_sentence(rule)}\n{preview_sentence(rule, preview)}\n")
    groups = {"wrong": preview.wrong_lines, "right": preview.right_lines, "open": preview.open_lines}
    results = {line.id: result for result, lines in groups.items() for line in lines}
    lines = [line for group in groups.values() for line in group]
    print_rows(lines, output_format, {"result": lambda line: _result_label(results[line.id]), **LINE_COLUMNS})


def show_weak_accounts(accounts: Sequence[WeakAccount], output_format: OutputFormat) -> None:
    """Print each account with its missed lines and proposals; as CSV, the proposals alone."""
    proposals = [proposal for account in accounts for proposal in account.proposals]
    if output_format is OutputFormat.JSONL:
        print_json_lines(accounts)
    elif output_format is OutputFormat.CSV:
        print_rows(proposals, output_format, _proposal_columns())
    else:
        for account in accounts:
            _show_account(account)
    if not accounts:
        warn(_("The replay missed no line, or there are too few to replay."))
    elif proposals:
        warn(_("A proposal does nothing until you answer: `kontier expert accept KEY`, or `dismiss KEY`."))


def _result_label(result: str) -> str:
    return {
        "wrong": pgettext("state", "wrong"),
        "right": pgettext("state", "right"),
        "open": pgettext("state", "open"),
    }[result]


def _show_account(weak_account: WeakAccount) -> None:
    account = weak_account.account
    title = " ".join(filter(None, dict.fromkeys((account.number, account.name))))
    print_line(
        ngettext(
            "{account}: {misses} of {count} line missed",
            "{account}: {misses} of {count} lines missed",
            weak_account.lines,
            account=title,
            misses=weak_account.misses,
        )
    )
    print_line(
        _("Handbook: {text}", text=account.description)
        if account.description
        else _("It has no handbook text.")
    )
    suggested = {miss.line.id: miss.suggested for miss in weak_account.missed}
    columns = {name: cell for name, cell in LINE_COLUMNS.items() if name != "account"}
    print_rows(
        [miss.line for miss in weak_account.missed],
        OutputFormat.TABLE,
        columns | {"suggested": lambda line: suggested[line.id]},
    )
    print_line("" if weak_account.proposals else _("No rule would reliably help."))
    print_rows(weak_account.proposals, OutputFormat.TABLE, _proposal_columns())
    print_line()


def _proposal_columns() -> dict[str, Callable[[Proposal], object]]:
    wording = RuleWording(active_localizer().language)
    return {
        "proposal": lambda proposal: proposal.key,
        "when": lambda proposal: wording.expert(proposal.rule),
        "account": lambda proposal: proposal.rule.account,
        "fixes": lambda proposal: proposal.fixes,
        "breaks": lambda proposal: proposal.breaks,
    }


def _state_label(listed: ListedRule) -> str:
    if listed.active:
        return pgettext("state", "active")
    if listed.successor:
        return _("inactive: account closed, succeeded by {successor}", successor=listed.successor)
    return _("inactive: account closed")

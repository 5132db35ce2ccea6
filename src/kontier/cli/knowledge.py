"""Commands for topics and learned rules."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.effects import changing
from kontier.cli.labels import value_label
from kontier.cli.listing import (
    LINE_COLUMNS,
    LimitOption,
    ListingGroup,
    OffsetOption,
    ReplaceOption,
    lines_phrase,
    show_page,
)
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, LanguageOption, OutputFormat
from kontier.cli.output import print_line, show_progress
from kontier.cli.typed_options import UserOption
from kontier.domain.knowledge import LearnedRule, RuleFilter, RuleKind, Topic, TopicKind
from kontier.i18n.localizer import active_localizer, ngettext, pgettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.knowledge import RuleWording

app = typer.Typer()
topics = typer.Typer(
    cls=ListingGroup, help="List the words and phrases that connect lines; block one, or add one."
)
rules = typer.Typer(cls=ListingGroup, help="List and export the rules learned from the history.")

TopicArgument = Annotated[str, typer.Argument(help="The word or phrase.")]
KindOption = Annotated[
    TopicKind, typer.Option(case_sensitive=False, help="A topic of descriptions, or of suppliers' names.")
]
AccountOption = Annotated[str, typer.Option(help="Only rules for this account.")]
SupplierOption = Annotated[str, typer.Option(help="Only rules on a supplier with these words in its name.")]
WordOption = Annotated[str, typer.Option(help="Only rules with these words in their conditions.")]
RuleKindOption = Annotated[
    RuleKind | None, typer.Option(case_sensitive=False, help="Only rules of this kind.")
]
ConfidenceOption = Annotated[float, typer.Option(min=0, max=1, help="The least confidence, from 0 to 1.")]
SupportOption = Annotated[int, typer.Option(min=0, help="The least number of lines that a rule got right.")]

_TOPIC_COLUMNS: dict[str, Callable[[Topic], object]] = {
    "topic": lambda topic: topic.text,
    "kind": lambda topic: topic.kind,
    "lines": lambda topic: topic.lines,
    "chosen": lambda topic: (
        pgettext("state", "added") if topic.added else pgettext("state", "blocked") if topic.blocked else ""
    ),
}


@topics.command("list")
def list_topics(
    search: Annotated[str, typer.Argument(help="Words to search for.", show_default=False)] = "",
    kind: Annotated[
        TopicKind | None, typer.Option(case_sensitive=False, help="Only this set of topics.")
    ] = None,
    min_lines: Annotated[int, typer.Option(min=1, help="Only topics that this many lines have.")] = 1,
    chosen: Annotated[bool, typer.Option("--chosen", help="Only added and blocked topics.")] = False,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the topics of the booked lines, the most frequent first."""
    with Books(location) as books:
        page = books.topics.list(search, kind, min_lines, chosen=chosen, offset=offset, limit=limit or None)
    show_page(
        page,
        output_format,
        _TOPIC_COLUMNS,
        _("No topics were found."),
        ngettext("{count} topic", "{count} topics", page.total),
    )


@topics.command()
def block(
    topic: TopicArgument,
    kind: KindOption = TopicKind.DESCRIPTION,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Stop using a topic as evidence. A blocked word also drops out of every phrase."""
    with changing(location) as books:
        print_line(
            _(
                'Blocked the {kind} topic "{topic}".',
                kind=value_label(kind),
                topic=books.topics.block(topic, kind, user=user).text,
            )
        )


@topics.command()
def add(
    topic: TopicArgument,
    kind: KindOption = TopicKind.DESCRIPTION,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Add a topic that would be passed over, such as a firm's own abbreviation or a long phrase."""
    with changing(location) as books:
        print_line(
            _(
                'Added the {kind} topic "{topic}".',
                kind=value_label(kind),
                topic=books.topics.add(topic, kind, user=user).text,
            )
        )


@topics.command()
def undo(
    topic: TopicArgument,
    kind: KindOption = TopicKind.DESCRIPTION,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Take back the adding or blocking of a topic."""
    with changing(location) as books:
        choice = books.topics.undo(topic, kind, user=user)
    if choice.blocked:
        print_line(
            _('The {kind} topic "{topic}" is no longer blocked.', kind=value_label(kind), topic=choice.text)
        )
    else:
        print_line(
            _('The {kind} topic "{topic}" is no longer added.', kind=value_label(kind), topic=choice.text)
        )


@rules.command("list")
def list_rules(
    account: AccountOption = "",
    supplier: SupplierOption = "",
    word: WordOption = "",
    kind: RuleKindOption = None,
    min_confidence: ConfidenceOption = 0,
    min_support: SupportOption = 0,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the learned rules, the most confident first. Confidence is right / (lines + 5)."""
    rule_filter = RuleFilter(account.strip(), supplier, word, kind, min_confidence, min_support)
    with Books(location) as books, show_progress() as report_progress:
        page = books.rules.list(rule_filter, offset, limit or None, report_progress)
    columns: dict[str, Callable[[LearnedRule], object]] = {
        "rule": lambda rule: rule.key,
        "says": RuleWording(active_localizer().language).learned,
        "account": lambda rule: rule.account,
        "name": lambda rule: rule.account_name,
        "kind": lambda rule: rule.kind,
        "confidence": lambda rule: rule.confidence,
    }
    show_page(
        page,
        output_format,
        columns,
        _("No rules were found."),
        ngettext("{count} rule", "{count} rules", page.total),
    )


@rules.command()
def postings(
    rule: Annotated[str, typer.Argument(help="The rule's key, as the list shows it.")],
    opposing: Annotated[
        bool, typer.Option("--opposing", help="The lines on other accounts instead.")
    ] = False,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the booked lines that a rule counts, newest first."""
    with Books(location) as books, show_progress() as report_progress:
        learned_rule = books.rules.get(rule, report_progress)
        page = books.rules.postings(
            learned_rule.conditions,
            learned_rule.account,
            opposing=opposing,
            offset=offset,
            limit=limit or None,
        )
    if output_format is OutputFormat.TABLE:
        print_line(RuleWording(active_localizer().language).learned(learned_rule))
    show_page(page, output_format, LINE_COLUMNS, _("No lines were found."), lines_phrase(page.total))


@rules.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="The file to write; standard output if none.")] = None,
    account: AccountOption = "",
    supplier: SupplierOption = "",
    word: WordOption = "",
    kind: RuleKindOption = None,
    min_confidence: ConfidenceOption = 0,
    min_support: SupportOption = 0,
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Write the rules in AnyBURL's text format, with the names of `kontier graph export`."""
    rule_filter = RuleFilter(account.strip(), supplier, word, kind, min_confidence, min_support)
    with Books(location) as books, show_progress() as report_progress:
        if file is None:
            output = books.rules.anyburl(rule_filter, report_progress)
        else:
            books.rules.export(file, rule_filter, replace=replace, progress=report_progress)
            output = iter([_("Wrote {file}.", file=file) + "\n"])
    sys.stdout.writelines(output)  # only now, since a progress bar takes standard output for itself


app.add_typer(topics, name="topics")
app.add_typer(rules, name="rules")

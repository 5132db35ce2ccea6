"""Commands: topics and learned rules."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.listing import (
    LINE_COLUMNS,
    LimitOption,
    ListingGroup,
    OffsetOption,
    ReplaceOption,
    show_page,
)
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say
from kontier.cli.suggest import LanguageOption
from kontier.domain.knowledge import LearnedRule, RuleFilter, RuleKind, Topic, TopicKind
from kontier.i18n.languages import Language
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

_TOPIC: dict[str, Callable[[Topic], object]] = {
    "topic": lambda each: each.text,
    "kind": lambda each: each.kind,
    "lines": lambda each: each.lines,
    "chosen": lambda each: "added" if each.added else "blocked" if each.blocked else "",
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
    form: FormatOption = Format.TABLE,
) -> None:
    """List the topics of the booked lines, the most frequent first."""
    with Books(location) as books:
        page = books.topics.list(search, kind, min_lines, chosen=chosen, offset=offset, limit=limit or None)
    show_page(page, form, _TOPIC, "topics")


@topics.command()
def block(
    topic: TopicArgument, kind: KindOption = TopicKind.DESCRIPTION, location: BooksOption = DEFAULT_BOOKS
) -> None:
    """Stop using a topic as evidence. A blocked word also drops out of every phrase."""
    with Books(location) as books:
        say(f'Blocked the {kind} topic "{books.topics.block(topic, kind).text}".')


@topics.command()
def add(
    topic: TopicArgument, kind: KindOption = TopicKind.DESCRIPTION, location: BooksOption = DEFAULT_BOOKS
) -> None:
    """Add a topic that would be passed over, such as a firm's own abbreviation or a long phrase."""
    with Books(location) as books:
        say(f'Added the {kind} topic "{books.topics.add(topic, kind).text}".')


@topics.command()
def undo(
    topic: TopicArgument, kind: KindOption = TopicKind.DESCRIPTION, location: BooksOption = DEFAULT_BOOKS
) -> None:
    """Take back the adding or blocking of a topic."""
    with Books(location) as books:
        choice = books.topics.undo(topic, kind)
    say(f'The {kind} topic "{choice.text}" is no longer {"blocked" if choice.blocked else "added"}.')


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
    language: LanguageOption = Language.EN,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the learned rules, the most confident first. Confidence is right / (lines + 5)."""
    wanted = RuleFilter(account.strip(), supplier, word, kind, min_confidence, min_support)
    with Books(location) as books, progress() as report:
        page = books.rules.list(wanted, offset, limit or None, report)
    columns: dict[str, Callable[[LearnedRule], object]] = {
        "rule": lambda each: each.key,
        "says": RuleWording(language).learned,
        "account": lambda each: each.account,
        "name": lambda each: each.account_name,
        "kind": lambda each: each.kind,
        "confidence": lambda each: each.confidence,
    }
    show_page(page, form, columns, "rules")


@rules.command()
def postings(
    rule: Annotated[str, typer.Argument(help="The rule's key, as the list shows it.")],
    opposing: Annotated[
        bool, typer.Option("--opposing", help="The lines on other accounts instead.")
    ] = False,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    language: LanguageOption = Language.EN,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the booked lines that a rule counts, newest first."""
    with Books(location) as books, progress() as report:
        found = books.rules.get(rule, report)
        page = books.rules.postings(
            found.conditions, found.account, opposing=opposing, offset=offset, limit=limit or None
        )
    if form is Format.TABLE:
        say(RuleWording(language).learned(found))
    show_page(page, form, LINE_COLUMNS, "lines")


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
    wanted = RuleFilter(account.strip(), supplier, word, kind, min_confidence, min_support)
    with Books(location) as books, progress() as report:
        if file is None:
            output = books.rules.anyburl(wanted, report)
        else:
            books.rules.export(file, wanted, replace=replace, progress=report)
            output = iter([f"Wrote {file}.\n"])
    sys.stdout.writelines(output)  # only now, since a progress bar takes standard output for itself


app.add_typer(topics, name="topics")
app.add_typer(rules, name="rules")

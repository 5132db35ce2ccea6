"""Commands for backing up, restoring and moving the books."""

from typing import Annotated

import typer

from kontier import Books
from kontier.cli.options import DEFAULT_BOOKS, BooksOption
from kontier.cli.output import print_line, show_progress, warn
from kontier.domain.problems import Problem
from kontier.i18n.localizer import gettext as _

app = typer.Typer()

ReplaceOption = Annotated[bool, typer.Option("--replace", help="Overwrite the books that are there.")]


@app.command()
def backup(
    target: Annotated[str, typer.Argument(help="A new file, or a PostgreSQL URL.")],
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Copy the books as they are at this moment, while others keep working.

    The copy holds everything, original files included. It can be read with --books, but is no client and
    cannot export.
    """
    with Books(location) as books, show_progress() as report_progress:
        name = books.backups.save(target, replace=replace, progress=report_progress)
    print_line(_("Copied the books to {name}.", name=name))


@app.command()
def restore(
    source: Annotated[str, typer.Argument(help="A backup: a file, or a PostgreSQL URL.")],
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Make the books a copy of a backup, and keep the batches that went out since.

    Where those cannot all be known, nothing is exported until `kontier exports resume`.
    """
    with Books(location) as books, show_progress() as report_progress:
        name = books.backups.restore(source, replace=replace, progress=report_progress)
        later, question = books.backups.later_batches(), books.backups.question()
    print_line(_("Restored {name}.", name=name))
    for batch in later:
        warn(
            _("Batch {id:d} was withdrawn after the backup was made.", id=batch.id)
            if batch.state == "withdrawn"
            else _(
                "Batch {id:d} went out after the backup was made. Its invoices do not go out again.",
                id=batch.id,
            )
        )
    if question:
        warn(Problem("backup.restore_unanswered", last=question.last_batch))
        for place in question.in_use:
            warn(Problem("backup.original_in_use", place=place))


@app.command()
def move(
    target: Annotated[str, typer.Argument(help="A new file, or a PostgreSQL URL.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Move the books to another file, or to or from PostgreSQL.

    The old ones can still be read, but are no client and refuse changes.
    """
    with Books(location) as books, show_progress() as report_progress:
        name = books.backups.move(target, progress=report_progress)
    print_line(_("Moved the books to {name}. The old ones can only be read.", name=name))

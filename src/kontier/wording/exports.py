"""What became of a withdrawn batch, as sentences."""

from kontier.domain.exports import Withdrawal
from kontier.i18n.localizer import Localizer


def describe_withdrawal(withdrawal: Withdrawal, localizer: Localizer) -> str:
    """Which invoices go out again, and which imports were undone."""
    _ = localizer.gettext
    again = withdrawal.invoices - withdrawal.in_ledger
    sentences = [_("Withdrew batch {id:d}. Invoices to export anew: {count}.", id=withdrawal.id, count=again)]
    if withdrawal.in_ledger:
        sentences.append(
            _(
                "Invoices that stay, since the ledger's journal books them: {count}.",
                count=withdrawal.in_ledger,
            )
        )
    if withdrawal.undone_files:
        sentences.append(_("The import of {names} was undone.", names=withdrawal.undone_files))
    return " ".join(sentences)

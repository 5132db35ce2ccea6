"""Words the evidence that comes from a line's document, its amount, or the way it is split."""

from kontier.domain.suggestions import (
    AccrualEvidence,
    AssetLimitEvidence,
    ClosedAccount,
    CustomsEvidence,
    DepositEvidence,
    FlaggedDocument,
    OriginalEvidence,
    SplitBasis,
    SplitEvidence,
    UnusualAmount,
)
from kontier.i18n.localizer import Localizer

CodingEvidence = (
    SplitEvidence
    | OriginalEvidence
    | DepositEvidence
    | CustomsEvidence
    | AssetLimitEvidence
    | AccrualEvidence
    | UnusualAmount
    | FlaggedDocument
    | ClosedAccount
)


def coding_sentence(evidence: CodingEvidence, localizer: Localizer) -> str:
    """One piece of evidence as a sentence without a full stop."""
    _ = localizer.gettext
    match evidence:
        case SplitEvidence():
            return _split_sentence(evidence, localizer)
        case OriginalEvidence(number):
            return _("It refers to invoice {number}, which is booked this way", number=number)
        case DepositEvidence():
            return _("This is a deposit invoice, and advance payments are booked to this account")
        case CustomsEvidence(is_import_vat=True):
            return _("The line names import VAT, and this is the account for it")
        case CustomsEvidence():
            return _("The line names customs duty, and this is the account for it")
        case AssetLimitEvidence():
            return _limit_sentence(evidence, localizer)
        case AccrualEvidence(period):
            return _(
                "It covers {start} to {end}, so the share of later fiscal years is deferred",
                start=period.start,
                end=period.end,
            )
    return _doubt_sentence(evidence, localizer)


def _doubt_sentence(evidence: UnusualAmount | FlaggedDocument | ClosedAccount, localizer: Localizer) -> str:
    _ = localizer.gettext
    match evidence:
        case UnusualAmount(largest):
            return _(
                "Check the amount: this supplier's largest line so far was {largest:money}", largest=largest
            )
        case FlaggedDocument(codes):
            return _("The document has a flag to settle") if codes else _("The document is excluded")
        case ClosedAccount(account, 0):
            return _("The usual account, {account}, is closed", account=account)
        case ClosedAccount(account, rule_id):
            return _(
                "Rule {id:d} is switched off, since account {account} is closed", id=rule_id, account=account
            )


def _limit_sentence(evidence: AssetLimitEvidence, localizer: Localizer) -> str:
    _ = localizer.gettext
    amounts = {"price": evidence.price, "limit": evidence.limit}
    if evidence.price > evidence.limit:
        return _(
            "At {price:money} a piece, it is above the limit of {limit:money} for low-value assets", **amounts
        )
    return _(
        "At {price:money} a piece, it is within the limit of {limit:money} for low-value assets", **amounts
    )


def _split_sentence(evidence: SplitEvidence, localizer: Localizer) -> str:
    _ = localizer.gettext
    counts = {"matching": evidence.matching, "purchases": evidence.purchases}
    if evidence.basis is SplitBasis.DECISION:
        return _("The last line like this one was split this way")
    if evidence.basis is SplitBasis.SUPPLIER:
        return _(
            "{matching} of this supplier's last {purchases} purchases on the account were split this way",
            **counts,
        )
    return _("{matching} of the last {purchases} purchases on the account were split this way", **counts)

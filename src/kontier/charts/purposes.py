"""Finding the account for a purpose among a client's own accounts."""

from collections.abc import Iterable

from kontier.charts.kinds import AccountUse
from kontier.charts.names import names_agents_fund, names_purpose, vat_by_name
from kontier.domain.accounts import Account
from kontier.domain.charts import AccountKind, AccountPurpose
from kontier.domain.journal import PostingRole
from kontier.domain.tax import TaxTreatment

KIND_FOR_PURPOSE = {
    AccountPurpose.INPUT_VAT: AccountKind.VAT,
    AccountPurpose.ASSET_VAT: AccountKind.VAT,
    AccountPurpose.OUTPUT_VAT: AccountKind.VAT,
    AccountPurpose.WITHHOLDING: AccountKind.OTHER,
    AccountPurpose.CONTRIBUTION: AccountKind.OTHER,
    AccountPurpose.PAYABLE: AccountKind.CREDITOR,
    AccountPurpose.PREPAID: AccountKind.PREPAID,
    AccountPurpose.CASH: AccountKind.BANK,
    AccountPurpose.CARD: AccountKind.BANK,
}


def find_account(
    purpose: AccountPurpose, treatment: TaxTreatment | None, candidates: Iterable[Account], use: AccountUse
) -> str:
    """The best of the accounts that have the kind which a purpose needs, or "" if none serves it."""
    if purpose in (AccountPurpose.INPUT_VAT, AccountPurpose.OUTPUT_VAT):
        ranks = {account.number: _vat_rank(purpose, treatment, account, use) for account in candidates}
    else:
        ranks = {
            account.number: _rank(purpose, account, use)
            for account in candidates
            if names_purpose(account.name or account.number, purpose)
        }
    return max(sorted(filter(ranks.get, ranks)), key=ranks.__getitem__, default="")


def _rank(purpose: AccountPurpose, account: Account, use: AccountUse) -> tuple[int, ...]:
    """How well a fitly named account serves: the more the journal credits it, the better."""
    role = PostingRole.OTHER if KIND_FOR_PURPOSE[purpose] is AccountKind.OTHER else PostingRole.PAYABLE
    return names_agents_fund(account.name or account.number), use.count(account.number, role, debit=False)


def _vat_rank(
    purpose: AccountPurpose, treatment: TaxTreatment | None, account: Account, use: AccountUse
) -> tuple[int, ...]:
    """How well a VAT account serves, the higher the better; empty if it is meant for other VAT."""
    name, is_input = account.name or account.number, purpose is AccountPurpose.INPUT_VAT
    opposite = AccountPurpose.OUTPUT_VAT if is_input else AccountPurpose.INPUT_VAT
    is_named = names_purpose(name, purpose)
    kind, rate = vat_by_name(name)
    if (not is_named and names_purpose(name, opposite)) or (
        treatment and (kind not in (None, treatment.kind) or rate not in (None, treatment.rate))
    ):
        return ()
    uses = use.count(account.number, PostingRole.VAT, debit=is_input)
    lead = uses - use.count(account.number, PostingRole.VAT, debit=not is_input)
    is_general = not names_purpose(name, AccountPurpose.ASSET_VAT)
    return is_general, is_named, bool(kind) == bool(treatment), bool(rate) == bool(treatment), lead

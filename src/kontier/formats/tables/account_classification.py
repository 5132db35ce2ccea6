"""The kinds of a journal's accounts: by a standard chart, else by their names and by how they are used."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from kontier.charts.names import broad_kind_by_name
from kontier.charts.standard import datev_chart, french_chart, likely_skr
from kontier.domain.charts import AccountKind
from kontier.domain.money import infer_vat_rate
from kontier.formats.datev.header import ACCOUNT_LENGTHS
from kontier.formats.tables.table import Table

Legs = Sequence[tuple[str, Decimal]]
"""One transaction's accounts, each with its amount."""


def skr_account_length(table: Table) -> int:
    """The length of ledger accounts if the table is numbered as DATEV numbers, else 0."""
    accounts = {account.lstrip("0") for account in (*table.texts("account"), *table.texts("contra_account"))}
    if not accounts or not all(account.isascii() and account.isdecimal() for account in accounts):
        return 0
    longest = max(map(len, accounts))
    leading_digits = {account[0] for account in accounts if len(account) == longest}
    has_shorter = any(len(account) == longest - 1 for account in accounts)
    if (
        longest - 1 in ACCOUNT_LENGTHS
        and has_shorter
        and leading_digits & set("789")
        and not _is_french(table)
    ):
        return longest - 1
    has_german_headings = any(
        heading.lower().startswith(("gegenk", "soll", "haben")) for heading in table.headings
    )
    return 4 if has_german_headings and longest == 4 else 0


def classify_accounts(table: Table, transactions: Sequence[Legs]) -> dict[str, AccountKind]:
    """The kind of each account that the transactions use."""
    accounts = {account for legs in transactions for account, _ in legs}
    if _is_french(table):
        plan = french_chart()
        return {account: plan.broad_kind(account) for account in accounts}
    names = dict(filter(all, zip(table.texts("account"), table.texts("account_name"), strict=True)))
    kinds_by_name = {
        account: kind for account in accounts if (kind := broad_kind_by_name(names.get(account, account)))
    }
    if length := skr_account_length(table):
        code = likely_skr((used for legs in transactions for used, amount in legs if amount > 0), length)
        chart = datev_chart(code, length)
        return {
            account: chart.broad_kind(account.lstrip("0").zfill(length)) for account in accounts
        } | kinds_by_name
    kinds_by_name = _sales_by_use(transactions, kinds_by_name) | kinds_by_name
    known_kinds = _creditors_by_use(transactions, kinds_by_name) | kinds_by_name
    return (
        dict.fromkeys(accounts, AccountKind.EXPENSE)
        | _vat_by_use(transactions, known_kinds, names)
        | known_kinds
    )


def _is_french(table: Table) -> bool:
    """Whether the accounts follow the French plan comptable général."""
    numbered = (account.startswith(("40", "6")) for account in table.texts("account"))
    return "compte" in table.heading("account").lower() and any(numbered)


def _sales_by_use(transactions: Sequence[Legs], named: Mapping[str, AccountKind]) -> dict[str, AccountKind]:
    """The customer and revenue accounts: those that mostly occur with known revenue or output VAT."""
    votes: Counter[tuple[str, AccountKind]] = Counter()
    uses: Counter[str] = Counter()
    output_vat = _output_vat_accounts(transactions, named)
    for legs in transactions:
        kinds = {named.get(account) for account, _ in legs}
        if not kinds.isdisjoint({AccountKind.BANK, AccountKind.OPENING}):
            continue
        uses.update(account for account, _ in legs)
        taxed = _vat_balance(legs, named) and any(account in output_vat for account, _ in legs)
        if (AccountKind.REVENUE in kinds or taxed) and AccountKind.CREDITOR not in kinds:
            customer = max(legs, key=lambda leg: (abs(leg[1]), leg[1]))[0]
            votes.update(
                (used, AccountKind.DEBTOR if used == customer else AccountKind.REVENUE) for used, _ in legs
            )
    return {account: kind for (account, kind), count in votes.items() if 2 * count > uses[account]}


def _output_vat_accounts(transactions: Sequence[Legs], named: Mapping[str, AccountKind]) -> set[str]:
    """The VAT accounts that invoices mostly credit, if others take the input VAT."""
    sides: Counter[tuple[str, bool]] = Counter(
        (account, amount < 0)
        for legs in transactions
        if len(legs) > 2
        for account, amount in legs
        if named.get(account) is AccountKind.VAT
    )
    used = {account for account, _ in sides}
    credited = {account for account in used if sides[account, True] > 4 * sides[account, False]}
    return credited if used - credited else set()


def _vat_balance(legs: Legs, named: Mapping[str, AccountKind]) -> Decimal:
    """The sum of a transaction's VAT legs. It is zero under reverse charge."""
    return sum((amount for account, amount in legs if named.get(account) is AccountKind.VAT), Decimal(0))


def _creditors_by_use(
    transactions: Sequence[Legs], named: Mapping[str, AccountKind]
) -> dict[str, AccountKind]:
    """The creditor accounts: those that mostly take the largest credit of a purchase."""
    votes: Counter[str] = Counter()
    for legs in transactions:
        if any(
            named.get(account) not in (None, AccountKind.EXPENSE, AccountKind.VAT, AccountKind.OTHER)
            for account, _ in legs
        ):
            continue
        credited = min(legs, key=lambda leg: leg[1])[0]
        paid = len(legs) == 2 and any(amount > 0 and votes[account] > 0 for account, amount in legs)
        for account, amount in legs:
            if paid and amount > 0:
                continue
            votes[account] += 1 if account == credited and not (paid and votes[account] < 0) else -1
    return {account: AccountKind.CREDITOR for account, count in votes.items() if count > 0}


def _vat_by_use(
    transactions: Sequence[Legs], known: Mapping[str, AccountKind], names: Mapping[str, str]
) -> dict[str, AccountKind]:
    """The VAT accounts among the nameless: those that mostly take a usual rate of the other costs."""
    votes: Counter[str] = Counter()
    for legs in transactions:
        costs = [(account, amount) for account, amount in legs if account not in known]
        total = sum(amount for _, amount in costs)
        for account, amount in costs:
            votes[account] += 1 if infer_vat_rate(total - amount, amount) else -1
    return {
        account: AccountKind.VAT for account, count in votes.items() if count > 0 and account not in names
    }

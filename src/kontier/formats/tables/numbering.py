"""The kinds of a journal's accounts: by a standard chart, else by their names and by how they are used."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from kontier.domain.money import infer_vat_rate
from kontier.formats.datev.header import ACCOUNT_LENGTHS
from kontier.formats.tables.kinds import Kind, by_french_plan, by_name, by_skr, likely_skr
from kontier.formats.tables.table import Table

Legs = Sequence[tuple[str, Decimal]]
"""One transaction's accounts, each with its amount."""


def skr_account_length(table: Table) -> int:
    """The length of ledger accounts if the table is numbered as DATEV numbers, else 0."""
    accounts = {each.lstrip("0") for each in (*table.texts("account"), *table.texts("contra_account"))}
    if not accounts or not all(each.isascii() and each.isdecimal() for each in accounts):
        return 0
    longest = max(map(len, accounts))
    personal = {each[0] for each in accounts if len(each) == longest}
    ledger = any(len(each) == longest - 1 for each in accounts)
    if longest - 1 in ACCOUNT_LENGTHS and ledger and personal & set("789") and not _is_french(table):
        return longest - 1
    german = any(heading.lower().startswith(("gegenk", "soll", "haben")) for heading in table.headings)
    return 4 if german and longest == 4 else 0


def account_kinds(table: Table, transactions: Sequence[Legs]) -> dict[str, Kind]:
    """The kind of each account that the transactions use."""
    accounts = {account for legs in transactions for account, _ in legs}
    if _is_french(table):
        return {account: by_french_plan(account) for account in accounts}
    names = dict(filter(all, zip(table.texts("account"), table.texts("account_name"), strict=True)))
    named = {account: kind for account in accounts if (kind := by_name(names.get(account, account)))}
    if length := skr_account_length(table):
        chart = likely_skr((each for legs in transactions for each, amount in legs if amount > 0), length)
        return {account: by_skr(account.lstrip("0"), chart, length) for account in accounts} | named
    named = _sales_by_use(transactions, named) | named
    known = _creditors_by_use(transactions, named) | named
    return dict.fromkeys(accounts, Kind.COST) | _vat_by_use(transactions, known, names) | known


def _is_french(table: Table) -> bool:
    numbered = (each.startswith(("40", "6")) for each in table.texts("account"))
    return "compte" in table.heading("account").lower() and any(numbered)


def _sales_by_use(transactions: Sequence[Legs], named: Mapping[str, Kind]) -> dict[str, Kind]:
    """Customers and revenue: the accounts that mostly meet known revenue, or VAT that is owed, in a sale."""
    votes: Counter[tuple[str, Kind]] = Counter()
    uses: Counter[str] = Counter()
    owed = _output_vat(transactions, named)
    for legs in transactions:
        kinds = {named.get(account) for account, _ in legs}
        if not kinds.isdisjoint({Kind.MONEY, Kind.OPENING}):
            continue
        uses.update(account for account, _ in legs)
        taxed = _vat(legs, named) and any(account in owed for account, _ in legs)
        if (Kind.REVENUE in kinds or taxed) and Kind.CREDITOR not in kinds:
            customer = max(legs, key=lambda leg: (abs(leg[1]), leg[1]))[0]
            votes.update((each, Kind.DEBTOR if each == customer else Kind.REVENUE) for each, _ in legs)
    return {account: kind for (account, kind), count in votes.items() if 2 * count > uses[account]}


def _output_vat(transactions: Sequence[Legs], named: Mapping[str, Kind]) -> set[str]:
    """The VAT accounts that invoices mostly credit, if others take the input VAT."""
    sides: Counter[tuple[str, bool]] = Counter(
        (account, amount < 0)
        for legs in transactions
        if len(legs) > 2
        for account, amount in legs
        if named.get(account) is Kind.VAT
    )
    used = {account for account, _ in sides}
    credited = {account for account in used if sides[account, True] > 4 * sides[account, False]}
    return credited if used - credited else set()


def _vat(legs: Legs, named: Mapping[str, Kind]) -> Decimal:
    """Zero under reverse charge, where the VAT owed is also deducted."""
    return sum((amount for account, amount in legs if named.get(account) is Kind.VAT), Decimal(0))


def _creditors_by_use(transactions: Sequence[Legs], named: Mapping[str, Kind]) -> dict[str, Kind]:
    """An account that mostly stands alone on the credit side is where invoices are owed."""
    owed: Counter[str] = Counter()
    for legs in transactions:
        if any(named.get(account) not in (None, Kind.COST, Kind.VAT, Kind.OTHER) for account, _ in legs):
            continue
        credited = min(legs, key=lambda leg: leg[1])[0]
        paid = len(legs) == 2 and any(amount > 0 and owed[account] > 0 for account, amount in legs)
        for account, amount in legs:
            if paid and amount > 0:
                continue
            owed[account] += 1 if account == credited and not (paid and owed[account] < 0) else -1
    return {account: Kind.CREDITOR for account, count in owed.items() if count > 0}


def _vat_by_use(
    transactions: Sequence[Legs], known: Mapping[str, Kind], names: Mapping[str, str]
) -> dict[str, Kind]:
    """A nameless account that mostly takes a usual VAT rate of the other costs holds that VAT."""
    fits: Counter[str] = Counter()
    for legs in transactions:
        costs = [(account, amount) for account, amount in legs if account not in known]
        total = sum(amount for _, amount in costs)
        for account, amount in costs:
            fits[account] += 1 if infer_vat_rate(total - amount, amount) else -1
    return {account: Kind.VAT for account, count in fits.items() if count > 0 and account not in names}

"""What an account is for, told by its number in a standard chart or by its name."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto


class AccountKind(Enum):
    """What an account is for. A `COST` is whatever a purchase is booked on, assets included."""

    COST = auto()
    CREDITOR = auto()
    DEBTOR = auto()
    REVENUE = auto()
    MONEY = auto()
    PRIVATE = auto()
    SETTLEMENT = auto()  # cash discounts and exchange differences
    VAT = auto()
    OPENING = auto()
    OTHER = auto()


# The first range that holds an account's first four digits counts.
_SKR_RANGES = {
    "03": {
        AccountKind.SETTLEMENT: ((3730, 3749), (2150, 2151), (2660, 2661)),
        AccountKind.COST: ((1, 499), (980, 989), (1510, 1518), (2000, 2499), (3000, 4999)),
        AccountKind.MONEY: ((1000, 1369), (1730, 1730)),
        AccountKind.DEBTOR: ((1400, 1499),),
        AccountKind.VAT: ((1548, 1548), (1556, 1589), (1760, 1792)),
        AccountKind.CREDITOR: ((1600, 1659),),
        AccountKind.PRIVATE: ((1800, 1999),),
        AccountKind.REVENUE: ((2500, 2799), (8000, 8999)),
    },
    "04": {
        AccountKind.SETTLEMENT: ((5730, 5749), (6880, 6881), (4840, 4847)),
        AccountKind.COST: ((100, 799), (1180, 1186), (1900, 1949), (5000, 6999), (7300, 7699)),
        AccountKind.MONEY: ((1460, 1460), (1550, 1899), (3610, 3610)),
        AccountKind.DEBTOR: ((1200, 1259),),
        AccountKind.VAT: ((1400, 1434), (3800, 3854)),
        AccountKind.CREDITOR: ((3300, 3349),),
        AccountKind.PRIVATE: ((2100, 2399),),
        AccountKind.REVENUE: ((4000, 4999), (7000, 7199)),
    },
}
_ANY_SKR = {AccountKind.MONEY: ((1000, 1369), (1600, 1899)), AccountKind.COST: ((1, 799), (3000, 7999))}
_OPENING = range(9000, 9100)

# The first prefix that fits counts.
_FRENCH_PREFIXES = {
    AccountKind.SETTLEMENT: ("665", "666", "765", "766"),
    AccountKind.CREDITOR: ("401", "403", "404", "405", "408"),
    AccountKind.DEBTOR: ("41",),
    AccountKind.VAT: ("445",),
    AccountKind.MONEY: ("5",),
    AccountKind.PRIVATE: ("108", "455"),
    AccountKind.OPENING: ("890",),
    AccountKind.COST: ("6", "20", "21", "23", "486"),
    AccountKind.REVENUE: ("7",),
}

# A name must start so: "Wareneingang 19% Vorsteuer", "IVA indetraibile" and "Bank charges" are costs.
_NAMES = {
    AccountKind.COST: r"""(?!debiti).*(indetraibil|nicht\ abziehbar|irrecoverable
        |non.?(deduc|recover|detraibil)|charges?\b|fees?\b|gebühr|spesen|spese
        |commissioni|previdenz|interest|zinsen|interessi)""",
    AccountKind.VAT: r"""(abziehbare\ |anrechenbare\ )?vorst(euer|\b)|umsatzsteuer|ust\b|mwst\b
        |erario.*\biva\b|iva\b|(input|output|purchase)\ (vat|tax)|vat\b|tva\b|(etat|état).*\btva\b
        |(hacienda|h\.?\ ?p).*\biva\b|credit[oi]\ (per\ )?iva""",
    AccountKind.CREDITOR: r"""debiti.*fornitor|fornitor|verbindl\w*\.?\ (aus\ |a\.\ ?)?l|kreditoren
        |fournisseur|(accounts?|trade)\ (payable|creditors)|creditors|payables|proveedor|acreedor""",
    AccountKind.DEBTOR: r"""crediti.*client|client(i|s|es)\b|forderungen|debitoren|debtors
        |(accounts?|trade)\ (receiv|debtors)""",
    AccountKind.MONEY: r"""ban(k|ca|che|que|ques|co|cos)\b|bankkonto|girokonto|\w*kasse\b|cassa\b|caisse
        |caja\b|c/c\b|(petty\ )?cash\b|current\ account|denaro""",
    AccountKind.OPENING: r"""saldenvortr|saldovortr|eröffnungsbilanz|opening\ balance
        |.*\b(apertura|ouverture)\b""",
    AccountKind.SETTLEMENT: r"erhaltene\ skonti|abbuoni|sconti\ (attivi|cassa)|discounts?\ received",
    AccountKind.REVENUE: r"(umsatz)?erlöse|ricavi|.*c/vendite|vendite|(sales|revenues?)$|ventas|ventes",
    AccountKind.OTHER: r"""erario|ritenut|dipendenti|personale\ c/|debiti.*(dipendenti|inps|inail|previdenz)
        |(inps|inail)\ c/|f(ondo|\.do)\ |accumulated\ depreciation|(wages|salaries)\ payable""",
}
_NAME_PATTERNS = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _NAMES.items()}


def kind_in_skr(account: str, chart: str, length: int) -> AccountKind:
    """The kind of an account in DATEV's numbering, where personal accounts are one digit longer."""
    if len(account) > length:
        return AccountKind.CREDITOR if account[0] in "789" else AccountKind.DEBTOR
    number = int(account.zfill(length)[:4])
    if number in _OPENING:
        return AccountKind.OPENING
    ranges_by_kind = _SKR_RANGES.get(chart, _ANY_SKR).items()
    return next(
        (kind for kind, ranges in ranges_by_kind if any(first <= number <= last for first, last in ranges)),
        AccountKind.OTHER,
    )


def likely_skr(purchase_accounts: Iterable[str], length: int) -> str:
    """The chart in which most of these accounts are costs, or "" if they do not tell."""
    classes = Counter(account.zfill(length)[0] for account in purchase_accounts if len(account) <= length)
    skr03_lead = classes["3"] + classes["4"] - classes["5"] - classes["6"]
    return "03" if skr03_lead > 0 else "04" if skr03_lead < 0 else ""


def kind_in_french_plan(account: str) -> AccountKind:
    """The kind of an account in the plan comptable général."""
    return next(
        (kind for kind, prefixes in _FRENCH_PREFIXES.items() if account.startswith(prefixes)),
        AccountKind.OTHER,
    )


def kind_by_name(name: str) -> AccountKind | None:
    """The kind that an account's name gives away."""
    start = name[:200].lower().lstrip("0123456789 .-/")
    return next((kind for kind, pattern in _NAME_PATTERNS.items() if pattern.match(start)), None)

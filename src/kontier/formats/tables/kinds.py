"""What an account is for, told by its number in a standard chart or by its name."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto


class Kind(Enum):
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
_SKR = {
    "03": {
        Kind.SETTLEMENT: ((3730, 3749), (2150, 2151), (2660, 2661)),
        Kind.COST: ((1, 499), (980, 989), (1510, 1518), (2000, 2499), (3000, 4999)),
        Kind.MONEY: ((1000, 1369), (1730, 1730)),
        Kind.DEBTOR: ((1400, 1499),),
        Kind.VAT: ((1548, 1548), (1556, 1589), (1760, 1792)),
        Kind.CREDITOR: ((1600, 1659),),
        Kind.PRIVATE: ((1800, 1999),),
        Kind.REVENUE: ((2500, 2799), (8000, 8999)),
    },
    "04": {
        Kind.SETTLEMENT: ((5730, 5749), (6880, 6881), (4840, 4847)),
        Kind.COST: ((100, 799), (1180, 1186), (1900, 1949), (5000, 6999), (7300, 7699)),
        Kind.MONEY: ((1460, 1460), (1550, 1899), (3610, 3610)),
        Kind.DEBTOR: ((1200, 1259),),
        Kind.VAT: ((1400, 1434), (3800, 3854)),
        Kind.CREDITOR: ((3300, 3349),),
        Kind.PRIVATE: ((2100, 2399),),
        Kind.REVENUE: ((4000, 4999), (7000, 7199)),
    },
}
_ANY_SKR = {Kind.MONEY: ((1000, 1369), (1600, 1899)), Kind.COST: ((1, 799), (3000, 7999))}
_OPENING = range(9000, 9100)

# The first prefix that fits counts.
_FRENCH = {
    Kind.SETTLEMENT: ("665", "666", "765", "766"),
    Kind.CREDITOR: ("401", "403", "404", "405", "408"),
    Kind.DEBTOR: ("41",),
    Kind.VAT: ("445",),
    Kind.MONEY: ("5",),
    Kind.PRIVATE: ("108", "455"),
    Kind.OPENING: ("890",),
    Kind.COST: ("6", "20", "21", "23", "486"),
    Kind.REVENUE: ("7",),
}

# A name must start so: "Wareneingang 19% Vorsteuer", "IVA indetraibile" and "Bank charges" are costs.
_NAMES = {
    Kind.COST: r"""(?!debiti).*(indetraibil|nicht\ abziehbar|irrecoverable|non.?(deduc|recover|detraibil)
        |charges?\b|fees?\b|gebühr|spesen|spese|commissioni|previdenz|interest|zinsen|interessi)""",
    Kind.VAT: r"""(abziehbare\ |anrechenbare\ )?vorst(euer|\b)|umsatzsteuer|ust\b|mwst\b|erario.*\biva\b|iva\b
        |(input|output|purchase)\ (vat|tax)|vat\b|tva\b|(etat|état).*\btva\b|(hacienda|h\.?\ ?p).*\biva\b
        |credit[oi]\ (per\ )?iva""",
    Kind.CREDITOR: r"""debiti.*fornitor|fornitor|verbindl\w*\.?\ (aus\ |a\.\ ?)?l|kreditoren|fournisseur
        |(accounts?|trade)\ (payable|creditors)|creditors|payables|proveedor|acreedor""",
    Kind.DEBTOR: r"""crediti.*client|client(i|s|es)\b|forderungen|debitoren|debtors
        |(accounts?|trade)\ (receiv|debtors)""",
    Kind.MONEY: r"""ban(k|ca|che|que|ques|co|cos)\b|bankkonto|girokonto|\w*kasse\b|cassa\b|caisse|caja\b|c/c\b
        |(petty\ )?cash\b|current\ account|denaro""",
    Kind.OPENING: r"saldenvortr|saldovortr|eröffnungsbilanz|opening\ balance|.*\b(apertura|ouverture)\b",
    Kind.SETTLEMENT: r"erhaltene\ skonti|abbuoni|sconti\ (attivi|cassa)|discounts?\ received",
    Kind.REVENUE: r"(umsatz)?erlöse|ricavi|.*c/vendite|vendite|(sales|revenues?)$|ventas|ventes",
    Kind.OTHER: r"""erario|ritenut|dipendenti|personale\ c/|debiti.*(dipendenti|inps|inail|previdenz)
        |(inps|inail)\ c/|f(ondo|\.do)\ |accumulated\ depreciation|(wages|salaries)\ payable""",
}
_NAME_PATTERNS = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _NAMES.items()}


def by_skr(account: str, chart: str, length: int) -> Kind:
    """The kind of an account in DATEV's numbering, where personal accounts are one digit longer."""
    if len(account) > length:
        return Kind.CREDITOR if account[0] in "789" else Kind.DEBTOR
    number = int(account.zfill(length)[:4])
    if number in _OPENING:
        return Kind.OPENING
    spans = _SKR.get(chart, _ANY_SKR).items()
    return next((kind for kind, each in spans if any(a <= number <= b for a, b in each)), Kind.OTHER)


def likely_skr(purchase_accounts: Iterable[str], length: int) -> str:
    """The chart in which most of these accounts are costs, or "" if they do not tell."""
    classes = Counter(account.zfill(length)[0] for account in purchase_accounts if len(account) <= length)
    lead = classes["3"] + classes["4"] - classes["5"] - classes["6"]
    return "03" if lead > 0 else "04" if lead < 0 else ""


def by_french_plan(account: str) -> Kind:
    """The kind of an account in the plan comptable général."""
    return next((kind for kind, prefixes in _FRENCH.items() if account.startswith(prefixes)), Kind.OTHER)


def by_name(name: str) -> Kind | None:
    """The kind that an account's name gives away."""
    start = name[:200].lower().lstrip("0123456789 .-/")
    return next((kind for kind, pattern in _NAME_PATTERNS.items() if pattern.match(start)), None)

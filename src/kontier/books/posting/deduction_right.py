"""Concluding from the ledger's purchases how much of its input VAT the client may deduct."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from kontier.books.posting.ledger_purchases import LedgerPurchase
from kontier.books.posting.vat_findings import Deduction
from kontier.domain.charts import AccountKind, Chart
from kontier.domain.profile_findings import Conclusion
from kontier.i18n.messages import Message

ASSUMED_FULL = Conclusion(Decimal(1), Message("profile.assumed"))

_PROOF, _DOUBT = 10, 2  # purchases without input VAT
_STRAY, _RARE = 0.05, 0.15  # the part of the purchases that has input VAT
_SHARE_PROOF, _SHARE_AGREEMENT = 4, 0.8
_PURCHASE_KINDS = (AccountKind.EXPENSE, AccountKind.ASSET, AccountKind.LOW_VALUE_ASSET)

# Wages, rent, insurance, dues, taxes, interest, postage, allowances and depreciation, by their first digits.
_USUALLY_EXEMPT = {
    "SKR03": re.compile(r"2|41|42[012]|429|43|45[1258]|46[6-8]|48[2-9]|4910|497|499"),
    "SKR04": re.compile(r"7|6[012]|63[12]|6350|64[0-3]|65[259]|66[5-9]|6800|685[5-9]|68[89]|69"),
    "PCG": re.compile(r"613|614|616|625|627|6281|6[3-9]"),
}
_EXEMPT_NAME = re.compile(
    r"""miete|pacht|versicher|gebühr|beitr[aä]g|l[oö]hn|geh[aä]lt|sozial|steuern?\b|zins|abschreib|porto|spende
    |geldverkehr|steuerfrei|pauschal|affitt|locazion|assicura|salari|stipend|contribut|impost[ae]|tass[ae]
    |interess|bancar|ammortam|bollat|postal|loyer|assurance|salaire|cotisation|impôt|intérêt|bancaire|dotation
    |\brent\b|insurance|wages|salar|pension|\bfees\b|\btax(es)?\b|interest|bank|depreciation|postage""",
    re.VERBOSE | re.IGNORECASE,
)
_LIMITED_NAME = re.compile(
    r"carburant|gasolio|benzina|gazole|fuel|auto|veicol|v[ée]hic|pedagg|noleggi|leasing|kfz|fahrzeug|t[eé]l[eé][fp]",
    re.IGNORECASE,
)


def right_to_deduct(
    purchases: Sequence[LedgerPurchase], standard_chart: str, chart: Chart, names: Mapping[str, str]
) -> Conclusion:
    """The share from 0 to 1, or None to ask. `purchases` are the newest first, and `names` the accounts'."""
    telling = [
        purchase
        for purchase in purchases
        if purchase.vat.deduction is Deduction.TAKEN or forgoes_vat(purchase, standard_chart, chart, names)
    ]
    if not telling:
        return ASSUMED_FULL
    newest = [purchase for purchase in telling if _year(purchase) == _year(telling[0])]
    taken_lately = len(_taken(newest))
    if len(newest) >= _PROOF or (taken_lately >= _DOUBT and 2 * taken_lately > len(newest)):
        return _verdict(newest, names)
    if len(newest) > _DOUBT and not taken_lately and 2 * len(_taken(telling)) > len(telling):
        return Conclusion(None, Message("profile.deduction_stopped", count=len(newest)))
    return _verdict(telling, names)


def _verdict(purchases: Sequence[LedgerPurchase], names: Mapping[str, str]) -> Conclusion:
    taken = _taken(purchases)
    untaxed = len(purchases) - len(taken)
    counts = {"taxed": len(taken), "count": len(purchases)}
    if untaxed >= _PROOF and len(taken) <= _STRAY * len(purchases):
        return Conclusion(Decimal(0), Message("profile.deduction_seen", **counts))
    if untaxed >= _DOUBT and len(taken) < _RARE * len(purchases):
        return Conclusion(None, Message("profile.deduction_seen", **counts))
    if not taken:
        return ASSUMED_FULL
    return _constant_share(taken, names) or Conclusion(
        Decimal(1), Message("profile.deduction_seen", **counts)
    )


def _constant_share(taken: Sequence[LedgerPurchase], names: Mapping[str, str]) -> Conclusion | None:
    """One share on several accounts, apart from those where the law limits everyone's deduction."""
    general = [
        purchase
        for purchase in taken
        if purchase.vat.treatment and not _LIMITED_NAME.search(names.get(purchase.vat.account, ""))
    ]
    for share, count in Counter(purchase.share for purchase in general).most_common(1):
        accounts = {purchase.vat.account for purchase in general if purchase.share == share}
        if share and len(accounts) > 1 and count >= max(_SHARE_PROOF, _SHARE_AGREEMENT * len(general)):
            return Conclusion(share, Message("profile.constant_share", count=count, accounts=len(accounts)))
    return None


def forgoes_vat(
    purchase: LedgerPurchase, standard_chart: str, chart: Chart, names: Mapping[str, str]
) -> bool:
    """Whether a purchase without input VAT would have had some for a client who deducts it."""
    account, deduction = purchase.vat.account, purchase.vat.deduction
    traits = chart.traits(account, purchase.date)
    if traits.kind not in _PURCHASE_KINDS or traits.takes_no_vat:
        return False
    if deduction is not Deduction.NOT_SEEN:
        return deduction is Deduction.FORGONE
    by_number = _USUALLY_EXEMPT.get(standard_chart)
    is_exempt = (by_number and by_number.match(account)) or _EXEMPT_NAME.search(names.get(account) or account)
    return not (is_exempt or purchase.is_foreign)


def _taken(purchases: Sequence[LedgerPurchase]) -> list[LedgerPurchase]:
    return [purchase for purchase in purchases if purchase.vat.deduction is Deduction.TAKEN]


def _year(purchase: LedgerPurchase) -> int | None:
    return purchase.date.year if purchase.date else None

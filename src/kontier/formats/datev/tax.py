"""The VAT that DATEV works out from a row's tax key or from an automatic account."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from kontier.domain.journal import LedgerSettings
from kontier.domain.money import cents, net_of_gross

NO_TAX_KEY = "40"
"""Switches an automatic account's VAT off."""


class AmountBasis(Enum):
    """Whether a row's amount includes VAT."""

    GROSS = auto()
    NET = auto()  # the supplier charged no VAT, or the buyer owes it and deducts it
    NET_UNDEDUCTED = auto()  # the buyer owes the VAT and bears it


@dataclass(frozen=True, slots=True)
class DatevTreatment:
    """How DATEV taxes a row."""

    basis: AmountBasis
    rate: Decimal = Decimal(0)

    @property
    def charged(self) -> Decimal:
        """The rate that the supplier's invoice shows."""
        return self.rate if self.basis is AmountBasis.GROSS else Decimal(0)

    def cost(self, amount: Decimal) -> Decimal:
        """The part of a row's amount that stays on the account."""
        if self.basis is AmountBasis.GROSS:
            return net_of_gross(amount, self.rate)
        return cents(amount * (100 + self.rate) / 100) if self.basis is AmountBasis.NET_UNDEDUCTED else amount

    def on(self, date: datetime.date | None) -> "DatevTreatment":
        """The treatment on that day: keys and accounts followed the lower rates of late 2020."""
        lowered = date and date.year == 2020 and date.month >= 7 and _RATES_OF_2020.get(self.rate)
        return DatevTreatment(self.basis, lowered) if lowered else self


UNTAXED = DatevTreatment(AmountBasis.NET)

_RATES_OF_2020 = {Decimal(19): Decimal(16), Decimal(7): Decimal(5)}
_INPUT_KEYS = {"9": 19, "8": 7, "7": 16, "401": 19, "402": 7}
_OUTPUT_KEYS = {"3": 19, "2": 7, "5": 16, "101": 19, "102": 7}
_KEYS = {
    **{
        key: DatevTreatment(AmountBasis.GROSS, Decimal(rate))
        for key, rate in (_INPUT_KEYS | _OUTPUT_KEYS).items()
    },
    **dict.fromkeys(("1", "11", "18", "19", "91", "94", NO_TAX_KEY), UNTAXED),
    "95": DatevTreatment(AmountBasis.NET_UNDEDUCTED, Decimal(19)),
    "92": DatevTreatment(AmountBasis.NET_UNDEDUCTED, Decimal(7)),
}

# The purchase accounts of SKR03 with built-in VAT as of 2026, by rate; "0" takes the amount as net.
_AUTOMATIC_PURCHASES = {
    "19": "3030-3039 3092 3106 3400-3409 3418 3715 3720 3721 3736 3738 3755 3760 3761 3785 3790 3791",
    "7": "3010-3019 3091 3108 3300-3309 3347 3710 3711 3714 3731 3734 3750 3751 3754 3780 3781 3784",
    "9": "3787 3795",
    "7.8": "3071 3540-3549",
    "5.5": "3070 3505-3509 3794 3798",
    "0": """3060 3062 3063 3066 3067 3075 3076 3089 3110 3113 3115 3120 3121 3123 3125 3126 3130 3133 3135
        3140 3141 3143 3145 3146 3150 3151 3153 3154 3420-3430 3435 3440 3550 3552 3553 3560 3565 3717 3718
        3724 3725 3730 3733 3741 3743-3746 3748 3792 3793""",
}
_AUTOMATIC_ADVANCES = {"7": (1511, 1181), "5": (1512, 1182), "16": (1517, 1184), "19": (1518, 1186)}


def treatment_of_key(key: str) -> DatevTreatment | None:
    """What a tax key does, if it is one that Kontier knows."""
    return _KEYS.get(key)


def treatment_of_account(account: str, chart: str, account_length: int) -> DatevTreatment | None:
    """The VAT built into an account, if it is an automatic one."""
    if not (account.isdecimal() and len(account) <= account_length):
        return None
    return _AUTOMATIC.get((chart, int(account.zfill(account_length)[:4])))


def input_key(rate: Decimal, date: datetime.date | None) -> str | None:
    """The key for domestic input VAT at this rate."""
    return next((key for key in _INPUT_KEYS if _KEYS[key].on(date).rate == rate), None)


def choose_tax_key(
    usual: str, account: str, rate: Decimal | None, date: datetime.date | None, ledger: LedgerSettings
) -> str:
    """The tax key for a line: the `usual` one, unless it contradicts the account or the printed rate."""
    if treatment_of_account(account, ledger.chart, ledger.account_length):
        return usual if usual == NO_TAX_KEY else ""
    treatment = treatment_of_key(usual)
    if rate is None or usual == NO_TAX_KEY or (usual and not treatment):
        return usual
    if treatment and treatment.on(date).charged == rate:
        return usual
    return input_key(rate, date) or ""


def is_output_key(key: str) -> bool:
    """Whether the key is one for sales."""
    return key in _OUTPUT_KEYS


def without_reversal(key: str) -> str:
    """The key that a reversal's two-digit key stands for."""
    key = key.lstrip("0")
    return key[1].strip("0") if len(key) == 2 and key[0] == "2" else key


def _in_skr04(account: int) -> int:
    """The SKR04 number of an SKR03 purchase account. SKR04 keeps them in three shifted blocks."""
    return account + (2100 if account < 3100 else 2800 if account < 3200 else 2000)


def _automatic_accounts() -> dict[tuple[str, int], DatevTreatment]:
    """The treatment of every automatic account, by chart and number."""
    pairs = [(rate, *pair) for rate, pair in _AUTOMATIC_ADVANCES.items()]
    for rate, spans in _AUTOMATIC_PURCHASES.items():
        for span in spans.split():
            pairs += [
                (rate, number, _in_skr04(number)) for number in range(int(span[:4]), int(span[-4:]) + 1)
            ]
    return {
        key: UNTAXED if rate == "0" else DatevTreatment(AmountBasis.GROSS, Decimal(rate))
        for rate, skr03, skr04 in pairs
        for key in (("03", skr03), ("04", skr04))
    }


_AUTOMATIC = _automatic_accounts()

"""Deductible shares in the ledger. Each is an account's own share times the client's general one."""

from collections.abc import Collection
from decimal import Decimal

from kontier.domain.money import CENT, cents

CUSTOMARY_SHARES = (Decimal("0.4"), Decimal("0.5"), Decimal("0.8"))  # vehicles and phones, by law


def expected_shares(*general: object) -> frozenset[Decimal]:
    """The customary shares under each of these general shares that is a pro rata."""
    return frozenset(
        (share * own).normalize()
        for share in general
        if isinstance(share, Decimal) and 0 < share < 1
        for own in CUSTOMARY_SHARES
    )


def plausible_share(
    part: Decimal, whole: Decimal, expected: Collection[Decimal] = (), tolerance: Decimal = CENT
) -> Decimal | None:
    """The share that gives this part of the whole: an expected one, or the roundest from 1 to 99 per cent."""
    if not 0 < part < whole:
        return None
    rounded = (Decimal(round(part / whole * 100 / step) * step) / 100 for step in (10, 5, 1))
    fitting = (
        share for share in (*sorted(expected), *rounded) if abs(cents(whole * share) - part) <= tolerance
    )
    return next((share for share in fitting if 0 < share < 1), None)


def share_in_force(booked: Decimal, ledger_share: Decimal, client_share: Decimal) -> Decimal | None:
    """A share that was booked under the ledger's general share, as it is under the client's present one.

    None is the general share itself. A ledger that shows no pro rata may still follow the client's.
    """
    if ledger_share == 1 and booked not in CUSTOMARY_SHARES and booked in expected_shares(client_share):
        return booked
    if booked == ledger_share or (booked == client_share and booked not in CUSTOMARY_SHARES):
        return None
    if booked > ledger_share or ledger_share == client_share:
        return booked
    return round(booked / ledger_share * client_share, 4).normalize()

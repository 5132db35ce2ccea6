"""What share of a part's VAT the client deducts."""

from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto

from kontier.domain.charts import AccountKind, AccountTraits
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment

_NONE, _ALL = Decimal(0), Decimal(1)
_NEVER_DEDUCTING = (AccountKind.PRIVATE, AccountKind.VAT)


class Stated(Enum):
    """How a person or a file stated a treatment. A tax key says by itself that its VAT is deducted."""

    NOT = auto()
    AS_TREATMENT = auto()
    AS_KEY = auto()


def deductible_share(
    treatment: TaxTreatment,
    stated: Stated,
    traits: AccountTraits,
    precedents: Sequence[Precedent],
    client: ClientProfile,
    position: int,
) -> tuple[Decimal, Flag | None]:
    """The share for the line at a position, and any doubt about it. `precedents` are those on its account.

    It is the stated share, or else the account's, or else the history's, or else the client's.
    """
    allowed = _ALL if client.deductible is None else client.deductible
    if not treatment.is_declared or traits.takes_no_vat or traits.kind in _NEVER_DEDUCTING:
        return _NONE, None
    if not allowed:
        is_claimed = treatment.deductible or (stated is Stated.AS_KEY and treatment.deductible is None)
        barred = Flag(Problem("flag.deduction_barred", line=position), "", CONFIRMABLE)
        return _NONE, barred if is_claimed else None
    if treatment.deductible is not None:
        return treatment.deductible, None
    if traits.deductible is not None:
        return traits.deductible * allowed, None
    if stated is Stated.AS_KEY:
        return allowed, None
    usual = _usual_share(precedents)
    return (allowed, _doubt(treatment, precedents, client, position)) if usual is None else (usual, None)


def deducts_nothing(traits: AccountTraits, client: ClientProfile) -> bool:
    """Whether all of a gross amount stays on an account, whatever VAT it has."""
    return (
        0 in (client.deductible, traits.deductible) or traits.takes_no_vat or traits.kind in _NEVER_DEDUCTING
    )


def _usual_share(precedents: Sequence[Precedent]) -> Decimal | None:
    """The deductible share of the most telling precedent that had VAT to deduct."""
    taxed = (precedent.treatment for precedent in precedents)
    return next((treatment.deductible for treatment in taxed if treatment and treatment.is_declared), None)


def _was_booked_gross(precedents: Sequence[Precedent]) -> bool:
    """Whether the supplier's purchases on the account show no VAT, or else those of all suppliers."""
    own = [precedent.treatment for precedent in precedents if precedent.same_supplier]
    if any(own):
        is_deducted = any(treatment and treatment.is_declared for treatment in own)
        return not is_deducted and any(not (other.treatment or other.same_supplier) for other in precedents)
    return any(precedent.treatment is None for precedent in precedents)


def _doubt(
    treatment: TaxTreatment, precedents: Sequence[Precedent], client: ClientProfile, position: int
) -> Flag | None:
    if client.deductible is None:
        problem = Problem("flag.deduction_unknown")
    elif treatment.kind is TaxKind.DOMESTIC and _was_booked_gross(precedents):
        problem = Problem("flag.never_deducted", line=position)
    else:
        return None
    return Flag(
        problem, treatments=(treatment.deducting(client.deductible or _ALL), treatment.deducting(_NONE))
    )

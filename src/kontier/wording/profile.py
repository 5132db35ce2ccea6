"""The values of the client's profile in words."""

import datetime
from decimal import Decimal

from kontier.domain.profile_findings import ProfileFinding
from kontier.i18n.localizer import Localizer


def profile_value(finding: ProfileFinding, local: Localizer) -> str:
    """A field's value as people read it, or "" if it is unknown."""
    match finding.value:
        case None:
            return ""
        case "":
            return local.pgettext("profile", "none")
        case bool(chosen):
            return local.pgettext("profile", "yes") if chosen else local.pgettext("profile", "no")
        case Decimal() as share if finding.field == "deductible":
            return local.percent(share, 2 if share * 100 % 1 else 0)
        case Decimal() as amount:
            return local.money(amount)
        case datetime.date() as day:
            return local.date(day, local.pgettext("date pattern", "d MMMM"))
    return str(finding.value)

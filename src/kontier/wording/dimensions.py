"""The dimensions of a coding in words."""

from kontier.domain.coding import Part
from kontier.i18n.localizer import Localizer


def dimension_labels(localizer: Localizer) -> dict[str, str]:
    """Each dimension's label in forms and tables, by its name."""
    return {
        "cost_centre": localizer.gettext("Cost centre"),
        "second_cost_centre": localizer.gettext("Cost centre 2"),
    }


def describe_dimensions(part: Part, localizer: Localizer) -> list[str]:
    """A phrase for each dimension that is set, such as "cost centre 100"."""
    first, second = part.cost_centre, part.second_cost_centre
    phrases = (
        first and localizer.gettext("cost centre {centre}", centre=first),
        second and localizer.gettext("second cost centre {centre}", centre=second),
    )
    return list(filter(None, phrases))

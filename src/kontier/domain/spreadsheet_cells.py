"""Keeping users' text from being run as a formula by a spreadsheet."""


def escape_formula(value: object) -> object:
    """A CSV cell for this value: text that would start a formula gets a leading apostrophe."""
    starts_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if starts_formula else value

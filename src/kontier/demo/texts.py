"""Line texts as suppliers and bookkeepers write them: with numbers, abbreviations and typos."""

import datetime
import random

_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
_CITIES = ("Hamburg", "Köln", "Leipzig", "Stuttgart", "Nürnberg", "Hannover", "Linz", "Bozen", "Basel")
_PLATES = ("MU-STER 11", "MU-STER 12", "MU-STER 17", "MU-STER 23", "MU-STER 31")
_SIZES = (3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40)
_ABBREVIATIONS = {
    "Stück": "Stk.",
    "Wartung": "Wartg.",
    "Reparatur": "Rep.",
    "Übernachtung": "ÜN",
    "Einzelzimmer": "EZ",
    "nach Zeichnung": "n. Zchg.",
    "Auftrag": "Auftr.",
    "schwarz": "schw.",
    "verzinkt": "vz.",
    "Zylinderschraube": "Zyl.-Schr.",
    "Kühlschmierstoff": "KSS",
    "Arbeitnehmerüberlassung": "ANÜ",
    "Rillenkugellager": "RKL",
    "Instandsetzung": "Inst.",
    "Wendeschneidplatten": "WSP",
}
_ABBREVIATION_SHARE = 0.25
_TYPO_SHARE = 0.03


def vary_text(template: str, day: datetime.date, rng: random.Random) -> str:
    """Fill in an item's text template for that day, sometimes with abbreviations or a typo."""
    text = template
    if "{" in template:
        text = template.format(
            n=rng.randrange(200, 999),
            d=rng.choice(_SIZES),
            month=f"{_MONTHS.split()[day.month - 1]} {day.year}",
            week=day.isocalendar().week,
            city=rng.choice(_CITIES),
            plate=rng.choice(_PLATES),
        )
    if rng.random() < _ABBREVIATION_SHARE:
        for word, short in _ABBREVIATIONS.items():
            text = text.replace(word, short)
    return _add_typo(text, rng) if rng.random() < _TYPO_SHARE else text


def _add_typo(text: str, rng: random.Random) -> str:
    position = rng.randrange(1, len(text) - 1)
    if not text[position : position + 2].isalpha():
        return text
    return text[:position] + text[position + 1] + rng.choice((text[position], "")) + text[position + 2 :]

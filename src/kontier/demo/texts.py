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
_ABBREVIATED = 0.25
_MISTYPED = 0.03


def written(template: str, day: datetime.date, chance: random.Random) -> str:
    """One way of writing the item on that day."""
    text = template
    if "{" in template:
        text = template.format(
            n=chance.randrange(200, 999),
            d=chance.choice(_SIZES),
            month=f"{_MONTHS.split()[day.month - 1]} {day.year}",
            week=day.isocalendar().week,
            city=chance.choice(_CITIES),
            plate=chance.choice(_PLATES),
        )
    if chance.random() < _ABBREVIATED:
        for word, short in _ABBREVIATIONS.items():
            text = text.replace(word, short)
    return _mistyped(text, chance) if chance.random() < _MISTYPED else text


def _mistyped(text: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(text) - 1)
    if not text[at : at + 2].isalpha():
        return text
    return text[:at] + text[at + 1] + chance.choice((text[at], "")) + text[at + 2 :]

"""Readings and causes as sentences."""

from kontier.domain.reconciliation import Adjustment, AmountInterpretation, Basis, Cause
from kontier.i18n.languages import Language

_Phrase = tuple[str, str, str]

_BASES: dict[Basis, _Phrase] = {
    Basis.NET: ("booked net", "netto gebucht", "registrata al netto"),
    Basis.GROSS: ("booked with VAT", "brutto gebucht", "registrata IVA inclusa"),
    Basis.FOREIGN: (
        "compared in the invoice's currency",
        "in Rechnungswährung verglichen",
        "confrontata nella valuta della fattura",
    ),
    Basis.CONVERTED: (
        "converted at the ratio of the two sums",
        "im Verhältnis der beiden Summen umgerechnet",
        "convertita in base al rapporto tra i due totali",
    ),
    Basis.OPPOSITE_SIGN: (
        "booked with the opposite sign",
        "mit umgekehrtem Vorzeichen gebucht",
        "registrata con il segno opposto",
    ),
}
_ADJUSTMENTS: dict[Adjustment, _Phrase] = {
    Adjustment.ROUNDING: ("cents rounded", "Cent gerundet", "centesimi arrotondati"),
    Adjustment.VAT_AS_COST: (
        "{percent}% of the VAT as cost",
        "{percent} % der Umsatzsteuer als Aufwand",
        "{percent}% dell'IVA a costo",
    ),
    Adjustment.BOOKED_APART: (
        "an amount without a line booked apart",
        "Betrag ohne Position gesondert gebucht",
        "importo senza riga registrato a parte",
    ),
    Adjustment.SPREAD: (
        "a charge or discount spread over the lines",
        "Nebenkosten oder Rabatt auf die Positionen verteilt",
        "spese o sconto ripartiti sulle righe",
    ),
    Adjustment.SCALED: (
        "every line changed by {percent}%",
        "alle Positionen um {percent} % geändert",
        "ogni riga variata del {percent}%",
    ),
    Adjustment.SPLIT: (
        "split {percent}/{rest}",
        "im Verhältnis {percent}/{rest} aufgeteilt",
        "ripartita {percent}/{rest}",
    ),
}
_CAUSES: dict[Cause, _Phrase] = {
    Cause.NO_ENTRY: (
        "the journal has no entry for it",
        "im Journal fehlt die Buchung",
        "nel giornale manca la registrazione",
    ),
    Cause.NO_AMOUNT: ("a line has no amount", "eine Position hat keinen Betrag", "una riga non ha importo"),
    Cause.REVERSED: (
        "the entry was reversed",
        "die Buchung wurde storniert",
        "la registrazione è stata stornata",
    ),
    Cause.BOOKED_TWICE: (
        "it seems to be booked twice",
        "offenbar doppelt gebucht",
        "sembra registrata due volte",
    ),
    Cause.LINE_MISSING: (
        "the journal lacks one line's amount",
        "im Journal fehlt der Betrag einer Position",
        "nel giornale manca l'importo di una riga",
    ),
    Cause.DIGITS_SWAPPED: (
        "digits seem to be swapped",
        "vermutlich ein Zahlendreher",
        "sembrano esserci cifre invertite",
    ),
    Cause.VAT: (
        "the difference may be part of the VAT",
        "die Differenz kann ein Teil der Umsatzsteuer sein",
        "la differenza può essere parte dell'IVA",
    ),
    Cause.SUMS_DIFFER: ("the sums differ", "die Summen weichen ab", "i totali differiscono"),
    Cause.LINES_DIVIDED: (
        "the sums agree, but whole lines do not make up the totals",
        "die Summen stimmen, aber ganze Positionen ergeben die Kontensummen nicht",
        "i totali coincidono, ma le righe intere non danno gli importi dei conti",
    ),
    Cause.DECISION: (
        "a line's account contradicts the journal",
        "das Konto einer Position widerspricht dem Journal",
        "il conto di una riga contraddice il giornale",
    ),
    Cause.TOO_LARGE: (
        "too large to work out",
        "zu groß für den Abgleich",
        "troppo grande per il calcolo",
    ),
}
_LINES: _Phrase = ("line", "Position", "riga")
_ACCOUNTS: _Phrase = ("account", "Konto", "conto")


def verdict(
    reading: AmountInterpretation | None,
    cause: Cause | None,
    language: Language | str = Language.EN,
    *,
    brief: bool = False,
) -> str:
    """How an invoice was read, or why nothing fits. A `brief` one names no lines or accounts."""
    column = list(Language).index(Language(language))
    if not reading:
        return _CAUSES[cause][column] if cause else ""
    parts = [_BASES[reading.basis][column]]
    if phrase := _ADJUSTMENTS.get(reading.adjustment):
        percent = reading.percent or 0
        shown = f"{float(percent):g}".replace(".", "," if column else ".")
        parts.append(phrase[column].format(percent=shown, rest=100 - percent))
    named = [(_LINES, reading.lines), (_ACCOUNTS, reading.accounts)] if not brief else []
    where = "".join(f" ({word[column]} {', '.join(map(str, values))})" for word, values in named if values)
    return ", ".join(parts) + where

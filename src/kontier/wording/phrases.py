"""The sentences that reasons are made of, in English, German and Italian."""

# Each entry holds the languages in the order above.
PHRASES: dict[str, tuple[str, str, str]] = {
    "and": (" and ", " und ", " e "),
    "supplier": ("{value}", "{value}", "{value}"),
    "area": ("area {value}", "Bereich {value}", "area {value}"),
    "text": ("the text '{value}'", "Text „{value}“", "il testo «{value}»"),
    "pattern": ("a text like '{value}'", "Text wie „{value}“", "un testo come «{value}»"),
    "same text": ("this text", "dieser Text", "questo testo"),
    "same pattern": ("this wording", "dieser Wortlaut", "questa dicitura"),
    "topic": ("'{value}'", "„{value}“", "«{value}»"),
    "issuer_topic": (
        "suppliers with '{value}' in their name",
        "Lieferanten mit „{value}“ im Namen",
        "fornitori con «{value}» nel nome",
    ),
    "area_topic": (
        "areas with '{value}' in their name",
        "Bereiche mit „{value}“ im Namen",
        "aree con «{value}» nel nome",
    ),
    "amount": ("an amount of {value}", "Betrag {value}", "importo di {value}"),
    "band": ("an amount from {low} to {high}", "Betrag von {low} bis {high}", "importo da {low} a {high}"),
    "vat_rate": ("{value}% VAT", "{value} % USt.", "IVA al {value}%"),
    "article": ("article {value}", "Artikel {value}", "articolo {value}"),
    "quantity": ("a quantity of {value}", "Menge {value}", "quantità {value}"),
    "payment_method": ("payment by {value}", "Zahlungsart {value}", "pagamento {value}"),
    "account_hint": (
        "the account hint '{value}'",
        "Kontierungshinweis „{value}“",
        "indicazione di conto «{value}»",
    ),
    "rule": (
        "{conditions}: {correct} of {predicted} earlier lines went to {account}",
        "{conditions}: {correct} von {predicted} früheren Positionen gingen auf {account}",
        "{conditions}: {correct} righe precedenti su {predicted} sono andate su {account}",
    ),
    "rule, one": (
        "{conditions}: the one earlier line went to {account}",
        "{conditions}: die einzige frühere Position ging auf {account}",
        "{conditions}: l'unica riga precedente è andata su {account}",
    ),
    "rule, newest": (
        "{conditions}: {correct} of the last {predicted} lines went to {account}",
        "{conditions}: {correct} der letzten {predicted} Positionen gingen auf {account}",
        "{conditions}: {correct} delle ultime {predicted} righe sono andate su {account}",
    ),
    "rule, empty": (
        "{correct} of all {predicted} earlier lines went to {account}",
        "{correct} aller {predicted} früheren Positionen gingen auf {account}",
        "{correct} di tutte le {predicted} righe precedenti sono andate su {account}",
    ),
    "streak": (
        ", including the last {streak}",
        ", darunter die letzten {streak}",
        ", comprese le ultime {streak}",
    ),
    "streak, one": (", including the last", ", darunter die letzte", ", compresa l'ultima"),
    "cyclic": (
        "{conditions}: once booked to {account}; such a link held {correct} of {predicted} times",
        "{conditions}: schon auf {account} gebucht; das traf in {correct} von {predicted} Fällen zu",
        "{conditions}: già registrato su {account}; il legame ha retto {correct} volte su {predicted}",
    ),
    "case": (
        "An earlier line that is {similarity} alike went to {account}",
        "Eine frühere, zu {similarity} ähnliche Position ging auf {account}",
        "Una riga precedente simile al {similarity} è andata su {account}",
    ),
    "handbook": (
        "The text resembles the name or handbook entry of {account}",
        "Der Text ähnelt der Bezeichnung oder dem Handbuchtext von {account}",
        "Il testo somiglia al nome o alla descrizione del conto {account}",
    ),
    "expert": (
        "Your rule {rule} says {account}",
        "Ihre Regel {rule} verlangt {account}",
        "La vostra regola {rule} indica {account}",
    ),
    "overrules": (
        "; the history alone would say {account}",
        "; die Historie allein spräche für {account}",
        "; lo storico da solo indicherebbe {account}",
    ),
    "decision": (
        "The last line like this one was confirmed on {account}",
        "Die letzte gleichartige Position wurde auf {account} bestätigt",
        "L'ultima riga uguale a questa è stata confermata su {account}",
    ),
    "successor": (
        "{account} succeeds {closed}, whose postings count for it",
        "{account} ist Nachfolger von {closed} und übernimmt dessen Buchungen",
        "{account} subentra a {closed} e ne eredita le registrazioni",
    ),
    "unfamiliar": (
        "Nothing in the history resembles this line, so this is a guess",
        "Nichts in der Historie ähnelt dieser Position; der Vorschlag ist geraten",
        "Nulla nello storico somiglia a questa riga: è solo un'ipotesi",
    ),
    "influence": (
        "Ahead of {runner_up} mainly through {kinds}",
        "Vor {runner_up}, vor allem durch {kinds}",
        "Precede {runner_up} soprattutto per {kinds}",
    ),
    "influence, against": (
        "; for {runner_up}: {kinds}",
        "; für {runner_up}: {kinds}",
        "; a favore di {runner_up}: {kinds}",
    ),
    "influence, level": ("Level with {runner_up}", "Gleichauf mit {runner_up}", "Alla pari con {runner_up}"),
    "kind supplier": ("supplier rules", "Lieferantenregeln", "regole sul fornitore"),
    "kind text": ("text rules", "Textregeln", "regole sul testo"),
    "kind area": ("area rules", "Bereichsregeln", "regole sull'area"),
    "kind amount": ("amount", "Betrag", "importo"),
    "kind cases": ("similar lines", "ähnliche Positionen", "righe simili"),
    "kind profile": ("account profile", "Kontoprofil", "profilo del conto"),
    "kind handbook": ("handbook", "Handbuch", "manuale dei conti"),
    "kind usage": ("recent use", "jüngste Nutzung", "uso recente"),
}

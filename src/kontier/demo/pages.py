"""Draws an invoice as a printed page in a PDF."""

import io
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from kontier.domain.invoices import Invoice
from kontier.formats.einvoices.printed import net_sum

_A4 = (595, 842)
_LEFT, _RIGHT = 60, 535
_ROW_HEIGHT = 18
_CHARACTER_WIDTHS = {",": 0.278, ".": 0.278, "-": 0.333}  # of Helvetica, in ems
_DIGIT_WIDTH = 0.556
_TITLES = {"325": "Proforma-Rechnung", "384": "Rechnungskorrektur", "386": "Anzahlungsrechnung"}


class Text(NamedTuple):
    """Words on a page, in points from its lower left corner."""

    x: float
    y: float
    words: str
    size: int = 10
    bold: bool = False


def german_amount(amount: Decimal) -> str:
    """An amount with German separators, such as 1.234,50."""
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


def invoice_page(invoice: Invoice) -> list[Text]:
    """The invoice's texts, placed in the usual German layout."""
    title = "Gutschrift" if invoice.credit_note else _TITLES.get(invoice.details.type_code, "Rechnung")
    return [
        Text(_LEFT, 770, invoice.supplier.name, 18, bold=True),
        Text(_LEFT, 752, "Beispielweg 1 · 00000 Musterstadt", 9),
        Text(_LEFT, 680, invoice.recipient.name if invoice.recipient else "", 11),
        Text(_LEFT, 665, "Werkstraße 2, 00000 Musterstadt", 11),
        Text(_LEFT, 590, f"{title} {invoice.number}", 14, bold=True),
        Text(_LEFT, 572, f"Datum: {invoice.date:%d.%m.%Y}     Fällig am: {invoice.due_date:%d.%m.%Y}"),
        Text(_LEFT, 556, " ".join(invoice.details.exemption_reasons), 9),
        *_table_texts(invoice),
        Text(_LEFT, 70, f"USt-IdNr. {invoice.supplier.vat_id} · IBAN {invoice.supplier.iban}", 8),
        Text(_LEFT, 58, "Synthetisches Beispiel aus der Kontier-Demo. Diese Firmen gibt es nicht.", 8),
    ]


def pdf(page: list[Text], attachments: Mapping[str, bytes]) -> bytes:
    """A PDF of one page."""
    writer = PdfWriter()
    sheet = writer.add_blank_page(*_A4)
    fonts = {NameObject("/F0"): _font("Helvetica"), NameObject("/F1"): _font("Helvetica-Bold")}
    sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
    stream = ContentStream(None, None)
    stream.set_data("\n".join(map(_text_operators, page)).encode())
    sheet.replace_contents(stream)
    for name, content in attachments.items():
        writer.add_attachment(name, content)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _table_texts(invoice: Invoice) -> Iterator[Text]:
    rows = [(line.description, net_sum([line])) for line in invoice.lines]
    sums = [("Netto", net_sum(invoice.lines))]
    sums += [(f"Umsatzsteuer {total.rate} %", total.tax) for total in invoice.taxes]
    sums += [("Gesamtbetrag EUR", sum((amount for _, amount in sums), Decimal()))]
    if prepaid := invoice.details.prepaid:
        sums += [("Bereits gezahlt", -prepaid), ("Zahlbetrag EUR", sums[-1][1] - prepaid)]
    for index, (label, amount) in enumerate(rows + sums):
        is_sum, is_last = index >= len(rows), index == len(rows + sums) - 1
        y = 530 - _ROW_HEIGHT * (index + is_sum)
        width = 10 * sum(
            _CHARACTER_WIDTHS.get(character, _DIGIT_WIDTH) for character in german_amount(amount)
        )
        yield Text(360 if is_sum else _LEFT, y, label, bold=is_last)
        yield Text(_RIGHT - width, y, german_amount(amount), bold=is_last)


def _text_operators(text: Text) -> str:
    words = text.words.encode("cp1252").hex()
    return f"BT /F{text.bold:d} {text.size} Tf {text.x:.1f} {text.y} Td <{words}> Tj ET"


def _font(name: str) -> DictionaryObject:
    entries = {"Type": "Font", "Subtype": "Type1", "BaseFont": name, "Encoding": "WinAnsiEncoding"}
    return DictionaryObject(
        {NameObject(f"/{key}"): NameObject(f"/{value}") for key, value in entries.items()}
    )

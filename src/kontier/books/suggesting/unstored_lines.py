"""Invoices that are not stored, as the lines that they would become."""

from collections.abc import Sequence

from kontier.books.master_data.spellings import Spellings
from kontier.domain.invoices import Invoice
from kontier.domain.lines import Line


def as_lines(spellings: Spellings, invoices: Sequence[Invoice]) -> list[Line]:
    """Flat open lines in input order, with suppliers under their stored names.

    The lines of one invoice share a negative `invoice_id`, which no stored invoice has.
    """
    names = spellings.names(invoice.supplier for invoice in invoices)
    placed, file, last_row = [], 0, 0
    for count, invoice in enumerate(filter(lambda each: each.lines, invoices), 1):
        # Rows of a table's invoices may interleave; where the rows start again, another file has begun.
        first_row = invoice.lines[0].row
        file += first_row <= last_row
        last_row = first_row
        for position, each in enumerate(invoice.lines, 1):
            line = Line(
                supplier=names[invoice.supplier],
                description=each.description,
                amount=each.amount,
                area=each.area,
                date=invoice.date,
                tax_key=each.tax_key,
                cost_centre=each.cost_centre,
                vat_rate=each.vat_rate,
                article=each.article,
                quantity=each.quantity,
                payment_method=invoice.payment_method,
                account_hint=each.account_hint,
                invoice=invoice.number,
                position=position,
                invoice_id=-count,
            )
            placed.append(((file, each.row), line))
    return [line for _, line in sorted(placed, key=lambda pair: pair[0])]

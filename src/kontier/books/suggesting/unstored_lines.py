"""Converting invoices that are not stored to the lines that an import would make of them."""

from collections.abc import Sequence

from kontier.books.master_data.supplier_names import SupplierNames
from kontier.domain.invoices import Invoice
from kontier.domain.lines import Line


def as_lines(spellings: SupplierNames, invoices: Sequence[Invoice]) -> list[Line]:
    """Flat open lines in input order, with suppliers under their stored names.

    The lines of one invoice share a negative `invoice_id`, which no stored invoice has.
    """
    names = spellings.names(invoice.supplier for invoice in invoices)
    keyed_lines, file_number, last_row = [], 0, 0
    for invoice_count, invoice in enumerate((invoice for invoice in invoices if invoice.lines), 1):
        # Rows of a table's invoices may interleave; where the rows start again, another file has begun.
        first_row = invoice.lines[0].row
        file_number += first_row <= last_row
        last_row = first_row
        for position, invoice_line in enumerate(invoice.lines, 1):
            line = Line(
                supplier=names[invoice.supplier],
                description=invoice_line.description,
                amount=invoice_line.amount,
                area=invoice_line.area,
                date=invoice.date,
                tax_key=invoice_line.tax_key,
                cost_centre=invoice_line.cost_centre,
                vat_rate=invoice_line.vat_rate,
                article=invoice_line.article,
                quantity=invoice_line.quantity,
                payment_method=invoice.payment_method,
                account_hint=invoice_line.account_hint,
                invoice=invoice.number,
                position=position,
                invoice_id=-invoice_count,
            )
            keyed_lines.append(((file_number, invoice_line.row), line))
    return [line for _, line in sorted(keyed_lines, key=lambda pair: pair[0])]

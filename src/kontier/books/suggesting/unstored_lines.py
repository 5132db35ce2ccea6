"""Converting invoices that are not stored to the lines that an import would make of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kontier.books.master_data.supplier_names import SupplierNames
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.lines import Line
from kontier.domain.stored import InvoiceSource, StoredInvoice, StoredLine

_LINE_IDS_PER_INVOICE = 10**7


def by_unstored_id(invoices: Sequence[Invoice]) -> dict[int, Invoice]:
    """The invoices that have lines, under negative ids, which no stored invoice has."""
    return {-count: invoice for count, invoice in enumerate((one for one in invoices if one.lines), 1)}


def as_lines(spellings: SupplierNames, invoices: Mapping[int, Invoice]) -> list[Line]:
    """Flat open lines in input order, with suppliers under their stored names."""
    names = spellings.names(invoice.supplier for invoice in invoices.values())
    keyed_lines, file_number, last_row = [], 0, 0
    for invoice_id, invoice in invoices.items():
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
                invoice_id=invoice_id,
                currency=invoice.currency,
            )
            keyed_lines.append(((file_number, invoice_line.row), line))
    return [line for _, line in sorted(keyed_lines, key=lambda pair: pair[0])]


def with_invoice_ids(lines: Sequence[Line], known: Mapping[int, Invoice]) -> list[Line]:
    """The lines such that each belongs to a stored or a `known` invoice, or has its place in a new one."""
    lowest = min(0, min(known, default=0), min((line.invoice_id for line in lines), default=0))
    new_ids: dict[object, int] = {}
    sizes: dict[int, int] = {}
    placed = list(lines)
    for row, line in enumerate(lines):
        if line.invoice_id not in known and not (line.id and line.invoice_id > 0):
            invoice_id = new_ids.setdefault(line.invoice_id or (row,), lowest - 1 - row)
            sizes[invoice_id] = sizes.get(invoice_id, 0) + 1
            placed[row] = replace(line, invoice_id=invoice_id, position=sizes[invoice_id])
    return placed


def invoice_of(lines: Sequence[Line]) -> Invoice:
    """The invoice of which nothing is known but these lines."""
    first = lines[0]
    items = tuple(
        InvoiceLine(
            line.description,
            line.amount,
            tax_key=line.tax_key,
            vat_rate=line.vat_rate,
            quantity=line.quantity,
        )
        for line in lines
    )
    return Invoice(first.invoice, first.date, Party(first.supplier), items, first.currency)


def as_stored(invoice: Invoice, invoice_id: int, supplier_id: int, supplier: Party) -> StoredInvoice:
    """An invoice as posting takes it, with negative ids for its lines, and for a supplier that is new."""
    supplier_id = supplier_id or invoice_id
    lines = []
    for position, item in enumerate(invoice.lines, 1):
        line = Line(
            position=position, id=invoice_id * _LINE_IDS_PER_INVOICE - position, invoice_id=invoice_id
        )
        lines.append(StoredLine(line, item.kind, False, False, 0, supplier_id, "", invoice.currency, ""))
    source = InvoiceSource.DOCUMENT if invoice.taxes and not invoice.lines[0].row else InvoiceSource.TABLE
    known = replace(invoice, supplier=supplier)
    return StoredInvoice(invoice_id, source, supplier_id, known, tuple(lines), 0, "", False)

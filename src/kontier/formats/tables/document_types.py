"""What a table's document type means, as a name in one of five languages or as an e-invoice's code."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kontier.domain.invoice_details import DocumentKind
from kontier.formats.einvoices.document_types import CREDIT_NOTE_CODES, document_kind
from kontier.formats.tables.documents import RowGroup
from kontier.formats.tables.headings import normalise

# Other numbers may as well be a ledger's own types.
_CODE = re.compile(r"\b(TD\d\d)\b|^(325|38[01469]|87[567])\b")

# The patterns below match text that `normalise` has stripped of spaces, accents and case.
_CREDIT = re.compile(
    r"credit(note|memo)|gutschrift(?!s?verfahren)|rechnungskorrektur|nota(di|de)?(ac)?credito"
    r"|^nc$|abono|avoir|notedecredit|(?<!con)storn[oi]|cancel+ation|reversal|annul+a(mento|tion)|anulacion"
)
_KINDS = {
    DocumentKind.PRO_FORMA: re.compile(r"proforma|avvisodi(parcella|fattura)"),
    DocumentKind.FINAL: re.compile(
        r"schlussrechnung|^endrechnung|final(invoice|bill)|fa[ct]tur[ae](final|(a|di|de)?s[ao]ld[oe])"
    ),
    DocumentKind.DEPOSIT: re.compile(
        r"anzahlung|abschlag|vorauszahlung|deposit(invoice|$)|(advance|down|pre)payment|advanceinvoice"
        r"|acconto|anticipo|acompte"
    ),
    DocumentKind.CORRECTION: re.compile(
        r"korrekturrechnung|korrigierte|berichtig|correct(ed|ive|ion)|rectificativ|rettificativ"
    ),
    DocumentKind.SELF_BILLED: re.compile(r"selfbill|gutschrifts?verfahren"),
}


class DocumentType(NamedTuple):
    """A document's kind, whether it takes costs back, and its code if the table gives one."""

    kind: DocumentKind = DocumentKind.INVOICE
    credit_note: bool = False
    code: str = ""


@lru_cache(maxsize=256)
def document_type(text: str) -> DocumentType:
    """What a cell says. Anything unknown is an invoice."""
    if found := _CODE.search(text.upper()):
        return DocumentType(document_kind(found[0]), found[0] in CREDIT_NOTE_CODES, found[0])
    name = normalise(text)
    kind = next((kind for kind, words in _KINDS.items() if words.search(name)), DocumentKind.INVOICE)
    if not _CREDIT.search(name):
        return DocumentType(kind)
    return DocumentType(kind if kind is DocumentKind.PRO_FORMA else DocumentKind.INVOICE, credit_note=True)


def first_type(rows: Sequence[int], cells: Sequence[str]) -> str:
    """The first type that these rows give, or ""."""
    return next(filter(None, map(cells.__getitem__, rows)), "")


def split_by_type(group: RowGroup, cells: Sequence[str]) -> list[RowGroup]:
    """Part an invoice from a cancellation or pro forma under its number. A blank repeats the type above."""
    if len(group.rows) == 1:
        return [group]
    by_type = defaultdict(list)
    text = first_type(group.rows, cells)
    for row in group.rows:
        text = cells[row] or text
        kind, credit_note, _ = document_type(text)
        by_type[kind, credit_note].append(row)
    return [group._replace(rows=rows) for rows in by_type.values()]

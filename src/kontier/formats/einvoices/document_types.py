"""What the type codes mean: those of UNTDID 1001 in UBL and CII, and FatturaPA's TipoDocumento."""

from kontier.domain.invoice_details import DocumentKind

# Self-billing (389), which German also calls "Gutschrift", is an ordinary cost.
CREDIT_NOTE_CODES = frozenset("81 83 261 262 296 308 381 396 420 458 502 503 532 TD04 TD08".split())  # noqa: SIM905

# A self-billed correction (471, 473) or deposit (500) is posted like any other correction or deposit.
_CODES = {
    DocumentKind.PRO_FORMA: "325",
    DocumentKind.CORRECTION: "384 471 472 473",
    DocumentKind.DEPOSIT: "386 500 875 876 TD02 TD03",
    DocumentKind.FINAL: "877",
    DocumentKind.SELF_BILLED: "261 389 501 502 527",
    DocumentKind.COMPLEMENT: "TD16 TD17 TD18 TD19",
    DocumentKind.SELF_INVOICE: "TD20 TD21 TD22 TD23 TD27 TD28 TD29",
}
_KINDS = {code: kind for kind, codes in _CODES.items() for code in codes.split()}


def document_kind(type_code: str) -> DocumentKind:
    """The kind that a code stands for. Every other code is an invoice or a credit note."""
    return _KINDS.get(type_code, DocumentKind.INVOICE)

"""Documents that belong together, and what they post as a group."""

import datetime
from dataclasses import replace
from decimal import Decimal

from samples.documents import answered, codes, document, group, line

from kontier.domain.entries import DocumentState
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind

EARLIER, LATER = datetime.date(2025, 11, 20), datetime.date(2025, 12, 20)
REPLACES = answered("correction", FlagAnswer.REPLACES)
CREDIT_NOTE = {"credit_note": True}


def deposit(net=3000, number="A-1", account="1518", prepaid=0, **fields):
    details = {"kind": DocumentKind.DEPOSIT, "prepaid": Decimal(prepaid)}
    return document(line(net, account), number=number, details=details, **{"day": EARLIER} | fields)


def final(prepaid, number="S-1", kind=DocumentKind.FINAL, **fields):
    return document(
        line(10000, "4260"), number=number, details={"kind": kind, "prepaid": Decimal(prepaid)}, **fields
    )


def correction(net=900, number="K-1", **fields):
    return document(
        line(net), number=number, details={"kind": DocumentKind.CORRECTION}, **{"refers_to": ["R-1"]} | fields
    )


def exported(subject, *others, **options):
    return replace(
        subject, sent=DocumentState.EXPORTED, exported_entry=group(subject, *others, **options).entry(subject)
    )


def in_ledger(*documents, **options):
    """What the documents that are ready or have left post in all. None may be held."""
    together = group(*documents, **options)
    assert [codes(together.entry(subject)) for subject in documents] == [[]] * len(documents)
    return [together.entry(subject) for subject in documents]


def flags(subject, *others, **options):
    return codes(group(subject, *others, **options).entry(subject))


WHOLE_JOB = {"4260": "10000.00", "1576": "1900.00", "70001": "-11900.00"}


def complement(net=400, rate=22, number="I-1", **fields):
    details = {"kind": DocumentKind.COMPLEMENT, "type_code": "TD16"}
    return document(line(net, "68.10", rate), number=number, country="IT", details=details, **fields)


CLEANING = document(line(400, "68.10", 0, "N6.7"), number="N-1", country="IT")

"""Entries for an Italian client, from its journal and a FatturaPA."""

from dataclasses import replace
from decimal import Decimal

import pytest
from samples.client import prima_nota
from samples.documents import by_account, codes
from samples.einvoices import fattura

from kontier.domain.files import Source
from kontier.domain.profile_findings import ProfileCorrections

FUEL, PAPER, VAT, PAYABLE = "68.20", "68.30", "18.01", "40.01"
LINES = [("Merce", "1000.00")]
WITHHELD = (
    "<DatiRitenuta><TipoRitenuta>{}</TipoRitenuta><ImportoRitenuta>{}</ImportoRitenuta></DatiRitenuta>".format
)
ENASARCO = b"""<AltriDatiGestionali><TipoDato>CASSA-PREV</TipoDato><RiferimentoTesto>ENASARCO TC07
</RiferimentoTesto><RiferimentoNumero>85.00</RiferimentoNumero></AltriDatiGestionali></DettaglioLinee>"""
AGENT = {"Pulizie": "1000", "IVA a credito": "220", "Erario c/rit. lav. autonomo": "-115"}


def bill(lines=LINES, **options):
    return fattura(lines=lines, vat_number="00743110157", date="2025-06-02", **options)


def posted(books, purchases, account, content=None, **corrections):
    """The entry of a new supplier's invoice, in books whose journal holds these purchases."""
    books.imports.add([prima_nota(*purchases)])
    books.client.correct(replace(ProfileCorrections(country="IT"), **corrections))
    books.imports.add([Source("nuova.xml", content or bill())])
    (document,) = books.entries.by_number("1")
    for stored in document.stored.lines:
        books.review.decide(stored.line.id, account)
    return books.entries.get(document.stored.id).entry


def purchase(account, deducted, times, *, apart=False):
    """Some times 100 at 22%. The VAT that is not deducted is in the cost, or on an account of its own."""
    lost = 22 - Decimal(deducted)
    costs = {account: 100, "IVA indetraibile": lost} if apart else {account: 100 + lost}
    return {
        name: times * amount
        for name, amount in (costs | {"IVA a credito": Decimal(deducted)}).items()
        if amount
    }


def ledger(general, fuel, **options):
    deducted = {"Cancelleria": general, "Pulizie": general, "Carburanti": fuel}
    return [
        purchase(account, vat, times, **options)
        for account, vat in deducted.items()
        for times in (1, 1, 2, 2)
    ]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(
    ("general", "fuel", "pro_rata", "account", "deducted"),
    [
        ("22", "8.80", None, FUEL, "88.00"),
        ("22", "8.80", "0.6", FUEL, "52.80"),
        ("13.20", "5.28", None, FUEL, "52.80"),
        ("13.20", "5.28", "0.6", FUEL, "52.80"),
        ("13.20", "5.28", "0.5", FUEL, "44.00"),
        ("13.86", "5.54", None, FUEL, "55.44"),
        ("13.86", "5.54", None, PAPER, "138.60"),
    ],
)
def test_an_accounts_share_and_the_pro_rata_multiply(
    books, general, fuel, pro_rata, account, deducted, apart
):
    purchases = ledger(general, fuel, apart=apart)
    entry = posted(books, purchases, account, deductible=pro_rata and Decimal(pro_rata))
    assert (by_account(entry)[VAT], codes(entry)) == (deducted, [])


def test_vat_that_is_all_on_its_own_account_is_not_deducted(books):
    entry = posted(books, ledger("22", "0", apart=True), FUEL)
    assert (by_account(entry), codes(entry)) == ({FUEL: "1220.00", PAYABLE: "-1220.00"}, [])


@pytest.mark.parametrize(("account", "flags"), [("68.50", ["never_deducted"]), ("68.60", [])])
def test_an_account_that_is_always_booked_gross_holds_a_new_supplier(books, account, flags):
    gross = [{"Rappresentanza": "110"}, {"Assicurazioni": "100"}] * 3
    assert codes(posted(books, ledger("22", "22") + gross, account)) == flags


@pytest.mark.parametrize(
    ("extra", "remark", "paid"),
    [
        (WITHHELD("RT04", 85), False, "1020.00"),
        (WITHHELD("RT04", 85), True, ""),
        ("", True, "1020.00"),
        ("", True, ""),
    ],
)
@pytest.mark.parametrize(("kind", "sign"), [("TD01", "-"), ("TD04", "")])
def test_tax_and_contribution_are_withheld_on_their_own_accounts(books, extra, remark, paid, kind, sign):
    content = bill(extra=WITHHELD("RT01", 115) + extra, paid=paid, kind=kind)
    content = content.replace(b"</DettaglioLinee>", ENASARCO) if remark else content
    rare = {"Pulizie": "1000", "IVA a credito": "220", "Erario c/ritenute": "-200"}
    entry = posted(books, [rare, *[AGENT | {"Enasarco c/contributi": "-85"}] * 3], "68.40", content)
    withheld = {row.account: f"{row.amount:.2f}" for row in entry.rows if row.role == "withholding"}
    assert withheld == {"48.06": f"{sign}115.00", "50.02": f"{sign}85.00"}
    assert (by_account(entry)[PAYABLE], codes(entry)) == (f"{sign}1020.00", [])


@pytest.mark.parametrize("paid", ["", "1110.00"])
@pytest.mark.parametrize(("kind", "sign"), [("TD01", "-"), ("TD04", "")])
def test_split_payment_applies_to_the_summaries_that_say_so(books, paid, kind, sign):
    content = bill([*LINES, ("Altro", "100.00", "10.00")], paid=paid, kind=kind)
    content = content.replace(b"220.00</Imposta>", b"220.00</Imposta><EsigibilitaIVA>S</EsigibilitaIVA>")
    entry = posted(books, ledger("22", "22"), PAPER, content)
    owed = [f"{row.amount:.2f}" for row in entry.rows if row.role in ("output_vat", "payable")]
    assert (owed, codes(entry)) == ([f"{sign}220.00", f"{sign}1110.00"], [])

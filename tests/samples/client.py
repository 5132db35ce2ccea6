"""Files that tell who a client is and how it books VAT."""

from decimal import Decimal

from samples import datev
from samples.einvoices import BUYER, ubl

from kontier.domain.files import Source

OWN_VAT_ID = "DE136695976"
_PARTY = "<cac:AccountingCustomerParty><cac:Party>"


def invoice(number, to=BUYER, to_vat_id="", net="100.00", rate="19", **options):
    """A UBL invoice of one line, addressed to a recipient."""
    scheme = f"""<cac:PartyTaxScheme><cbc:CompanyID>{to_vat_id}</cbc:CompanyID>
        <cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme></cac:PartyTaxScheme>"""
    text = ubl(options.pop("lines", [("Ware", net, rate)]), number, **options).decode()
    seller, _, rest = text.partition(_PARTY)
    return Source(
        f"{number}.xml", (seller + _PARTY + scheme * bool(to_vat_id) + rest.replace(BUYER, to)).encode()
    )


def monthly(account, key="", gross="119,00", creditor=70001, months=range(1, 13)):
    """DATEV rows of one purchase a month."""
    return [
        datev.row(gross, "S", account, creditor, key, f"07{month:02}", f"{creditor}-{month}")
        for month in months
    ]


def batch(*rows, year=2025, client=42, **settings):
    """A Buchungsstapel of a year and a client."""
    return of_client(datev.bookings(*rows, name=f"EXTF_{year}.csv", start=f"{year}0101", **settings), client)


def of_client(source, client):
    """A DATEV file with another client number."""
    return Source(source.name, source.content.replace(b";1001;42;", f";1001;{client};".encode()))


def prima_nota(*purchases, supplier="Carburanti Fittizi"):
    """A full journal. Each purchase maps accounts' names to debits, and the rest is owed to the supplier."""
    rows = ["Data;N. fattura;Fornitore;Conto;Descrizione conto;Dare;Avere"]
    for number, debits in enumerate(purchases, 1):
        legs = {name: Decimal(amount) for name, amount in debits.items()}
        legs["Debiti verso fornitori"] = -sum(legs.values())
        for name, amount in legs.items():
            sides = (f"{amount};" if amount > 0 else f";{-amount}").replace(".", ",")
            rows.append(f"14/03/2025;F{number};{supplier};{ITALIAN_ACCOUNTS[name]};{name};{sides}")
    return Source(f"{supplier}.csv", "\n".join(rows).encode())


ITALIAN_ACCOUNTS = {
    "Carburanti": "68.20",
    "Cancelleria": "68.30",
    "Pulizie": "68.40",
    "Rappresentanza": "68.50",
    "Assicurazioni": "68.60",
    "IVA indetraibile": "68.99",
    "Erario c/ritenute": "48.04",
    "Erario c/rit. lav. autonomo": "48.06",
    "Enasarco c/contributi": "50.02",
    "IVA a credito": "18.01",
    "IVA a debito": "48.01",
    "Debiti verso fornitori": "40.01",
}

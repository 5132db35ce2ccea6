"""Importing through the API."""

from decimal import Decimal

from samples.api import finished
from samples.einvoices import ubl
from samples.ledger import table
from samples.server import ok, refusal, upload

from kontier import Source
from kontier.domain.invoice_details import DocumentKind


def test_each_imported_file_has_its_outcome(api):
    files = upload(Source("a.xml", ubl()), Source("again.xml", ubl()), Source("broken.xml", b"<Invoice"))
    assert ok(api.post("/imports", files=files, data={"dry_run": "true"}))["id"] == 0
    report = ok(api.post("/imports", files=files))
    assert [file["outcome"] for file in report["files"]] == ["imported", "duplicate", "unreadable"]
    assert api.get(f"/files/{report['files'][0]['file_id']}").content == ubl()
    assert ok(api.get("/imports?limit=1"))["items"][0]["user"] == "tester"
    assert ok(api.get(f"/imports/{report['id']}/files"))["items"][0]["name"] == "a.xml"
    assert ok(api.delete(f"/imports/{report['id']}"))["lines"] == report["files"][0]["added"]


def test_an_import_takes_a_mapping_and_runs_in_the_background(api):
    odd = table("Eins;Zwei;Drei;Vier", "01/02/2025;Neu KG;Leiter;0480")
    form = {"map": ["date=Eins", "supplier=Zwei", "description=Drei", "account=Vier"], "date_order": "mdy"}
    job = finished(api, api.post("/imports?background=true", files=upload(odd), data=form))
    assert (job["error"], job["result"]["files"][0]["outcome"]) == (None, "imported")
    (stored,) = ok(api.get("/lines?text=leiter"))["items"]
    assert (stored["line"]["account"], stored["line"]["date"]) == ("0480", "2025-01-02")


def test_an_invoice_sent_twice_is_stored_once(api):
    invoice = {
        "number": "7",
        "date": "2025-03-01",
        "supplier": {"name": "Neu KG"},
        "lines": [{"amount": 11.37}],
    }
    stored = ok(api.post("/invoices", json=invoice), 201)
    assert ok(api.get(f"/invoices/{stored['id']}"))["lines"][0]["line"]["amount"] == "11.37"
    assert refusal(api.post("/invoices", json=invoice), 409).startswith("The books hold this invoice already")


def test_an_invoice_takes_the_facts_that_an_e_invoice_prints(api):
    invoice = {
        "number": "8",
        "date": "2025-03-01",
        "supplier": {"name": "Nieuw B.V.", "country": "NL"},
        "lines": [{"amount": "900"}],
        "kind": "final",
        "payment_method": "card",
        "refers_to": ["A-1"],
        "prepaid": "300",
        "period_start": "2025-03-01",
        "reverse_charge": True,
    }
    refusal(api.post("/invoices", json=invoice), 422)
    stored = ok(api.post("/invoices", json={**invoice, "period_end": "2026-02-28"}), 201)
    details = stored["invoice"]["details"]
    assert (stored["invoice"]["payment_method"], details["references"][0]["number"]) == ("card", "A-1")
    assert (details["kind"], Decimal(details["prepaid"])) == (DocumentKind.FINAL, 300)
    assert details["period"] == {"start": "2025-03-01", "end": "2026-02-28"}
    assert stored["lines"][0]["details"]["vat_category"] == "AE"

"""The DATEV format (EXTF), in and out.

A file starts with a `header` and holds postings (Buchungsstapel), account names (Kontenbeschriftungen) or
business partners (Debitoren/Kreditoren).

- *SKR03* and *SKR04* are DATEV's standard charts of accounts.
- A *personal account* is a supplier's or customer's own, and is one digit longer than a ledger account.
- An *automatic account* has a VAT rate built in. On other accounts a *tax key* (BU-Schlüssel) gives it.
"""

"""Sentences that explain results, in the reader's language.

- `reasons` words the evidence behind a suggestion.
- `knowledge` words learned rules and expert rules.
- `reconciliation` words how an invoice matched the journal, or why it did not.

The texts are English literals, which `i18n/locales/<language>/texts/reasons.po` translates.
"""

"""Evaluations and audits for people to read, shared by the HTML report, the terminal and the web pages.

- `tables` and `charts` turn an evaluation into text and SVG; `plot` holds the drawing primitives.
- `page` puts both into one HTML file.
- `findings` words the evidence of an audit.

The texts are English literals, which `i18n/locales/<language>/texts/report.po` translates.
"""

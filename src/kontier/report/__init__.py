"""Evaluations for people to read: charts, tables and the HTML report."""

"""Accounts and suppliers."""

"""Posting the stored documents: the client's profile and chart, precedents, entries and their flags."""

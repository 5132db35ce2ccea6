"""Measuring suggestions on a client's own history."""

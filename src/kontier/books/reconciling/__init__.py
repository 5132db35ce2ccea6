"""The parts of reconciliation that touch the books."""

"""The accountant's things as plain values. Imports nothing else of Kontier."""

"""A synthetic German company to try Kontier on."""

"""What Kontier knows about a client, and what people tell it: one module per tab."""

"""The Knowledge pages: what was learned about a client, and what people add to it. One module per tab."""

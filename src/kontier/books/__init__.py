"""The use cases. `kontier.Books` is their public face."""

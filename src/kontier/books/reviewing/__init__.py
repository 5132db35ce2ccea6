"""Finding lines and deciding them."""

"""Evidence put into words, in the reader's language."""

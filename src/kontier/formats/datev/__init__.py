"""The DATEV format (EXTF), in and out."""

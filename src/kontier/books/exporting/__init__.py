"""What an export is made of: amounts to the cent, DATEV rows, files, and their way to the disk."""

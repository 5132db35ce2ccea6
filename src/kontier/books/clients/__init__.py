"""What spans a firm's clients: users, backups, and work on many books at once."""

"""Clients, backups and restores on the command line."""

from samples.exports import confirm_line, datev_client


def test_a_restore_names_later_batches_and_a_backup_is_not_listed(kontier, books):
    datev_client(books)
    confirm_line(books)
    kontier("backup", "december.kontier")
    kontier("export")
    assert "This is a backup" in kontier("export", "--books", "december.kontier", status=1).stderr
    assert "Batch 1 went out after the backup" in kontier("restore", "december.kontier", "--replace").stderr
    assert "Nothing is ready" in kontier("export").stdout
    kontier("clients", "rename", "books", "A/B")
    listed = kontier("clients", "list", "--format", "jsonl")
    assert listed.records == [{"name": "books", "title": "A/B"}]
    assert "no clients: december" in listed.stderr

from samples.knowledge import chimney_sweep


def test_topics(books, kontier):
    chimney_sweep(books)
    assert kontier("topics", "block", "Paper").stdout == 'Blocked the description topic "paper".\n'
    assert kontier("topics", "--chosen", "--format", "csv").stdout.splitlines()[1:] == [
        "paper,description,12,blocked"
    ]
    assert "no longer blocked" in kontier("topics", "undo", "paper").stdout


def test_rules(books, kontier):
    chimney_sweep(books)
    listed = kontier(
        "rules", "--word", "maintenance", "--kind", "topic", "--min-support", 9, "--format", "jsonl"
    )
    (key,) = [rule["key"] for rule in listed.records if rule["predicted"] == 10]
    opposing = kontier("rules", "postings", key, "--opposing").stdout
    assert (
        "'maintenance': 9 of 10 earlier lines went to 5912" in opposing and "Printer maintenance" in opposing
    )
    assert kontier("rules", "export").stdout == "".join(books.rules.anyburl())

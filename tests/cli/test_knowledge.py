from samples.knowledge import changed_practice, chimney_sweep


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


def test_expert_rules(books, kontier):
    chimney_sweep(books)
    rule = (
        "expert",
        "add",
        "5912",
        "--topic",
        "maintenance",
        "--max-amount",
        "99,50",
        "--valid-from",
        "2.1.2024",
    )
    assert "Booked lines: 8 right, 1 wrong. Open lines: 1." in kontier(*rule, "--preview").stdout
    assert kontier(*rule).stdout.startswith("Added rule 1. 'maintenance' and an amount of at most 99.50 and")
    books.accounts.close("5912", "4930")
    assert "inactive: account closed, succeeded by 4930" in kontier("expert", "--format", "csv").stdout
    kontier("expert", "export", "rules.xlsx")
    assert "0 added, 0 changed, 1 unchanged" in kontier("expert", "import", "rules.xlsx").stdout


def test_weak_accounts(books, kontier):
    changed_practice(books)
    key = books.expert.weak_accounts()[0].proposals[0].key
    shown = kontier("expert", "weak").stdout
    assert "4985 Tools: 5 of 5 lines missed\nHandbook: Small tools" in shown and key in shown
    assert kontier("expert", "accept", key).stdout.startswith("Added rule 1.")


def test_graph(books, kontier, tmp_path):
    chimney_sweep(books)
    asked = kontier(
        "graph", "query", "--example", "accounts-by-topic", "--set", "topic=TI", "--format", "jsonl"
    )
    assert asked.records == [{"account": "5912", "name": "Misc. Service", "lines": 9}]
    (tmp_path / "query.rq").write_text('SELECT ?a ?b { BIND("=1+1 ü" AS ?a) BIND(-2.5 AS ?b) }', "utf-16")
    assert kontier("graph", "query", "--file", "query.rq", "--format", "csv").stdout == "a,b\n'=1+1 ü,-2.5\n"
    assert "the graph is read-only" in kontier("graph", "query", "CLEAR ALL", status=1).stderr
    assert "line:1 a k:Line" in kontier("graph", "export").stdout

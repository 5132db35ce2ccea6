from samples.knowledge import changed_practice, chimney_sweep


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

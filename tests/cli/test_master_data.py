def test_accounts_suppliers_and_backups(run, line_ids):
    run("accounts", "add", "4980", "Sonstiges")
    run("accounts", "rename", "4980", "Betriebsbedarf")
    run("accounts", "describe", "4980", "=Kleinteile")
    run("accounts", "renumber", "4980", "6850")
    assert (
        run("accounts", "close", "4650", "--successor", "6850") == "Closed account 4650; 6850 succeeds it.\n"
    )
    run("accounts", "reopen", "4650")
    run("suppliers", "merge", "Gasthof Fiktiv", "Zoohandlung Erfunden")
    run("suppliers", "rename", "Gasthof Fiktiv", "Zum Zoo")
    run("suppliers", "creditor", "zum zoo", "70007")
    run("backup", "copy")
    run("restore", "copy", "--books", "other")
    assert "6850,Betriebsbedarf,,,'=Kleinteile" in run(
        "accounts", "list", "klein", "--format", "csv", "--books", "other"
    )
    assert run("suppliers", "list", "70007", "--format", "jsonl")[0]["invoices"] == 121
    assert "4650" in run("suppliers", "history", "Zum Zoo")
    assert "No names look alike" in run("suppliers", "lookalikes")


def test_changes_say_what_they_affect_and_are_undone(run, line_ids):
    run("expert", "add", "4650", "--supplier", "Zoohandlung Erfunden")
    names = "Gasthof Fiktiv", "Zoohandlung Erfunden"
    assert "Rule 1 (Gasthof Fiktiv → 4650) follows" in run("suppliers", "merge", *names, "--preview")
    run("suppliers", "merge", *names)
    assert run("suppliers", "unmerge", names[1]).startswith("Undone: “Zoohandlung Erfunden”")
    assert "This switches off rule 1" in run("accounts", "close", "4650", "--user", "ada")
    (entry,) = run("review", "trail", "--by", "ada", "--format", "jsonl")
    assert run("review", "undo", str(entry["step"])).startswith("Undone: Account 4650 was closed.")

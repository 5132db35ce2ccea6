def test_a_days_review(run, line_ids):
    assert "Aquarium" in run("review", "queue").splitlines()[2]
    assert "changed 1 line." in run("decide", line_ids[3], "4650", "--once", "--tax-key", 8)
    (step,) = run("review", "split", line_ids[2], "4650=70%", "4920=10,01", "4930", "--format", "jsonl")
    assert [(part["account"], part["amount"], part["percent"]) for part in step["lines"][0]["parts"]] == [
        ("4650", None, "70"),
        ("4920", "10.01", None),
        ("4930", None, None),
    ]
    assert "not plainly an amount" in run("review", "split", line_ids[0], "4650=1,234", "4930", status=2)
    run("review", "undo")
    assert "postponed" in run("review", "postpone", line_ids[0])
    assert "changed 2 lines." in run("review", "accept-sure")
    run("review", "reopen", line_ids[1])
    assert [
        stored["line"]["id"] for stored in run("lines", "list", "--state", "open", "--format", "jsonl")
    ] == [*line_ids[:2]]
    assert "accept sure" in run("review", "trail", "--by", "anna")
    assert run("review", "acceptance", "--format", "jsonl")[0]["unseen"] == 2

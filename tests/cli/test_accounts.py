def test_a_kind_and_a_deductible_share_are_shown_and_corrected(run, line_ids):
    assert run("accounts", "kind", "4930", "fixed asset") == "Account 4930: fixed asset (set by hand).\n"
    assert run("accounts", "deductible", "4930", "40") == "Account 4930 deducts 40.0% of the VAT.\n"
    assert "fixed asset,set by hand,40.0%" in run("accounts", "list", "4930", "--format", "csv")
    assert run("accounts", "kind", "4930", "--reset").startswith("Account 4930: expense")
    assert "as the history" in run("accounts", "deductible", "4930", "--reset")

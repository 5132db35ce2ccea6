def test_a_list_says_when_there_is_more_and_a_limit_of_0_shows_all(run, line_ids):
    for command in (("lines", "list", "--state", "open"), ("review", "queue")):
        assert "Aquarium" in run(*command, "--limit", 0)
        assert "lines. --limit 0 shows all." in run(*command, "--limit", 1)

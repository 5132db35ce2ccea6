"""`kontier users`."""

import json

from typer.testing import CliRunner

from kontier.cli.main import app


def test_users_are_managed_from_the_command_line(folder):
    def users(*arguments, typed=""):
        result = CliRunner().invoke(
            app, ["users", *arguments, "--books", str(folder)], typed, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    assert users("list") == users("tokens") == ""
    assert users("add", "Anna", "alpha", typed="three green apples\r\n") == "Added anna. Clients: alpha.\n"
    assert users("grant", "anna", "--admin") == "Clients of anna: all (admin).\n"
    assert users("revoke", "anna", "alpha", "--admin") == "Clients of anna: none yet.\n"
    assert users("password", "anna", typed="four yellow pears\n") == "Changed the password of anna.\n"
    token = users("add-token", "anna", "erp", "--days", "30").strip()
    listed = users("tokens", "--format", "jsonl")
    assert token.startswith("kontier_") and token not in listed and json.loads(listed)["label"] == "erp"
    users("remove-token", "anna", "erp")
    users("remove", "anna")
    assert users("list") == users("tokens") == ""

"""Managing named users, their sessions and their tokens."""

# ruff: noqa: F811 - the imported fixtures are also parameters

import datetime

import pytest
from samples.databases import postgres_clients  # noqa: F401
from samples.users import PASSWORD, firm_location, quick_hashes, users  # noqa: F401

from kontier import KontierError
from kontier.books.clients import users as users_module
from kontier.books.clients.users import SignInError, ThrottledError, Users
from kontier.store.client_registry import open_registry
from kontier.store.tables.schema import now


def test_a_user_added_again_inherits_nothing(users):
    token = users.add_token("bruno", "erp")
    users.remove("bruno")
    assert users.add("bruno", PASSWORD).clients == () and users.list()[1].clients == ()
    assert users.authenticate(token, "token") is None


def test_sessions_and_tokens_run_out_and_are_not_interchangeable(users, monkeypatch):
    session, token = users.sign_in("bruno", PASSWORD, "here"), users.add_token("bruno", "erp", days=1)
    assert [users.authenticate(session, "token"), users.authenticate(token, "session")] == [None, None]
    for hours, alive in ((11, [True, True]), (13, [False, True]), (25, [False, False])):
        monkeypatch.setattr("kontier.store.users.now", lambda h=hours: now() + datetime.timedelta(hours=h))
        assert [
            bool(users.authenticate(session, "session")),
            bool(users.authenticate(token, "token")),
        ] == alive


def test_guesses_from_many_addresses_are_throttled_until_the_password_is_set(users, monkeypatch):
    monkeypatch.setattr(users_module, "FAILURES_PER_NAME", 3)
    for address in "abcd":
        users.sign_in("bruno", PASSWORD, address)
    for address in "abc":
        with pytest.raises(SignInError):
            users.sign_in("bruno", "wrong", address)
    with pytest.raises(ThrottledError):
        users.sign_in("bruno", PASSWORD, "d")
    users.set_password("bruno", PASSWORD)
    assert users.sign_in("bruno", PASSWORD, "d")


def test_no_secret_is_kept_in_the_clear(tmp_path):
    users = Users(registry := open_registry(str(tmp_path)))
    users.add("anna", PASSWORD)
    with pytest.raises(SignInError):
        users.sign_in(PASSWORD, "", "here")
    given = [
        PASSWORD,
        PASSWORD.lower(),
        users.add_token("anna", "erp"),
        users.sign_in("anna", PASSWORD, "here"),
    ]
    registry.users_database.engine.dispose()
    kept = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"$argon2id$" in kept and not any(secret.encode() in kept for secret in given)


def test_mistakes_are_named(users):
    for mistake, message in [
        (lambda: users.add("ANNA", PASSWORD), 'There is a user "anna" already.'),
        (lambda: users.add("carla", "short"), "A password needs 12 to 256 characters."),
        (lambda: users.add("<carla>", PASSWORD), "This user name cannot be used."),
        (lambda: users.grant("bruno", ["gamma"]), 'There is no client "gamma". There are: alpha, beta.'),
        (lambda: users.revoke("bruno", ["beta"]), 'bruno has no access to a client "beta".'),
        (lambda: users.revoke("anna", ["beta"]), "anna is an admin and works on every client."),
        (lambda: users.remove("carla"), 'There is no user "carla".'),
        (lambda: users.remove_token("anna", "erp"), 'anna has no token "erp".'),
    ]:
        with pytest.raises(KontierError) as caught:
            mistake()
        assert str(caught.value).startswith(message)

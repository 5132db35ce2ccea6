"""The server's own host names and origins."""

import pytest
from samples.server import ok, refusal, serving

from kontier import KontierError
from kontier.web.security.addresses import ServerAddress


@pytest.fixture
def server(folder):
    with serving(folder) as running:
        yield running


def test_only_this_machines_names_are_answered(server):
    with server.http() as http:
        for host in ("localhost:9000", "LOCALHOST", "[::1]:80"):
            ok(http.get("/api/clients", headers={"Host": host}))
        for host in (
            "example.org",
            "localhost.example.org",
            "localhost@example.org",
            "192.0.2.1",
            "localhost/x",
        ):
            cause = refusal(http.get("/api/clients", headers={"Host": host}), 400)
            assert cause == "The server does not answer to this host name."


@pytest.mark.parametrize("url", ["kontier.example.org", "ftp://example.org", "https://example.org/kontier"])
def test_the_public_address_is_a_whole_site(url):
    with pytest.raises(KontierError, match="is not a site's address"):
        ServerAddress(url=url)


def test_a_network_server_answers_to_numbers_and_its_given_name():
    address = ServerAddress("0.0.0.0", "https://Kontier.example.org:443/")
    assert all(map(address.answers_to, ["192.0.2.7:8250", "kontier.example.org"]))
    assert not any(map(address.answers_to, ["example.org", ""]))
    assert address.is_own_origin("https://kontier.example.org", "kontier.example.org")
    assert not address.is_own_origin("http://kontier.example.org", "kontier.example.org")

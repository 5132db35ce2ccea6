import socketserver
import threading
from contextlib import suppress

import pytest
from pyoxigraph import Store

from kontier.domain.problems import InputError
from kontier.graph.sparql import execute_query

# URL stands for the test's own listener.
REMOTE = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "select*{sErViCe<URL>{?s ?p ?o}}",
    "ASK { SERVICE SILENT <URL> { ?s ?p ?o } }",
    "ASK { SERVICESILENT<URL>{ ?s ?p ?o } }",
    "ASK { SERVICE # remark\n <URL> { ?s ?p ?o } }",
    "PREFIX : <URL> ASK { service:x { ?s ?p ?o } }",
    "PREFIX e: <URL> PREFIX servicee: <URL> ASK { servicee:x { ?s ?p ?o } }",
    "PREFIX : <URL> ASK { FILTER(1<2)SERVICE:x#>\n{ ?s ?p ?o } }",
    "ASK { OPTIONAL { ?s ?p 1SERVICE <URL> { ?a ?b ?c } } }",
    "ASK { FILTER EXISTS { { SELECT * { SERVICE <URL> { ?s ?p ?o } } } } }",
    "ASK { VALUES ?u { <URL> } LATERAL { SERVICE ?u { ?s ?p ?o } } }",
    "ASK { BIND('''it's \"''' AS ?x) SERVICE <URL> { ?s ?p ?o } }",
    "CONSTRUCT { ?s ?p ?o } { SERV\\u0049CE <URL> { ?s ?p ?o } }",
    "ASK { \\U00000073ervice <URL> { ?s ?p ?o } }",
    "LOAD <URL>",
    "load silent<URL>into graph k:g",
    "INSERT { ?s ?p ?o } WHERE { SERVICE <URL> { ?s ?p ?o } }",
]


@pytest.fixture(scope="module")
def listener():
    calls = []

    class Counting(socketserver.BaseRequestHandler):
        def handle(self):
            calls.append(self.request.recv(100))

    with socketserver.TCPServer(("127.0.0.1", 0), Counting) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/", calls
        server.shutdown()


def test_topics_connect_the_new_invoice_with_the_old(sweep):
    query = """SELECT DISTINCT ?topic ?account {
        ?invoice inv:invoiceNumber "193224" ; inv:hasInvoiceLine ?new .
        ?new k:serviceDescriptionTopic|k:hasSeller/k:invoiceIssuerTopic ?topic .
        ?old k:serviceDescriptionTopic|k:hasSeller/k:invoiceIssuerTopic ?topic ; k:hasAccount ?account }"""
    topics = ("topic:maintenance", "topic:service", "topic:maintenance_service", "issuerTopic:chimney")
    expected = {(topic, "account:5912") for topic in topics} | {("topic:maintenance", "account:4930")}
    assert set(sweep.graph.query(query).rows) == expected


def test_the_listener_hears_an_unguarded_query(listener):
    url, calls = listener
    with suppress(OSError, RuntimeError):
        list(Store().query(REMOTE[0].replace("URL", url)))
    assert calls
    calls.clear()


@pytest.mark.parametrize("query", REMOTE)
def test_a_remote_call_is_refused_before_anything_is_sent(listener, query):
    url, calls = listener
    with pytest.raises(InputError):
        execute_query(Store(), query.replace("URL", url))
    assert not calls


def test_the_books_refuse_it_too_and_fetch_no_named_graph(sweep, listener):
    url, calls = listener
    with pytest.raises(InputError, match="SERVICE is refused: a query calls no other machine"):
        sweep.graph.query(REMOTE[0].replace("URL", url))
    assert sweep.graph.query(f"SELECT * FROM <{url}> FROM NAMED <{url}> {{ ?s ?p ?o }}").rows == ()
    assert not calls


@pytest.mark.parametrize(
    "query",
    [
        'SELECT ?service { BIND("SERVICE <x> { LOAD" AS ?service) }',
        "SELECT * { OPTIONAL { ?line k:serviceDescription ?text } } # SERVICE",
        "PREFIX service: <urn:service:> SELECT * { BIND(service:service AS ?insert) }",
        "SELECT * { BIND('''a\nservice <x> {''' AS ?service) BIND('\\u0073ervice' AS ?servqce) }",
    ],
)
def test_the_word_is_fine_where_it_is_no_keyword(query):
    assert len(list(execute_query(Store(), query)[1])) == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("INSERT DATA { k:a k:b k:c }", "Updates and LOAD are refused"),
        ("# select\nPREFIX ask: <urn:a> delete where { ?s ?p ?o }", "Updates and LOAD are refused"),
        ("DROP ALL", "Updates and LOAD are refused"),
        ("ASK {} ; CLEAR ALL", "The query is not valid SPARQL"),
        (
            "SELECT ?service {\n?line k:serviceDescription 'add' ",
            r"line 2, column \d+: The query is not valid SPARQL",
        ),
        ("", "The query is not valid SPARQL"),
    ],
)
def test_updates_and_mistakes_are_told_apart(query, message):
    with pytest.raises(InputError, match=message):
        execute_query(Store(), query)


def test_all_forms_of_query_and_the_row_limit(sweep):
    assert sweep.graph.query("ASK { account:5912 k:isClosed false }").rows == ((True,),)
    made = sweep.graph.query("CONSTRUCT { <urn:a> k:b ?n } { account:5912 k:accountNumber ?n }")
    assert made.rows == (("<urn:a>", "k:b", "5912"),)
    assert not sweep.graph.query("DESCRIBE account:9999", limit=4).truncated
    cut = sweep.graph.query("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", limit=3)
    assert (len(cut.rows), cut.truncated) == (3, True)

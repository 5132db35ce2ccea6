from samples.knowledge import chimney_sweep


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

"""`kontier client`."""

from samples.client import batch, monthly


def test_the_profile_is_shown_set_and_reset(run, books):
    books.imports.add(batch(*monthly(4930, months=[1, 2, 3])))
    assert "The books do not tell: Deductible input VAT." in run("client")
    assert "62.50%" in run("client", "set", "--deductible", "62,5%", "--fiscal-year-start", "2025-07-01")
    values = {row["field"]: row["value"] for row in run("client", "--format", "jsonl")}
    assert (values["deductible"], values["fiscal_year_start"], values["client"]) == (
        "0.625",
        "2025-07-01",
        42,
    )
    assert "1 January" in run("client", "reset", "fiscal-year-start")
    assert "chart,SKR03,From the DATEV settings" in run("client", "--format", "csv")


def test_a_share_that_could_be_a_percentage_is_refused(run):
    assert "such as 40%" in run("client", "set", "--deductible", "0.4", status=2)
    assert "Name a field" in run("client", "set", status=2)


def test_books_named_before_the_subcommand_count(run, folder):
    run("client", "--books", "beta.kontier", "set", "--country", "it")
    assert "country,IT,Set by you" in run("client", "--books", "beta.kontier", "--format", "csv")

import pytest
from samples.knowledge import chimney_sweep


@pytest.fixture(autouse=True)
def history(books):
    chimney_sweep(books)


def test_the_nearest_choice_of_language_wins(kontier, monkeypatch):
    monkeypatch.setenv("KONTIER_LANGUAGE", "it")
    assert kontier("expert").stderr == "Non ci sono regole proprie.\n"
    assert kontier("--language", "de", "expert").stderr == "Es gibt keine eigenen Regeln.\n"
    assert kontier("--language", "de", "expert", "--language", "en").stderr == "There are no expert rules.\n"


def test_tables_are_translated_and_csv_is_not(kontier):
    command = ("--language", "de", "lines", "list", "--state", "open")
    table = kontier(*command).stdout
    assert "Lieferant" in table and "offen" in table
    assert kontier(*command, "--format", "csv").stdout == kontier(*command[2:], "--format", "csv").stdout


def test_a_problem_and_its_remedy_are_translated(kontier, tmp_path):
    (tmp_path / "a.csv").write_text("invoice_id,supplier,description,amount\nA1,Muster AG,Toner,10.00\n")
    assert kontier("explain", "a.csv", "--invoice", "B2", "--language", "de", status=1).stderr == (
        "a.csv: Es gibt keine Rechnung B2. `kontier suggest` zeigt die Positionen der Datei.\n"
    )

import pytest
from samples.tables import good, refusal

from kontier.domain.accounts import Account
from kontier.domain.files import FileRole
from kontier.domain.invoices import Party


@pytest.mark.parametrize(
    "rows",
    [
        ["number,name,description,closed,successor", "0480,GWG,Geräte,false,", "0481,Alt,,TRUE,0480"],
        ["Konto;Bezeichnung;Langtext;Status;Nachfolger", "0480;GWG;Geräte;offen;", "0481;Alt;;Gesperrt;0480"],
        ["Conto;Descrizione;Note;Attivo;Successore", "0480;GWG;Geräte;sì;", "0481;Alt;;no;0480", "Totale"],
        ["account,account_name,description,successor", "0480,GWG,Geräte,", "0481,Alt,,0480", ",Klasse 1,,"],
    ],
)
def test_a_chart_is_known_without_being_told(rows):
    contents = good(rows)
    assert contents.role is FileRole.ACCOUNTS
    assert contents.accounts == (Account("0480", "GWG", "Geräte"), Account("0481", "Alt", "", True, "0480"))


def test_a_lone_description_names_the_account():
    assert good(["account,description", "1,Rent"], FileRole.ACCOUNTS).accounts == (Account("1", "Rent"),)


def test_accounts_that_repeat_are_a_history():
    assert good(["Conto;Descrizione", *(f"60{n % 2};Merce {n}" for n in range(9))]).role is FileRole.HISTORY


def test_a_chart_that_contradicts_itself_is_refused():
    assert refusal(["account,name", "1,Rent", "1,Rent", "1,Fuel"], FileRole.ACCOUNTS) == (
        't.csv, row 4, column "account": "1" is listed differently in row 2. Keep one of the two rows.'
    )


def test_an_unknown_state_is_refused():
    assert refusal(["account,name,status", "1,Rent,soon"]) == (
        't.csv, row 2, column "status": "soon" is not understood. '
        "Write one of: open, closed, active, offen. Or leave the column out with --map open=."
    )


def test_a_successor_that_is_not_listed_is_reported():
    (warning,) = good(["account,name,successor", "1,Rent,2"]).warnings
    assert str(warning) == "t.csv, row 2: Successors that this file does not list: 1, the first of them here."


@pytest.mark.parametrize(
    "headings", ["Kreditor;Name;USt-IdNr.", "Konto;Firma;UStID", "creditor;supplier;vat_id"]
)
def test_creditors(headings):
    contents = good([headings, "70001;Muster GmbH;DE000000001"])
    assert contents.creditors == (Party("Muster GmbH", "DE000000001", creditor="70001"),)


def test_a_placeholder_is_no_successor_and_closes_nothing():
    accounts = good(["account;account_name;successor", "4920;Telefon;n/a", "4930;Büro;-"]).accounts
    assert [(account.closed, account.successor) for account in accounts] == [(False, "")] * 2


def test_account_numbers_written_as_decimals_are_whole_unless_others_have_a_point():
    accounts = good(["account,account_name,successor", "4920,Telefon,4925.0", "4925,Funk,"]).accounts
    assert accounts[0].successor == "4925"
    accounts = good(["account,account_name", "60.0,Acquisti", "60.1,Merci"]).accounts
    assert [account.number for account in accounts] == ["60.0", "60.1"]

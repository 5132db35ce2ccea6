from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.server import serving
from samples.workbench import CLIENT, heading, step

from kontier.books.clients.users import Users
from kontier.store.client_registry import open_registry

PASSWORD = "three green apples"


def test_a_named_user_signs_in_works_under_their_name_and_signs_out(books, tmp_path, visit, accessible):
    def sign_in(password):
        page.get_by_label("User name").fill("Bruno")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")

    small_firm(books)
    users = Users(open_registry(str(tmp_path)))
    users.add("bruno", PASSWORD, clients=["books"])
    with serving(tmp_path) as server:
        page = visit(server)
        page.goto(f"{CLIENT}/review")
        sign_in("wrong")
        expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
        accessible(page)
        sign_in(PASSWORD)
        expect(page).to_have_url(f"{CLIENT}/review")
        page.wait_for_load_state()
        step(page, "p")
        assert [entry.user for entry in books.review.trail().items] == ["bruno"]

        users.set_password("bruno", PASSWORD)
        page.keyboard.press("p")
        expect(page.get_by_role("alert")).to_contain_text("You are signed out.")
        page.reload()
        sign_in(PASSWORD)
        page.locator("summary", has_text="bruno").click()
        page.get_by_role("button", name="Sign out").click()
        heading(page, "Sign in")
        page.goto(CLIENT)
        heading(page, "Sign in")

"""The tab for the chart of accounts.

An account number may hold any character, so it is passed in the query and not in the path.
"""

from fastapi import APIRouter, Request, Response

from kontier.domain.charts import AccountKind
from kontier.domain.stored import Page
from kontier.web.dependencies import CurrentBooks, CurrentClient, UserName
from kontier.web.pages.form_values import FormText, read_option
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.wording.knowledge import RuleWording
from kontier.wording.treatments import describe_treatment

router = APIRouter(prefix="/accounts")


@router.get("")
def list_accounts(
    request: Request,
    books: CurrentBooks,
    text: str = "",
    state: str = "",
    offset: QueryNumber = 0,
) -> Response:
    """List all accounts, or by `state` only the used, open or closed ones."""
    line_counts, all_accounts = books.accounts.line_counts(), books.accounts.list()
    matching = [
        account
        for account in (
            books.accounts.search(text, None, include_closed=True) if text.strip() else all_accounts
        )
        if {
            "used": line_counts.get(account.number),
            "open": not account.closed,
            "closed": account.closed,
        }.get(state, True)
    ]
    page = Page(tuple(books.accounts.classify(matching[offset : offset + PAGE_SIZE])), len(matching), offset)
    return render(
        request,
        "knowledge/accounts.html",
        page=page,
        counts=line_counts,
        text=text,
        state=state,
        any_accounts=bool(all_accounts),
    )


@router.get("/edit")
def show_account(
    request: Request, books: CurrentBooks, local: CurrentLocalizer, number: str = ""
) -> Response:
    """Show an account's forms, or without a number, the form for a new one."""
    account = books.accounts.classify([books.accounts.get(number)])[0] if number else None
    return render(
        request,
        "knowledge/account.html",
        account=account,
        kinds=tuple(AccountKind),
        rules=books.accounts.rules(number),
        wording=RuleWording(local.language),
        automatic=account and account.automatic and describe_treatment(account.automatic, local),
    )


@router.post("/add")
def add_account(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    number: FormText = "",
    name: FormText = "",
    description: FormText = "",
) -> Response:
    """Add an account."""
    account = client.books.accounts.add(number, name, description.replace("\r\n", "\n"), user=user)
    return redirect_to_tab(
        request, client, "/accounts", local.gettext("Account {account} was saved.", account=account.number)
    )


@router.post("/edit")
def save_account(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    number: str,
    name: FormText = "",
    description: FormText = "",
) -> Response:
    """Set the name and the handbook text."""
    client.books.accounts.rename(number, name, user=user)
    client.books.accounts.describe(number, description.replace("\r\n", "\n"), user=user)
    return redirect_to_tab(
        request, client, "/accounts", local.gettext("Account {account} was saved.", account=number)
    )


@router.post("/posting")
def correct_account(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    number: str,
    kind: FormText = "",
    deductible: FormText = "",
) -> Response:
    """Set the kind and the deductible share of VAT, in per cent. A blank takes a correction back."""
    percent = local.read_amount(deductible.replace("%", ""))
    client.books.accounts.set_deductible(number, None if percent is None else percent / 100, user=user)
    client.books.accounts.set_kind(number, read_option(kind, AccountKind), user=user)
    return redirect_to_tab(
        request, client, "/accounts", local.gettext("Account {account} was saved.", account=number)
    )


@router.post("/close")
def close_account(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    number: str,
    successor: FormText = "",
) -> Response:
    """Close an account, or give a closed one another successor."""
    with client.books.effects() as effects:
        client.books.accounts.close(number, successor, user=user)
    return redirect_to_tab(
        request,
        client,
        "/accounts",
        followed_by(local.gettext("Account {account} is closed.", account=number), effects),
    )


@router.post("/reopen")
def reopen_account(
    request: Request, client: CurrentClient, user: UserName, local: CurrentLocalizer, number: str
) -> Response:
    """Open a closed account again."""
    with client.books.effects() as effects:
        client.books.accounts.reopen(number, user=user)
    return redirect_to_tab(
        request,
        client,
        "/accounts",
        followed_by(local.gettext("Account {account} is open again.", account=number), effects),
    )


@router.post("/renumber")
def renumber_account(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    number: str,
    new_number: FormText = "",
) -> Response:
    """Move an account to a new number."""
    with client.books.effects() as effects:
        renumbered = client.books.accounts.renumber(number, new_number, user=user)
    notice = local.gettext(
        "Account {account} now has the number {number}.", account=number, number=renumbered.number
    )
    return redirect_to_tab(request, client, "/accounts", followed_by(notice, effects))

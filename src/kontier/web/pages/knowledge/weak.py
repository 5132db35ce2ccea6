"""The tab for weak accounts, which suggestions miss most often, and the rules proposed for them."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.rendering import render
from kontier.wording.knowledge import RuleWording

router = APIRouter(prefix="/weak")
_MAX_ACCOUNTS, _MAX_MISSED_LINES = 8, 10


@router.get("")
def list_weak_accounts(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, local: CurrentLocalizer
) -> Response:
    """List the accounts missed most often in a backtest on the newest lines."""
    job = jobs.run_or_rejoin(
        "weak", lambda progress: books.expert.weak_accounts(_MAX_ACCOUNTS, _MAX_MISSED_LINES, progress)
    )
    names = {account.number: account.name for account in books.accounts.list()}
    return render(request, "knowledge/weak.html", job=job, names=names, wording=RuleWording(local.language))


@router.post("/{key}/accept")
def accept_proposal(
    request: Request, client: CurrentClient, key: str, local: CurrentLocalizer, user: UserName
) -> Response:
    """Save a proposed rule as an expert rule."""
    with client.books.effects() as effects:
        rule = client.books.expert.accept(key, user=user)
    return redirect_to_tab(
        request, client, "/weak", followed_by(local.gettext("Rule {id:d} was saved.", id=rule.id), effects)
    )


@router.post("/{key}/dismiss")
def dismiss_proposal(
    request: Request, client: CurrentClient, key: str, local: CurrentLocalizer, user: UserName
) -> Response:
    """Dismiss a proposed rule for good."""
    client.books.expert.dismiss(key, user=user)
    return redirect_to_tab(request, client, "/weak", local.gettext("The proposal will not come back."))

"""The accounts that are missed most often, and the rules proposed for them."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import render
from kontier.wording.knowledge import RuleWording

router = APIRouter(prefix="/weak")
_ACCOUNTS, _MISSED_LINES = 8, 10


@router.get("")
def weak_accounts(request: Request, books: CurrentBooks, jobs: CurrentJobs, local: CurrentLocal) -> Response:
    """The result of replaying the newest lines."""
    job = jobs.awaited(
        "weak", lambda progress: books.expert.weak_accounts(_ACCOUNTS, _MISSED_LINES, progress)
    )
    names = {each.number: each.name for each in books.accounts.list()}
    return render(request, "knowledge/weak.html", job=job, names=names, wording=RuleWording(local.language))


@router.post("/{key}/accept")
def accept(
    request: Request, client: CurrentClient, key: str, local: CurrentLocal, user: UserName
) -> Response:
    """Put a proposal in force."""
    rule = client.books.expert.accept(key, user=user)
    return back(request, client, "/weak", local.gettext("Rule {id} was saved.", id=rule.id))


@router.post("/{key}/dismiss")
def dismiss(
    request: Request, client: CurrentClient, key: str, local: CurrentLocal, user: UserName
) -> Response:
    """Turn a proposal down for good."""
    client.books.expert.dismiss(key, user=user)
    return back(request, client, "/weak", local.gettext("The proposal will not come back."))

"""The rules that people wrote."""

from fastapi import APIRouter, Request, Response

from kontier.domain.knowledge import ExpertRule, RuleTableFormat
from kontier.domain.problems import InputError
from kontier.domain.stored import Page
from kontier.web.dependencies import CurrentBooks, CurrentClient, Fields, Uploads, UserName
from kontier.web.downloads import download
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.web.pages.rule_form import rule_of
from kontier.wording.knowledge import RuleWording

router = APIRouter()
_EXAMPLES = 5


@router.get("")
def rules(
    request: Request, books: CurrentBooks, local: CurrentLocal, text: str = "", offset: Number = 0
) -> Response:
    """The rules with the text's words: inactive ones first, since they need attention, then the newest."""
    wording, everything = RuleWording(local.language), books.expert.list()
    found = [
        each
        for each in sorted(everything, key=lambda each: (each.active, -each.rule.id))
        for said in [f"{wording.expert(each.rule)} {each.rule.account} {each.account_name} {each.rule.note}"]
        if all(word in said.casefold() for word in text.casefold().split())
    ]
    page = Page(tuple(found[offset : offset + PAGE_SIZE]), len(found), offset)
    return render(
        request, "knowledge/expert.html", page=page, any_rules=bool(everything), text=text, wording=wording
    )


@router.get("/expert/new")
def new(request: Request, _: CurrentBooks, account: str = "") -> Response:
    """An empty form."""
    return render(request, "knowledge/expert_rule.html", rule=ExpertRule(account), listed=None, preview=None)


@router.post("/expert/new")
def add(
    request: Request, client: CurrentClient, fields: Fields, local: CurrentLocal, user: UserName
) -> Response:
    """Put a new rule in force."""
    rule = client.books.expert.add(rule_of(fields, local), user=user)
    return back(request, client, "", local.gettext("Rule {id} was saved.", id=rule.id))


@router.get("/expert/import")
def choose_table(request: Request, _: CurrentBooks) -> Response:
    """The form for a table of rules."""
    return render(request, "knowledge/expert_import.html")


@router.post("/expert/import")
def import_table(
    request: Request,
    client: CurrentClient,
    files: Uploads,
    fields: Fields,
    local: CurrentLocal,
    user: UserName,
) -> Response:
    """Take all of a table's rules, or none."""
    if len(files) != 1:
        raise InputError(local.gettext("Choose one table of rules."))
    done = client.books.expert.import_table(files[0], replace="replace" in fields, user=user)
    counts = {
        "added": len(done.added),
        "changed": done.changed,
        "same": done.unchanged,
        "removed": done.removed,
    }
    said = local.gettext(
        "Rules added: {added}. Changed: {changed}. Unchanged: {same}. Removed: {removed}.", **counts
    )
    return back(request, client, "", " ".join([said, *(each.cause for each in done.warnings)]))


@router.get("/expert/export")
def export_table(books: CurrentBooks, form: RuleTableFormat = RuleTableFormat.XLSX) -> Response:
    """All rules as a table that can be edited and imported again."""
    return download(books.expert.export_table(form))


@router.get("/expert/{rule_id}")
def edit(request: Request, books: CurrentBooks, rule_id: Id) -> Response:
    """One rule's form, with what it does today."""
    listed = books.expert.get(rule_id)
    preview = books.expert.preview(listed.rule, limit=_EXAMPLES)
    return render(request, "knowledge/expert_rule.html", rule=listed.rule, listed=listed, preview=preview)


@router.post("/expert/{rule_id}")
def change(
    request: Request, client: CurrentClient, rule_id: Id, fields: Fields, local: CurrentLocal, user: UserName
) -> Response:
    """Save a rule's changes."""
    rule = client.books.expert.change(rule_id, rule_of(fields, local), user=user)
    return back(request, client, "", local.gettext("Rule {id} was saved.", id=rule.id))


@router.post("/expert/{rule_id}/remove")
def remove(request: Request, client: CurrentClient, rule_id: Id, local: CurrentLocal) -> Response:
    """Take a rule out of force."""
    client.books.expert.remove(rule_id)
    return back(request, client, "", local.gettext("Rule {id} was removed.", id=rule_id))

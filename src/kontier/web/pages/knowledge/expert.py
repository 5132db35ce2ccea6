"""The tab for expert rules, which people write themselves."""

from fastapi import APIRouter, Request, Response

from kontier.domain.knowledge import ExpertRule, RuleTableFormat
from kontier.domain.problems import InputError
from kontier.domain.stored import Page
from kontier.web.dependencies import CurrentBooks, CurrentClient, FormFields, Uploads, UserName
from kontier.web.downloads import download
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render
from kontier.web.pages.rule_form import EXAMPLE_COUNT, coding_fields, read_rule
from kontier.wording.knowledge import RuleWording

router = APIRouter()


@router.get("")
def list_rules(
    request: Request, books: CurrentBooks, local: CurrentLocalizer, text: str = "", offset: QueryNumber = 0
) -> Response:
    """List the rules that match the search: inactive ones first, as they need attention, then the newest."""
    wording, all_rules = RuleWording(local.language), books.expert.list()
    matching = [
        listed
        for listed in sorted(all_rules, key=lambda listed: (listed.active, -listed.rule.id))
        for searchable_text in [
            f"{wording.expert(listed.rule)} {listed.rule.account} {listed.account_name} {listed.rule.note} "
            + wording.coding(listed.rule)
        ]
        if all(word in searchable_text.casefold() for word in text.casefold().split())
    ]
    page = Page(tuple(matching[offset : offset + PAGE_SIZE]), len(matching), offset)
    return render(
        request, "knowledge/expert.html", page=page, any_rules=bool(all_rules), text=text, wording=wording
    )


@router.get("/expert/new")
def show_new_rule(request: Request, _: CurrentBooks, local: CurrentLocalizer, account: str = "") -> Response:
    """Show the form for a new rule."""
    rule = ExpertRule(account)
    return render(
        request,
        "knowledge/expert_rule.html",
        rule=rule,
        coding=coding_fields(rule),
        listed=None,
        preview=None,
    )


@router.post("/expert/new")
def add_rule(
    request: Request, client: CurrentClient, fields: FormFields, local: CurrentLocalizer, user: UserName
) -> Response:
    """Save a new rule."""
    with client.books.effects() as effects:
        rule = client.books.expert.add(read_rule(fields, local), user=user)
    return redirect_to_tab(
        request, client, "", followed_by(local.gettext("Rule {id:d} was saved.", id=rule.id), effects)
    )


@router.get("/expert/import")
def show_import_form(request: Request, _: CurrentBooks) -> Response:
    """Show the form for importing a table of rules."""
    return render(request, "knowledge/expert_import.html")


@router.post("/expert/import")
def import_table(
    request: Request,
    client: CurrentClient,
    files: Uploads,
    fields: FormFields,
    local: CurrentLocalizer,
    user: UserName,
) -> Response:
    """Import all of a table's rules, or none if a row is unusable."""
    if len(files) != 1:
        raise InputError("form.one_rule_table_needed")
    with client.books.effects() as effects:
        outcome = client.books.expert.import_table(files[0], replace="replace" in fields, user=user)
    counts = {
        "added": len(outcome.added),
        "changed": outcome.changed,
        "same": outcome.unchanged,
        "removed": outcome.removed,
    }
    notice = local.gettext(
        "Rules added: {added}. Changed: {changed}. Unchanged: {same}. Removed: {removed}.", **counts
    )
    return redirect_to_tab(
        request,
        client,
        "",
        followed_by(" ".join([notice, *(warning.cause for warning in outcome.warnings)]), effects),
    )


@router.get("/expert/export")
def export_table(books: CurrentBooks, form: RuleTableFormat = RuleTableFormat.XLSX) -> Response:
    """Download all rules as a table that can be edited and imported again."""
    return download(books.expert.export_table(form))


@router.get("/expert/{rule_id}")
def show_rule(request: Request, books: CurrentBooks, local: CurrentLocalizer, rule_id: PathId) -> Response:
    """Show a rule's form, with the lines that it matches today."""
    listed = books.expert.get(rule_id)
    preview = books.expert.preview(listed.rule, limit=EXAMPLE_COUNT)
    return render(
        request,
        "knowledge/expert_rule.html",
        rule=listed.rule,
        coding=coding_fields(listed.rule),
        listed=listed,
        preview=preview,
    )


@router.post("/expert/{rule_id}")
def change_rule(
    request: Request,
    client: CurrentClient,
    rule_id: PathId,
    fields: FormFields,
    local: CurrentLocalizer,
    user: UserName,
) -> Response:
    """Save a rule's changes."""
    with client.books.effects() as effects:
        rule = client.books.expert.change(rule_id, read_rule(fields, local), user=user)
    return redirect_to_tab(
        request, client, "", followed_by(local.gettext("Rule {id:d} was saved.", id=rule.id), effects)
    )


@router.post("/expert/{rule_id}/remove")
def remove_rule(
    request: Request, client: CurrentClient, user: UserName, rule_id: PathId, local: CurrentLocalizer
) -> Response:
    """Remove a rule."""
    with client.books.effects() as effects:
        client.books.expert.remove(rule_id, user=user)
    return redirect_to_tab(
        request, client, "", followed_by(local.gettext("Rule {id:d} was removed.", id=rule_id), effects)
    )

from dataclasses import replace
from decimal import Decimal

import pytest
from samples.knowledge import changed_practice

from kontier.domain.accounts import Account
from kontier.domain.knowledge import ExpertRule, Knowledge
from kontier.domain.lines import Line
from kontier.domain.problems import NotFoundError
from kontier.predict.proposals import propose_rules, weak_accounts
from kontier.predict.ranking import RankedAccounts

USUAL = [Line("Mart", f"paper {n}", Decimal(n), account="4930") for n in range(20)]
LADDERS = [Line("Mart", f"ladder type{n}", Decimal(n), account="4985") for n in range(5)]


def rankings_of(*accounts):
    return [RankedAccounts([account], [1.0], [[]]) for account in accounts]


def proposed(validation, rankings=None, training=USUAL, knowledge=None):
    return propose_rules(
        training, validation, rankings or rankings_of(*["4930"] * len(validation)), knowledge
    )


def test_the_simplest_reliable_rule_is_proposed():
    assert proposed(USUAL + LADDERS) == (ExpertRule("4985", ("ladder",), id=1),)
    elsewhere = [Line("Gym", "ladder", account="4140")] * 9
    assert proposed(USUAL + LADDERS, training=elsewhere) == (ExpertRule("4985", ("ladder",), "Mart", id=1),)


def test_a_recurring_amount_can_tell_lines_apart():
    rent = [Line("Mart", "", Decimal(900), account="4210")] * 5
    (rule,) = proposed(rent + USUAL)
    assert (rule.supplier, rule.min_amount, rule.max_amount) == ("Mart", 900, 900)


def test_nothing_is_proposed_without_good_reason():
    assert proposed([replace(line, invoice_id=7) for line in LADDERS]) == (), "one invoice"
    mixed = [variant for line in LADDERS for variant in (replace(line, account="4930"), line)]
    assert proposed(mixed) == (), "as often wrong as right"
    assert proposed(LADDERS, rankings_of(*["4930"] * 4, "4985")) == (), "learning has caught up"
    assert proposed(LADDERS, knowledge=Knowledge({"4985": Account("4985", closed=True)})) == (), "closed"
    assert propose_rules([], [], []) == ()


def test_accounts_are_ordered_by_misses_and_rules_in_force_count():
    validation = [*LADDERS, *USUAL[:3], Line("Mart", "soap", account="4250")]
    rankings = rankings_of(*["4930"] * 7, "4985", "4930")

    def weak(*rules):
        accounts = weak_accounts(USUAL, validation, rankings, Knowledge(expert_rules=rules))
        return [(weak.account.number, weak.misses, weak.lines) for weak in accounts]

    assert weak() == [("4985", 5, 5), ("4930", 1, 3), ("4250", 1, 1)]
    assert weak(ExpertRule("4985", ("ladder",))) == weak()[1:]


@pytest.fixture
def proposal(books):
    changed_practice(books)
    (weak,) = books.expert.weak_accounts(missed=2)
    assert (weak.account.description, len(weak.missed), weak.missed[0].suggested) == (
        "Small tools",
        2,
        "4930",
    )
    (proposal,) = weak.proposals
    assert (proposal.fixes, proposal.breaks) == (weak.misses, 0)
    return proposal


def proposals(books):
    return [proposal for weak in books.expert.weak_accounts() for proposal in weak.proposals]


def test_a_proposal_does_nothing_until_it_is_accepted(books, proposal):
    def reasons():
        return {
            e.kind for e in books.suggestions.for_lines([Line("Mart", "ladder")])[0].suggestions[0].evidence
        }

    assert books.expert.list() == [] and "expert" not in reasons()
    rule = books.expert.accept(proposal.key, user="ada")
    assert (rule.account, rule.topics, rule.author) == ("4985", ("ladder",), "ada")
    assert "expert" in reasons() and books.expert.weak_accounts() == []


@pytest.mark.parametrize("way", ["dismiss", "remove", "change"])
def test_a_refused_proposal_never_comes_back(books, proposal, way):
    if way == "dismiss":
        books.expert.dismiss(proposal.key)
    elif way == "remove":
        books.expert.remove(books.expert.accept(proposal.key).id)
    else:
        books.expert.change(books.expert.accept(proposal.key).id, ExpertRule("4985", ("other",)))
    assert books.expert.weak_accounts() and proposals(books) == []
    books.accounts.renumber("4985", "6845")
    books.suppliers.rename("Mart", "Supermart")
    assert proposals(books) == []
    with pytest.raises(NotFoundError, match="There is no proposal"):
        books.expert.accept(proposal.key)

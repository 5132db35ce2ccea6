"""Telling the client from the recipients that its invoices name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kontier.domain.invoices import Party
from kontier.domain.names import comparable_tax_number, comparable_words, distinctive_words, name_stem
from kontier.domain.stop_words import LEGAL_FORMS
from kontier.domain.tax import country_of_vat_id
from kontier.store.client_facts import Addressing


@dataclass(slots=True)
class Recipient:
    """One company under all its spellings, with the sellers of the invoices that name it."""

    spellings: Counter[Party] = field(default_factory=Counter)
    sellers: Counter[Party] = field(default_factory=Counter)
    numbers: set[str] = field(default_factory=set)
    names_as_seller: set[str] = field(default_factory=set)

    @property
    def count(self) -> int:
        """How many invoices name it."""
        return self.sellers.total()

    @property
    def country(self) -> str:
        """The country of its address, or else of its VAT number."""
        return self.usual("country")[0] or country_of_vat_id(self.usual("vat_id")[0])

    def usual(self, attribute: str) -> tuple[str, int]:
        """Its most frequent name, number or country, and how many invoices print that.

        A department's name gives way to the company's, which all of its invoices then count for.
        """
        values: Counter[str] = Counter()
        for party, count in self.spellings.items():
            values[getattr(party, attribute)] += count
        del values[""]
        value, count = next(iter(values.most_common(1)), ("", 0))
        if attribute == "name":
            names = sorted(values.keys() | self.names_as_seller, key=lambda name: (-values[name], name))
            if company := next((name for name in names if _is_department_of(name, value)), ""):
                return company, values.total()
        return value, count

    def is_party(self, party: Party, *, by_part_of_name: bool = False) -> bool:
        """Whether a party is this company: by a number, or by name where one of them has no such number."""
        if self.numbers & _numbers(party):
            return True
        if any((party.vat_id and own.vat_id) or (party.tax_code and own.tax_code) for own in self.spellings):
            return False
        alike = _contains_other if by_part_of_name else _same_stem
        return any(alike(party.name, own.name) for own in self.spellings)


def likeliest_recipients(
    addressings: Iterable[Addressing], creditors: Sequence[Party], stated: Party
) -> list[Recipient]:
    """The recipient that most invoices name, or those who tie. What the user `stated` of the client decides.

    The customers of the client's own sales are left out: those who are its creditors, and those who only have
    invoices from the recipient that the most sellers name.
    """
    recipients = sorted(_merged(addressings), key=lambda recipient: -recipient.count)
    if stated != Party():
        return [recipient for recipient in recipients if recipient.is_party(stated, by_part_of_name=True)][:1]
    best_known = max(recipients, key=lambda recipient: len(recipient.sellers), default=Recipient())
    leaders: list[Recipient] = []
    for recipient in recipients:
        if leaders and recipient.count < leaders[0].count:
            break
        if not (_is_customer_of(best_known, recipient) or _is_creditor(recipient, creditors)):
            leaders.append(recipient)
    return leaders


def _merged(addressings: Iterable[Addressing]) -> list[Recipient]:
    """Those with the most numbers found the groups, so that a bare name joins its numbered spelling."""
    sellers: dict[Party, Counter[Party]] = {}
    for seller, party in addressings:
        if party.name or _numbers(party):
            sellers.setdefault(party, Counter())[seller] += 1
    recipients: list[Recipient] = []
    for party in sorted(sellers, key=lambda party: (-len(_numbers(party)), -sellers[party].total())):
        recipient = next((known for known in recipients if known.is_party(party, by_part_of_name=True)), None)
        if recipient is None:
            recipients.append(recipient := Recipient())
        recipient.spellings[party] = sellers[party].total()
        recipient.sellers += sellers[party]
        recipient.numbers |= _numbers(party)
    by_number = {number: recipient for recipient in recipients for number in recipient.numbers}
    for seller in {seller for counts in sellers.values() for seller in counts}:
        if own := by_number.get(comparable_tax_number(seller.vat_id)):
            own.names_as_seller.add(seller.name)
    return recipients


def _is_customer_of(seller: Recipient, recipient: Recipient) -> bool:
    return len(seller.sellers) > len(recipient.sellers) and all(map(seller.is_party, recipient.sellers))


def _is_creditor(recipient: Recipient, creditors: Sequence[Party]) -> bool:
    """The client may be a creditor in its own books too, but then several sellers name it, or it itself."""
    if len(recipient.sellers) > 1 or any(map(recipient.is_party, recipient.sellers)):
        return False
    return any(map(recipient.is_party, creditors))


def _is_department_of(company: str, name: str) -> bool:
    """Whether a name goes on from a company's, as "Acme Sales" and "Acme Ltd Sales" do from "Acme Ltd"."""
    own, words = comparable_words(company), comparable_words(name)
    if not (own and words) or own[-1] not in LEGAL_FORMS or words[-1] in LEGAL_FORMS:
        return False
    stem = name_stem(company)
    return stem != name_stem(name) and any(
        stem == name_stem(" ".join(words[:end])) for end in range(1, len(words))
    )


def _numbers(party: Party) -> set[str]:
    return {comparable_tax_number(number) for number in (party.vat_id, party.tax_code) if number}


def _same_stem(one: str, other: str) -> bool:
    return name_stem(one) == name_stem(other) != ""


def _contains_other(one: str, other: str) -> bool:
    shorter, longer = sorted(map(distinctive_words, (one, other)), key=len)
    return _same_stem(one, other) or bool(shorter and shorter <= longer)

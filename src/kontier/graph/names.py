"""The RDF names of the graph's nodes and paths."""

import json
import re
from dataclasses import dataclass

from kontier.domain.suggestions import Path

_BASE = "https://kontier.example/"  # a reserved name, which no one can own
_P2P = "https://purl.org/p2p-o/"

# Letters and digits that Turtle and SPARQL allow in a prefixed name, and a hyphen after the first of them.
_ESCAPED = re.compile(
    r"^-|[^-0-9A-Za-z À-ÖØ-öø-ɏ\u0388-\u03ce\u0400-\u04ff\u3041-\u30fa\u4e00-\u9fff\uac00-\ud7a3]"
)


@dataclass(frozen=True, slots=True)
class PathStep:
    """The last edge of a path: its RDF property, its target, and the path that it continues (`after`).

    The target is a node of the class `kind`, whose name has the `prefix`. Without these two it is a number.
    """

    predicate: str
    prefix: str = ""
    kind: str = ""
    after: Path | None = None


STEPS = {
    Path.SUPPLIER: PathStep("k:hasSeller", "supplier", "org:FormalOrganization"),
    Path.AREA: PathStep("k:hasBookingArea", "area", "k:BookingArea"),
    Path.TEXT: PathStep("k:hasText", "text", "k:Text"),
    Path.PATTERN: PathStep("k:hasPattern", "pattern", "k:Pattern", Path.TEXT),
    Path.TOPIC: PathStep("k:serviceDescriptionTopic", "topic", "k:DescriptionTopic"),
    Path.ISSUER_TOPIC: PathStep("k:invoiceIssuerTopic", "issuerTopic", "k:IssuerTopic", Path.SUPPLIER),
    Path.AREA_TOPIC: PathStep("k:bookingAreaTopic", "areaTopic", "k:AreaTopic", Path.AREA),
    Path.AMOUNT: PathStep("k:netAmount"),
    Path.BAND: PathStep("k:hasAmountBand", "band", "k:AmountBand"),
    Path.VAT_RATE: PathStep("k:vatRate"),
    Path.ARTICLE: PathStep("k:hasArticle", "article", "k:Article"),
    Path.QUANTITY: PathStep("k:quantity"),
    Path.PAYMENT_METHOD: PathStep("k:hasPaymentMethod", "payment", "k:PaymentMethod"),
    Path.ACCOUNT_HINT: PathStep("k:hasAccountHint", "hint", "k:AccountHint"),
}
HAS_ACCOUNT = "k:hasAccount"

PREFIXES = {
    "k": f"{_BASE}ontology#",
    "doc": f"{_P2P}document#",
    "docline": f"{_P2P}documentline#",
    "inv": f"{_P2P}invoice#",
    "org": "http://www.w3.org/ns/org#",
    "dct": "http://purl.org/dc/terms/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    **{name: f"{_BASE}{name}/" for name in ("invoice", "line", "account")},
    **{step.prefix: f"{_BASE}{step.prefix}/" for step in STEPS.values() if step.prefix},
}
_PREFIX_OF = {name: prefix for prefix, name in PREFIXES.items()}
_JSON = json.JSONEncoder(ensure_ascii=False)


def node(prefix: str, value: str) -> str:
    """The prefixed name of a value. Different values have different names."""
    return f"{prefix}:{_ESCAPED.sub(_escape, value).replace(' ', '_')}"


def term(path: Path, value: str) -> str:
    """The RDF term for a value at the end of a path, as Turtle and SPARQL write it."""
    if prefix := STEPS[path].prefix:
        return node(prefix, value.replace("..", "-") if path is Path.BAND else value)
    return value if "." in value else f"{value}.0"


def literal(text: str) -> str:
    """A text as Turtle and SPARQL write it; every escape of JSON is one of theirs."""
    return _JSON.encode(text)


def shortened(name: str) -> str:
    """An IRI as a prefixed name, or else in angle brackets."""
    cut = max(name.rfind("/"), name.rfind("#")) + 1
    return f"{_PREFIX_OF[name[:cut]]}:{name[cut:]}" if name[:cut] in _PREFIX_OF else f"<{name}>"


def predicates(path: Path) -> list[str]:
    """The properties that lead from a line along a path."""
    step = STEPS[path]
    return [*(predicates(step.after) if step.after else ()), step.predicate]


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match.group().encode(errors="replace"))

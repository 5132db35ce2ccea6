"""Parsing XML safely, and picking named fields out of it in one walk."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal

from lxml import etree

from kontier.domain.problems import InputError, Problem
from kontier.formats import limits
from kontier.i18n.messages import Message

Element = etree._Element

_NUMBER = re.compile(rf"[+-]?(?=\.?\d)0*\d{{0,{limits.AMOUNT_DIGITS}}}(\.\d{{0,30}})?", re.ASCII)
_IN_CENTS = re.compile(rf"-?\d{{1,{limits.AMOUNT_DIGITS}}}\.\d\d", re.ASCII).fullmatch
_WHOLE = re.compile(rf"\d{{1,{limits.AMOUNT_DIGITS}}}", re.ASCII).fullmatch
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)", re.ASCII)
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (limits.XML_DEPTH + 1)})")
# Some Italian programs write a namespace that is no valid address. The invoice is whole all the same.
_HARMLESS = "WAR_NS_URI"


def parse(content: bytes) -> Element:
    """The root element. Nothing outside the bytes is ever loaded, and no entity is expanded."""
    if len(content) > limits.XML_TAGS and content.count(b"<") > limits.XML_TAGS:
        raise InputError("limit.xml_tags", limit=limits.XML_TAGS)
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # an attached PDF is one long text; our own limits apply instead
        recover=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root: Element | None = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    if root is not None:
        _check_structure(root)
    for error in parser.error_log.filter_from_errors():
        if error.type_name != _HARMLESS:
            raise InputError(
                "einvoice.xml_damaged",
                location=Message("einvoice.xml_line", line=error.line),
                detail=" ".join(error.message.split())[:200].rstrip("."),
            )
    if root is None:
        raise InputError("einvoice.xml_empty")
    return root


def _check_structure(root: Element) -> None:
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError("einvoice.xml_doctype")
    if _TOO_DEEP(root):
        raise InputError("limit.xml_depth", limit=limits.XML_DEPTH)


def local_name(element: Element) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def position(element: Element) -> Message:
    """Where the element starts in the XML text."""
    return Message("einvoice.xml_line", line=element.sourceline)


class XmlFields:
    """What a `FieldPaths` found under one element. A field that is absent or empty gives "" or None."""

    __slots__ = ("element", "groups", "values")

    def __init__(self, element: Element) -> None:
        self.element = element
        self.values: dict[str, Element] = {}
        self.groups: dict[str, list[XmlFields]] = {}

    def groups_of(self, field: str) -> list["XmlFields"]:
        """The matches of a field that has fields of its own."""
        return self.groups.get(field, [])

    def text(self, field: str) -> str:
        """The field's text, with white space collapsed."""
        element = self.values.get(field)
        if element is None:
            return ""
        text = element.text or ""
        if len(text) > limits.CELL_CHARACTERS:
            raise self.error_at(
                field, Problem("limit.xml_text_length", element=self.tag(field), limit=limits.CELL_CHARACTERS)
            )
        return " ".join(text.split())

    def optional_text(self, field: str) -> str:
        """The text of a field that is too minor to keep an invoice out, cut short if it is overlong."""
        element = self.values.get(field)
        return "" if element is None else " ".join((element.text or "")[: limits.CELL_CHARACTERS].split())

    def texts(self, field: str) -> list[str]:
        """The texts of a field that repeats, whose paths are `TEXT`."""
        if field not in self.groups:
            return []
        return [text for group in self.groups[field] if (text := group.optional_text("text"))]

    def attribute(self, field: str, name: str) -> str:
        """An attribute of the field's element, in capitals."""
        element = self.values.get(field)
        return "" if element is None else element.get(name, "").strip().upper()

    def number(self, field: str) -> Decimal | None:
        """The field as a number with at least two decimals."""
        if (element := self.values.get(field)) is None:
            return None
        if _IN_CENTS(text := element.text or ""):  # nearly every amount, and much quicker
            return Decimal(text)
        if _WHOLE(text):  # and nearly every quantity and rate
            return Decimal(f"{text}.00")
        if not (text := self.text(field)):
            return None
        if not _NUMBER.fullmatch(text):
            raise self.error_at(
                field, Problem("einvoice.not_a_number", element=self.tag(field), text=text[:40])
            )
        whole, _, fraction = text.partition(".")
        return Decimal(f"{whole}.{fraction.rstrip('0'):0<2}")

    def optional_number(self, field: str) -> Decimal | None:
        """The number in a field that is too minor to keep an invoice out, or None if it is malformed."""
        try:
            return self.number(field) if field in self.values else None
        except InputError:
            return None

    def rate(self, field: str) -> Decimal | None:
        """The field as a percentage from 0 to 100."""
        rate = self.number(field)
        if rate is not None and not 0 <= rate <= 100:
            raise self.error_at(
                field, Problem("einvoice.not_a_percentage", element=self.tag(field), rate=rate)
            )
        return rate

    def date(self, field: str) -> datetime.date | None:
        """The day, without any time or zone after it; None if it is not a whole date."""
        if field not in self.values:
            return None
        try:
            match = _DATE.match(self.optional_text(field))
            return datetime.date(int(match[1]), int(match[2]), int(match[3])) if match else None
        except ValueError:
            return None

    def tag(self, field: str) -> str:
        """The name of the element that holds a field which is present."""
        return local_name(self.values[field])

    def error_at(self, field: str, problem: Problem) -> InputError:
        """The error for a problem with a field that is present, placed at its element."""
        return InputError(problem, location=position(self.values[field]))


@dataclass(slots=True)
class _PathNode:
    """One element name in the tree of all paths. The last node of a path names its field."""

    children: dict[str, "_PathNode"]
    field: str = ""
    group: "FieldPaths | None" = None


class FieldPaths:
    """Where fields lie under an element, whatever the namespaces.

    A field is a path, whose first match with text counts, or a path and the `FieldPaths` of each of its
    matches. `A|B` in a path stands for either name, and `.` for the element itself.
    """

    def __init__(self, **fields: "str | tuple[str, FieldPaths]") -> None:
        self._own_text_field = next((field for field, path in fields.items() if path == "."), "")
        self._steps: dict[str, _PathNode] = {}
        for field, where in fields.items():
            path, group = (where, None) if isinstance(where, str) else where
            step = _PathNode(self._steps)
            for either in path.split("/"):
                names, siblings = either.split("|"), step.children
                step = siblings.get(names[0]) or _PathNode({})
                siblings.update(dict.fromkeys(names, step))
            step.field, step.group = field, group

    def find(self, element: Element) -> XmlFields:
        """The fields under this element."""
        fields = XmlFields(element)
        if self._own_text_field:
            fields.values[self._own_text_field] = element
        _walk(element, self._steps, fields)
        return fields


TEXT = FieldPaths(text=".")


def _walk(parent: Element, steps: dict[str, _PathNode], fields: XmlFields) -> None:
    """Collect into `fields` what the paths match under `parent`."""
    for element in parent:
        step = steps.get(element.tag.rpartition("}")[2])
        if step is None:
            continue
        if step.group:
            fields.groups.setdefault(step.field, []).append(step.group.find(element))
        elif step.children:
            _walk(element, step.children, fields)
        elif step.field not in fields.values and (element.text or "").strip():
            fields.values[step.field] = element

"""Turning messages, terms and English texts into the reader's words."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache, cached_property
from gettext import NullTranslations
from string import Formatter

from kontier.i18n.catalogues import message_catalogue, text_catalogue
from kontier.i18n.formatting import LocaleFormats
from kontier.i18n.languages import Interface, Language
from kontier.i18n.messages import Message, Term


class Localizer(LocaleFormats):
    """One language and region, for the readers of one interface.

    Texts name their arguments in braces, and each is formatted by its type. After a colon may stand `money`,
    `percent`, `and` or `or` (for a sequence), or one of Python's specifications: `{row:d}` has no separators,
    and `{role:s}` leaves a term untranslated. `{correct:line|lines}` gives the words that agree with a number
    other than the one that chooses the plural form.
    """

    def __init__(
        self,
        language: Language | str = Language.EN,
        region: str = "",
        interface: Interface = Interface.PYTHON,
    ) -> None:
        super().__init__(language, region)
        self.interface = interface

    def gettext(self, text: str, /, **arguments: object) -> str:
        """An English text in this language, with its arguments filled in."""
        return self._fill(self._texts.gettext(text), arguments)

    def pgettext(self, context: str, text: str, /, **arguments: object) -> str:
        """Like `gettext`, for an English text that has several meanings."""
        return self._fill(self._texts.pgettext(context, text), arguments)

    def ngettext(self, singular: str, plural: str, count: int, /, **arguments: object) -> str:
        """Like `gettext`, in the plural form for `count`, which the text may name as `{count}`."""
        return self._fill(self._texts.ngettext(singular, plural, count), {"count": count, **arguments})

    def term(self, term: Term) -> str:
        """A member of an enumeration in this language."""
        return self._texts.pgettext(type(term).__name__, term.value)

    def message(self, message: Message) -> str:
        """A message's sentence."""
        catalogue, code = message_catalogue(self.language, message.code.partition(".")[0]), message.code
        count = message.arguments.get("count")
        plural = catalogue.ngettext(code, code, count) if isinstance(count, int) else code
        return self._fill(catalogue.gettext(code) if plural == code else plural, message.arguments)

    def remedy(self, message: Message) -> str:
        """What this interface's reader can do about a problem, or "" where its sentence says it all."""
        catalogue = message_catalogue(self.language, message.code.partition(".")[0])
        for context in (f"remedy {self.interface}", "remedy"):
            if (text := catalogue.pgettext(context, message.code)) != message.code:
                return self._fill(text, message.arguments)
        return ""

    def listing(self, items: Sequence[str], conjunction: str = "and") -> str:
        """Items as in "a, b and c" or "a, b or c"."""
        if len(items) < 2:
            return "".join(items)
        ends = {"first": ", ".join(items[:-1]), "last": items[-1]}
        if conjunction == "or":
            return self.gettext("{first} or {last}", **ends)
        return self.gettext("{first} and {last}", **ends)

    @cached_property
    def _texts(self) -> NullTranslations:
        return NullTranslations() if self.language is Language.EN else text_catalogue(self.language)

    def _fill(self, text: str, arguments: Mapping[str, object]) -> str:
        return "".join(
            literal + (self._format(arguments[name], spec) if name else "")
            for literal, name, spec in _parse(text)
        )

    def _format(self, value: object, spec: str) -> str:
        match value:
            case Term() if not spec:
                return self.term(value)
            case Message():
                return self.message(value)
            case int() | float() | Decimal():
                return self._format_number(value, spec)
            case datetime.date():
                return self.date(value)
            case list() | tuple():
                items = [self._format(item, "" if spec in ("and", "or") else spec) for item in value]
                return self.listing(items, spec) if spec in ("and", "or") else ", ".join(items)
        return "" if value is None else str(value)

    def _format_number(self, value: int | float | Decimal, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[value != 1]
        if spec == "money":
            return self.money(Decimal(value))
        if spec == "percent":
            return self.percent(value)
        return self.number_as(value, spec) if spec else self.number(value)


@cache
def _parse(text: str) -> list[tuple[str, str | None, str]]:
    return [(literal, name, spec or "") for literal, name, spec, _ in Formatter().parse(text)]


_ENGLISH = Localizer()
_active: ContextVar[Localizer] = ContextVar("localizer", default=_ENGLISH)


def active_localizer() -> Localizer:
    """The localizer of the running command or request. For Python callers it is English."""
    return _active.get()


def activate(localizer: Localizer) -> None:
    """Word everything with this localizer, for the rest of the command or request."""
    _active.set(localizer)


@contextmanager
def activated(localizer: Localizer) -> Iterator[None]:
    """Word everything with this localizer, within a block."""
    token = _active.set(localizer)
    try:
        yield
    finally:
        _active.reset(token)


def gettext(text: str, /, **arguments: object) -> str:
    """`Localizer.gettext` in the active language. Import it as `_`."""
    return _active.get().gettext(text, **arguments)


def pgettext(context: str, text: str, /, **arguments: object) -> str:
    """`Localizer.pgettext` in the active language."""
    return _active.get().pgettext(context, text, **arguments)


def ngettext(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """`Localizer.ngettext` in the active language."""
    return _active.get().ngettext(singular, plural, count, **arguments)

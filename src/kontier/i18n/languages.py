"""The languages that Kontier speaks, and the interfaces that it speaks through."""

from enum import StrEnum


class Language(StrEnum):
    """A language with a catalogue."""

    EN = "en"
    DE = "de"
    IT = "it"


class Interface(StrEnum):
    """Where a reader meets Kontier, which decides what a remedy can ask them to do."""

    PYTHON = "python"
    CLI = "cli"
    WEB = "web"
    API = "api"


HOME_REGIONS = {Language.EN: "GB", Language.DE: "DE", Language.IT: "IT"}
"""The region whose formats go with a language, where the reader's own is unknown."""

"""Loading the gettext catalogues, which are read from their .po files on first use and need no building."""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from kontier.i18n.languages import Language

LOCALES = Path(__file__).with_name("locales")


@cache
def message_catalogue(language: Language, area: str) -> GNUTranslations:
    """The sentences for one area's message codes."""
    return _compile([LOCALES / language / "messages" / f"{area}.po"], language)


@cache
def text_catalogue(language: Language) -> GNUTranslations:
    """The translations of English texts and terms."""
    return _compile(sorted((LOCALES / language / "texts").glob("*.po")), language)


def _compile(files: Iterable[Path], language: Language) -> GNUTranslations:
    from babel.messages import Catalog, mofile, pofile

    merged = Catalog(language.value, fuzzy=False)
    for file in files:
        catalogue = pofile.read_po(BytesIO(file.read_bytes()), language.value)
        merged.mime_headers = catalogue.mime_headers  # the file's plural forms: Babel's Italian has three
        for entry in catalogue:
            if entry.id:
                merged[entry.id] = entry
    compiled = BytesIO()
    mofile.write_mo(compiled, merged)
    return GNUTranslations(BytesIO(compiled.getvalue()))

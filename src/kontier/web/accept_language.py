"""Reading the Accept-Language header, which chooses the language of pages and of the API's sentences."""

import re
from functools import cache

from babel import localedata
from starlette.requests import Request

from kontier.i18n.languages import Interface, Language
from kontier.i18n.localizer import Localizer

_LANGUAGE_TAG = re.compile(rf"(?:^|,)\s*({'|'.join(Language)})\b(?:-([A-Z]{{2}})\b)?")


def accepted_language(request: Request) -> Language:
    """The first language in the header that Kontier speaks, or else English."""
    tags = _language_tags(request)
    return Language(tags[0][0]) if tags else Language.EN


def accepted_region(request: Request, language: Language) -> str:
    """The first region that the header names for a language, or "" if there is none with known formats."""
    regions = (region for tagged, region in _language_tags(request) if tagged == language and region)
    region = next(regions, "")
    return region if region and _has_formats(language, region) else ""


def api_localizer_of(request: Request) -> Localizer:
    """The localizer for a call of the API. Without the header it is English, with neutral formats."""
    language = accepted_language(request)
    return _api_localizer(language, accepted_region(request, language))


def _language_tags(request: Request) -> list[tuple[str, str]]:
    return _LANGUAGE_TAG.findall(request.headers.get("accept-language", ""))


@cache
def _has_formats(language: Language, region: str) -> bool:
    return localedata.exists(f"{language}_{region}")


@cache
def _api_localizer(language: Language, region: str) -> Localizer:
    return Localizer(language, region, Interface.API)

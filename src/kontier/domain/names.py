"""Comparing the names and numbers of companies, whatever their spelling."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from kontier.domain.stop_words import ISSUER_STOP_WORDS, STOP_WORDS

_LEGAL_FORMS = ISSUER_STOP_WORDS - STOP_WORDS
_WORD = re.compile(r"[^\W_]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_COUNTRY_PREFIX = re.compile("^[a-z]{2}(?=.{7})")


@lru_cache(maxsize=16)
def comparable_words(text: str) -> Sequence[str]:
    """A name's words, without what varies between spellings: case, dots, accents."""
    text = text.replace(".", "").casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_UMLAUTS)
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text)


def comparable_text(text: str) -> str:
    """A name or number reduced to its letters and digits."""
    return text and ("".join(comparable_words(text)) or text)


def comparable_tax_number(number: str) -> str:
    """A VAT number or tax code without its punctuation and its country's letters."""
    return number and _COUNTRY_PREFIX.sub("", comparable_text(number))


def name_stem(name: str) -> str:
    """A comparable name without its legal form and filler words."""
    return "".join([word for word in comparable_words(name) if word not in ISSUER_STOP_WORDS])


@lru_cache(maxsize=4096)
def distinctive_words(name: str) -> frozenset[str]:
    """A name's words without its legal form and filler words."""
    return frozenset(comparable_words(name)) - ISSUER_STOP_WORDS


def names_company(text: str, company: str) -> bool:
    """Whether a text is a company's name, perhaps shortened or with a department, and no sister's."""
    words, own = list(comparable_words(text)), list(comparable_words(company))
    legal_form = [word for word in words if word in _LEGAL_FORMS]
    own_form = [word for word in own if word in _LEGAL_FORMS]
    if not (legal_form and own_form):
        shorter, longer = sorted((distinctive_words(text), distinctive_words(company)), key=len)
        return bool(shorter) and shorter <= longer
    return legal_form == own_form and "".join(own) in "".join(words)

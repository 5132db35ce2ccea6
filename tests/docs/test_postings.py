"""The manual's page on postings names every flag and every state."""

import re
from importlib.resources import files

import reference

from kontier.domain.entries import DocumentState

PAGE = (reference.DOCS / "postings.md").read_text(encoding="utf-8")


def test_the_table_has_exactly_the_flags_that_there_are():
    catalogue = (files("kontier.i18n") / "locales/en/messages/flag.po").read_text("utf-8")
    listed = re.findall(r"^\| `(\w+)` \|", PAGE.partition("## Flags")[2], re.MULTILINE)
    assert sorted(listed) == sorted(set(re.findall(r'msgid "flag\.(\w+)"', catalogue)))


def test_every_state_is_explained():
    assert [state for state in DocumentState if f"| {state} |" not in PAGE] == []

"""The notice that a page shows after a change."""

from collections.abc import Iterable
from textwrap import shorten

from kontier.i18n.messages import Message
from kontier.web.pages.rendering import MAX_NOTICE_LENGTH


def followed_by(notice: str, effects: Iterable[Message]) -> str:
    """A notice with what else the change affects, as far as that fits. The trail has all of it."""
    return shorten(" ".join([notice, *map(str, effects)]), MAX_NOTICE_LENGTH, placeholder=" …")

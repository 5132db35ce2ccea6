"""Concluding the client's profile from its books."""

from sqlalchemy import Connection

from kontier.domain.profile import ClientProfile


def load_profile(connection: Connection) -> ClientProfile:
    """What the books tell of the client, with the user's corrections on top."""
    raise NotImplementedError

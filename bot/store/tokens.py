"""API tokens, kept only as hashes."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from bot.store import queries
from bot.store.schema import tokens


class Token(NamedTuple):
    """A token's row. It belongs to a member, or is an organizer's runner token."""

    sha256: str
    member_id: str | None
    runner: str | None
    roles: list[int]
    created_at: datetime


def create(db: Connection, token: Token) -> None:
    """Add a token."""
    queries.insert(db, tokens, token._asdict())


def by_hash(db: Connection, sha256: str) -> Token | None:
    """Return the token with this hash."""
    return next(map(Token._make, queries.rows(db, tokens, sha256=sha256)), None)


def delete(db: Connection, **equal: object) -> bool:
    """Delete the tokens whose columns have these values, and say whether there was any."""
    return queries.delete(db, tokens, **equal)

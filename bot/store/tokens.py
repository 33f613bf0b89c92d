"""API tokens, kept only as hashes."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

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
    db.execute(tokens.insert(), token._asdict())


def by_hash(db: Connection, sha256: str) -> Token | None:
    """Return the token with this hash."""
    row = db.execute(select(tokens).filter_by(sha256=sha256)).first()
    return Token(*row) if row else None


def delete(db: Connection, **equal: object) -> bool:
    """Delete the tokens whose columns have these values, and say whether there was any."""
    return db.execute(tokens.delete().filter_by(**equal)).rowcount > 0

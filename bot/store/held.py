"""Uploads that wait for their sender's answer to a question."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection

from bot.store import queries
from bot.store.schema import held_uploads


class Held(NamedTuple):
    """A waiting upload's row."""

    id: str
    member_id: str
    received_at: datetime
    upload: dict[str, Any]
    data: bytes


def replace(db: Connection, held: Held) -> None:
    """Store an upload in place of its member's earlier one, so that nobody can fill the disk with them."""
    delete(db, held.member_id)
    queries.insert(db, held_uploads, held._asdict())


def find(db: Connection, key: str, member_id: str) -> Held | None:
    """Return a member's waiting upload."""
    return next(map(Held._make, queries.rows(db, held_uploads, id=key, member_id=member_id)), None)


def delete(db: Connection, member_id: str) -> None:
    """Delete a member's waiting upload."""
    queries.delete(db, held_uploads, member_id=member_id)

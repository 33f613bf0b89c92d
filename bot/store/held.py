"""Uploads that wait for their sender's answer to a question."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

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
    db.execute(held_uploads.insert(), held._asdict())


def find(db: Connection, key: str, member_id: str) -> Held | None:
    """Return a member's waiting upload."""
    row = db.execute(select(held_uploads).filter_by(id=key, member_id=member_id)).first()
    return Held(*row) if row else None


def delete(db: Connection, member_id: str) -> None:
    """Delete a member's waiting upload."""
    db.execute(held_uploads.delete().filter_by(member_id=member_id))

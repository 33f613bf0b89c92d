"""Copying a whole store into another, of either kind."""

from sqlalchemy import Connection, select

from bot.store.columns import Packed
from bot.store.schema import metadata

_ROWS_AT_ONCE = 200
_FILES_AT_ONCE = 10


def copy_store(source: Connection, target: Connection) -> None:
    """Copy every row of one moment into an empty store."""
    for table in metadata.sorted_tables:
        at_once = _FILES_AT_ONCE if any(isinstance(column.type, Packed) for column in table.c) else _ROWS_AT_ONCE
        result = source.execute(select(table), execution_options={"yield_per": at_once})
        for rows in result.mappings().partitions(at_once):
            target.execute(table.insert(), [dict(row) for row in rows])

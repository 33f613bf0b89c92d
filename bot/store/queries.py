"""The plain queries that most of the store is made of.

Building a statement costs SQLAlchemy more than running it, so each shape is built once.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Delete, Insert, Select, Table, Update, bindparam, func, select

_Shape = tuple[tuple[str, bool], ...]
"""The names of the columns to match, each with whether it must be null."""


def rows(db: Connection, table: Table, /, *columns: str, **equal: object) -> Sequence[Any]:
    """Return these columns, or all, of the rows whose columns have these values, in the order of the table's key."""
    return db.execute(_select(table, columns, _shape(equal)), _values(equal)).all()


def value(db: Connection, table: Table, column: str, /, **equal: object) -> Any:
    """Return one column of the row whose columns have these values, or None if there is no such row."""
    return db.scalar(_select(table, (column,), _shape(equal)), _values(equal))


def insert(db: Connection, table: Table, *new: Mapping[str, Any]) -> None:
    """Insert rows."""
    if new:
        db.execute(_insert(table), new)


def add(db: Connection, table: Table, /, **values: Any) -> int:
    """Insert a row under the next id, and return that id."""
    number: int = (db.scalar(_highest_id(table)) or 0) + 1
    insert(db, table, {"id": number, **values})
    return number


def replace(db: Connection, table: Table, *new: Mapping[str, Any]) -> None:
    """Insert rows in place of any with the same key."""
    if new:
        keys = [{column.name: row[column.name] for column in table.primary_key} for row in new]
        db.execute(_delete(table, _shape(keys[0])), list(map(_values, keys)))
        insert(db, table, *new)


def update(db: Connection, table: Table, values: Mapping[str, Any], /, **equal: object) -> None:
    """Change the rows whose columns have these values."""
    db.execute(_update(table, _shape(equal)), {**values, **_values(equal)})


def delete(db: Connection, table: Table, /, **equal: object) -> bool:
    """Delete the rows whose columns have these values, and say whether there was any."""
    return db.execute(_delete(table, _shape(equal)), _values(equal)).rowcount > 0


def _shape(equal: Mapping[str, object]) -> _Shape:
    return tuple((name, wanted is None) for name, wanted in equal.items())


def _values(equal: Mapping[str, object]) -> dict[str, object]:
    return {f"where_{name}": wanted for name, wanted in equal.items() if wanted is not None}


def _conditions(table: Table, shape: _Shape) -> list[ColumnElement[bool]]:
    return [table.c[name] == (None if is_null else bindparam(f"where_{name}")) for name, is_null in shape]


@cache
def _select(table: Table, columns: tuple[str, ...], shape: _Shape) -> Select[Any]:
    chosen = table.c[columns] if columns else table.c
    return select(*chosen).where(*_conditions(table, shape)).order_by(*table.primary_key)


@cache
def _highest_id(table: Table) -> Select[Any]:
    return select(func.max(table.c.id))


@cache
def _insert(table: Table) -> Insert:
    return table.insert()


@cache
def _update(table: Table, shape: _Shape) -> Update:
    return table.update().where(*_conditions(table, shape))


@cache
def _delete(table: Table, shape: _Shape) -> Delete:
    return table.delete().where(*_conditions(table, shape))

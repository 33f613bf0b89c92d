"""Named locks among all processes of an event. The system frees a dead holder's lock, so none has to expire."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from bot.store.database import Database

StillHeld = Callable[[], bool]


def lock(database: Database, name: str, *, wait: bool = True) -> AbstractContextManager[StillHeld | None]:
    """Hold a lock, or get None if another has it and `wait` is false.

    A restart of PostgreSQL frees its locks, so whoever holds one for long asks now and then whether it still does.
    """
    return (_file_lock if database.is_sqlite else _advisory_lock)(database, name, wait)


@contextmanager
def _file_lock(database: Database, name: str, wait: bool) -> Iterator[StillHeld | None]:
    from filelock import FileLock, Timeout

    file = FileLock(database.folder / ".locks" / name, thread_local=False)
    try:
        file.acquire(blocking=wait)
    except Timeout:
        yield None
        return
    try:
        yield lambda: True
    finally:
        file.release()


@contextmanager
def _advisory_lock(database: Database, name: str, wait: bool) -> Iterator[StillHeld | None]:
    key = zlib.crc32(name.encode())
    with database.connect() as db:
        db.execution_options(isolation_level="AUTOCOMMIT")

        def still_held() -> bool:
            try:
                return not db.invalidated and db.scalar(select(1)) == 1
            except DBAPIError:
                return False

        if wait:
            db.execute(select(func.pg_advisory_lock(key)))
        elif not db.scalar(select(func.pg_try_advisory_lock(key))):
            yield None
            return
        try:
            yield still_held
        finally:
            db.invalidate()  # closing the connection frees the lock, whatever state it is in

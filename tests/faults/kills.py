"""`kill -9`, at a random moment or aimed. Each takes the `Play`, which then replaces the dead process."""

import time
from contextlib import contextmanager
from threading import Event

import psycopg

from bot.store.database import STORE_FILE
from tests.faults.stage import wait_for


def kill_at_random(play):
    time.sleep(play.dice.uniform(0, 1))
    play.dice.choice(play.stage.running()).kill()


def kill_while_starting(play):
    """Kill a process, and then its successor, which may be recovering the store or taking up a duty."""
    play.dice.choice(play.stage.running()).kill()
    successor = play.stage.start()
    time.sleep(play.dice.uniform(0.3, 2))
    successor.kill()


def kill_at_a_commit(play):
    """Kill the bot's process within milliseconds of a write to the database's log."""
    victim = play.stage.leader("bot")
    with _log_position(play.stage) as position:
        before = position()
        wait_for(lambda: position() != before, "a write", every=0.0002)
        time.sleep(play.dice.choice([0, play.dice.uniform(0, 0.01)]))
        victim.kill()


def kill_while_building(play):
    victim = play.stage.leader("publisher")
    wait_for(lambda: any(play.stage.folder.glob("versions/.*/data")), "a draft", every=0.005)
    time.sleep(play.dice.uniform(0, 0.3))
    victim.kill()


def kill_while_sending(play):
    """The Hub still serves the request, so a kill at `commit` leaves a commit with no tag."""
    victim, struck = play.stage.leader("publisher"), Event()

    def strike():
        victim.kill()
        struck.set()

    play.stage.hub.fail(play.dice.choice(["upload", "commit", "commit", "tag"]), strike)
    wait_for(struck.is_set, "a request to the Hub")


@contextmanager
def _log_position(stage):
    if stage.database_url:
        with psycopg.connect(stage.database_url, autocommit=True) as db:
            yield lambda: db.execute("SELECT pg_current_wal_insert_lsn()").fetchone()
    else:
        yield lambda: (stage.folder / f"{STORE_FILE}-wal").stat().st_mtime_ns

from contextlib import closing

import pytest
from sqlalchemy import text

from bot.store.database import Database
from bot.store.locks import lock
from schemas.problems import UnavailableError
from tests.playing import send


@pytest.fixture
def database_url(postgres):
    return postgres.new_database()


@pytest.fixture
def elsewhere(tmp_path, database_url):
    """The store, as a process with a folder of its own has it."""
    with closing(Database(tmp_path, database_url)) as database:
        yield database


def restart(postgres):
    postgres.stop()
    postgres.start()


def is_free(database, name):
    with lock(database, name, wait=False) as held:
        return bool(held)


def test_a_restart_lets_nobody_build_in_a_folder_where_another_still_does(start, postgres):
    one, other = start().database, start().database
    with lock(one, "build"):
        restart(postgres)
        assert not is_free(other, "build")
    with lock(other, "build") as held:
        assert held()


def test_a_holder_takes_its_lock_back_after_a_restart_unless_another_was_quicker(contest, elsewhere, postgres):
    with lock(contest.database, "bot") as held:
        restart(postgres)
        assert (held(), is_free(elsewhere, "bot")) == (True, False)
        restart(postgres)
        with lock(elsewhere, "bot"):
            assert not held()


def test_a_connection_that_dies_at_the_commit_is_an_outage_and_frees_the_writers_turn(contest, postgres):
    def write():
        with contest.writing() as tx:
            tx.change(revision=1000)
            restart(postgres)

    with pytest.raises(UnavailableError, match="Try again"):
        write()
    assert send(contest, "red", 10).status == "accepted"
    with contest.reading() as tx:
        assert tx.state.revision < 1000


def test_the_server_is_told_to_notice_a_vanished_host_within_a_minute(contest):
    with contest.reading() as tx:
        idle, interval, count = (
            int(tx.db.scalar(text(f"SHOW tcp_keepalives_{name}"))) for name in ("idle", "interval", "count")
        )
    assert 0 < idle + interval * count < 60

"""A real PostgreSQL server of the tests' own, in a temporary folder and on a loopback port."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

_KEPT = 3


def programs():
    """The folder with the server's programs, or None. Debian keeps them off the PATH."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return Path(found).parent if found else None


class PostgresServer:
    def __init__(self, *, fsync=False):
        self.folder = Path(tempfile.mkdtemp(prefix="podium-postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={fsync}"
        self.numbers = itertools.count()
        self.databases = []

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--username=podium", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self.run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", self.options)

    def stop(self):
        self.run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        """Make an empty database, and return its URL. Only the newest few are kept."""
        name = f"event_{next(self.numbers)}"
        self.databases.append(name)
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            # Each has 300 files. They are deleted at once while still in the page cache, but one by one from a disk.
            if len(self.databases) > _KEPT:
                connection.execute(f"DROP DATABASE {self.databases.pop(0)} WITH (FORCE)")
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def url(self, database):
        return f"postgresql://podium@127.0.0.1:{self.port}/{database}"

    def run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=self.folder, user=self.user)

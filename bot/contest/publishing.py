"""Versions: each is built and checked in the event's folder, recorded, and only then sent, oldest first.

A recorded version never changes, so sending can be repeated after any crash until the Hub has it and its tags.
"""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from bot.contest import news
from bot.contest.archive import contents
from bot.contest.contest import Contest, Transaction
from bot.contest.opening import VERSIONS_FOLDER
from bot.contest.people import Organizer, audit
from bot.store import versions
from bot.store.locks import lock
from bot.store.versions import Version
from publisher.build import Built, build
from publisher.errors import UnsendableError
from publisher.hub import Hub
from publisher.viewer import Viewer
from schemas.event import DatasetRules
from schemas.problems import RefusedError

# A snapshot keeps teams' ids alone, so that it follows a rename or an erasure.
_TEAM_NAMES = {"cohorts": {"__all__": {"standings": {"__all__": {"team"}}}}}


class Published(BaseModel):
    """The newest version, and what `load_dataset` takes to load it."""

    version: str
    location: str
    changed: bool


class Naming(NamedTuple):
    """What makes a version a snapshot."""

    name: str
    by: Organizer
    why: str


def hub_for(dataset: DatasetRules) -> Hub | None:
    """Return the event's dataset on the Hub, if it has one."""
    return Hub(dataset.repo, token=os.environ.get("HF_TOKEN"), private=dataset.private) if dataset.repo else None


def folder_of(contest: Contest, version: str) -> Path:
    """Return where a version's files are kept."""
    return contest.folder / VERSIONS_FOLDER / version


def location(contest: Contest, version: Version) -> str:
    """Return what `load_dataset` takes for a version."""
    return version.repo or str(folder_of(contest, version.name))


def is_behind(tx: Transaction) -> bool:
    """Tell cheaply whether anything may have changed since the newest version."""
    latest = versions.latest(tx.db)
    return latest is None or latest.state != _state(tx)


def publish(contest: Contest) -> Published:
    """Publish a new version, if anything changed."""
    with closing(Publisher(contest)) as publisher:
        return publisher.publish()


class Publisher:
    """Makes and sends an event's versions. It keeps the process that checks them, so keep it while there are more."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self._viewer = Viewer()

    def close(self) -> None:
        """End the checking process."""
        self._viewer.close()

    def publish(self) -> Published:
        """Send what waits, then make and send one version with all that is new."""
        waited = False
        with suppress(UnsendableError):  # the next version may mend it
            waited = self.send()
        version, made = self.make()
        self.send()
        return Published(version=version.name, location=location(self.contest, version), changed=made or waited)

    def make(self, naming: Naming | None = None) -> tuple[Version, bool]:
        """Record a version if anything changed, or for a snapshot. Return the newest, and whether it is new."""
        snapshot = naming.name if naming else None
        with lock(self.contest.database, "build"):
            with self.contest.reading() as tx:
                latest = versions.latest(tx.db)
                if snapshot:
                    _check_unused(tx, snapshot)
                elif latest and latest.sent_at and not is_behind(tx) and folder_of(self.contest, latest.name).exists():
                    return latest, False
                new = Version(latest.id + 1 if latest else 1, snapshot, tx.now, _state(tx), tx.rules.dataset.repo, None)
                public = contents(tx)
                built = build(
                    public,
                    folder_of(self.contest, new.name),
                    version=new.name,
                    previous=self._built(tx, latest) if latest else None,
                    viewer=self._viewer,
                    force=not latest or bool(snapshot) or latest.repo != new.repo,
                )
            with self.contest.writing() as tx:
                if built is None:
                    assert latest, "a first version is forced"
                    versions.update(tx.db, latest.id, state=new.state)
                    return latest, False
                kept = [board.model_dump(exclude=_TEAM_NAMES) for board in public.leaderboards] if snapshot else None
                versions.create(tx.db, new, built.manifest, kept)
                if naming:
                    audit(tx, naming.by, "snapshot", f"Took snapshot {snapshot}, as {new.name}.", naming.why)
                return new, True

    def send(self) -> bool:
        """Send the versions that wait, to where the rules now point, and say whether there were any."""
        with lock(self.contest.database, "send"):
            with self.contest.reading() as tx:
                dataset = tx.rules.dataset
                waiting = [(version, self._built(tx, version)) for version in versions.unsent(tx.db)]
            for version, built in waiting:
                name, item = version.snapshot, None
                try:
                    item = _deliver(hub_for(dataset), version, built)
                except UnsendableError as error:
                    if version == waiting[-1][0]:
                        raise
                    if name:  # a later version takes its place, but can't show its moment
                        name, item = None, news.OrganizerNews(text=f"Snapshot {name} can't be sent. {error}")
                with self.contest.writing() as tx:
                    versions.update(tx.db, version.id, sent_at=tx.now, repo=dataset.repo, snapshot=name)
                    if item:
                        news.post(tx, item)
        return bool(waiting)

    def _built(self, tx: Transaction, version: Version) -> Built:
        folder = folder_of(self.contest, version.name)
        return Built(folder=folder, version=version.name, manifest=versions.manifest(tx.db, version.id))


def _deliver(hub: Hub | None, version: Version, built: Built) -> news.News | None:
    """Send one version, and return its news."""
    if hub:
        hub.send(built, [version.name])
    if not version.snapshot:
        return None
    try:
        if hub:
            hub.send(built, [version.name, version.snapshot])
    except RefusedError as error:  # someone has made a tag of that name
        return news.OrganizerNews(text=f"Snapshot {version.snapshot} is out as {version.name} only. {error}")
    return news.SnapshotNews(name=version.snapshot)


def _check_unused(tx: Transaction, snapshot: str) -> None:
    if any(str(each.snapshot).lower() == snapshot.lower() for each in versions.snapshots(tx.db)):
        raise RefusedError.at("name", f'There is already a snapshot "{snapshot}". Choose another name.')


def _state(tx: Transaction) -> str:
    return " ".join([str(tx.state.revision), *filter(tx.held_back, tx.rules.boards)])

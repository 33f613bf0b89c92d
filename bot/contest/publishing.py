"""Versions: each is built and checked in the event's folder, recorded, and only then sent, oldest first.

A recorded version never changes, so sending can be repeated after any crash until the Hub has it and its tags.
"""

import os
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel

from bot.contest import news
from bot.contest.archive import contents
from bot.contest.contest import Contest, Transaction
from bot.contest.opening import VERSIONS_FOLDER
from bot.store import versions
from bot.store.locks import lock
from bot.store.versions import Version
from publisher.build import Built, build
from publisher.hub import Hub
from publisher.viewer import Viewer
from schemas.event import DatasetRules
from schemas.problems import RefusedError


class Published(BaseModel):
    """The newest version, and what `load_dataset` takes to load it."""

    version: str
    location: str
    changed: bool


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
        waited = self.send()
        version, made = self.make()
        self.send()
        return Published(version=version.name, location=location(self.contest, version), changed=made or waited)

    def make(self, snapshot: str | None = None) -> tuple[Version, bool]:
        """Record a version if anything changed, or for a snapshot. Return the newest, and whether it is new."""
        contest = self.contest
        with lock(contest.database, "build"):
            with contest.reading() as tx:
                latest, repo = versions.latest(tx.db), tx.rules.dataset.repo
                if snapshot and snapshot.lower() in (str(each.snapshot).lower() for each in versions.snapshots(tx.db)):
                    raise RefusedError.at("name", f'There is already a snapshot "{snapshot}". Choose another name.')
                previous = self._built(tx, latest) if latest else None
                force = (
                    bool(snapshot) or not latest or latest.repo != repo or not folder_of(contest, latest.name).exists()
                )
                if latest and not force and not is_behind(tx):
                    return latest, False
                number = latest.id + 1 if latest else 1
                name, public = f"v{number}", contents(tx)
                folder = folder_of(contest, name)
                built = build(public, folder, version=name, previous=previous, viewer=self._viewer, force=force)
            with contest.writing() as writer:
                if built:
                    kept = (
                        [board.model_dump(exclude=_TEAM_NAMES) for board in public.leaderboards] if snapshot else None
                    )
                    moment = {"created_at": tx.now, "state": _state(tx), "repo": repo}
                    versions.create(
                        writer.db, number, snapshot=snapshot, manifest=built.manifest, leaderboards=kept, **moment
                    )
                elif latest:
                    versions.update(writer.db, latest.id, state=_state(tx))
                newest = versions.latest(writer.db)
        assert newest
        return newest, built is not None

    def send(self) -> bool:
        """Send the versions that wait, to where the rules now point, and say whether there were any."""
        with lock(self.contest.database, "send"):
            with self.contest.reading() as tx:
                waiting = [(version, self._built(tx, version)) for version in versions.unsent(tx.db)]
            for version, built in waiting:
                item = self._deliver(hub_for(tx.rules.dataset), version, built)
                with self.contest.writing() as writer:
                    versions.update(writer.db, version.id, sent_at=writer.now, repo=tx.rules.dataset.repo)
                    if item:
                        news.post(writer, item)
        return bool(waiting)

    def _deliver(self, hub: Hub | None, version: Version, built: Built) -> news.News | None:
        """Send one version, and return its news. A version that can never go out whole must not hold up the next."""
        if not built.folder.exists():
            return news.OrganizerNews(
                text=f"{version.name} was deleted before it was sent. The next version has its rows."
            )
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

    def _built(self, tx: Transaction, version: Version) -> Built:
        folder = folder_of(self.contest, version.name)
        return Built(folder=folder, version=version.name, manifest=versions.manifest(tx.db, version.id))


# A snapshot keeps teams' ids alone, so that it follows a rename or an erasure.
_TEAM_NAMES = {"cohorts": {"__all__": {"standings": {"__all__": {"team"}}}}}


def _state(tx: Transaction) -> str:
    return " ".join([str(tx.state.revision), *filter(tx.held_back, tx.rules.boards)])

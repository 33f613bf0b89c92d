"""Each entrant's standing result, and what alerts remember of it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, bindparam, func, select

from bot.store.schema import cohorts, standings, teams, tracks
from schemas.labels import Labels
from schemas.ranking import Result
from schemas.receipts import Source


class Entrant(NamedTuple):
    """What gets a rank within a cohort."""

    team_id: int
    variant_key: str


class Place(NamedTuple):
    """A row of the standings, with its team's name. Its rank follows from its neighbours."""

    cohort_id: int
    team_id: int
    variant_key: str
    variant: Labels
    score: float
    submitted_at: datetime
    submission_id: int
    position: int
    source: Source
    rerun: bool
    tradeoff: float | None
    noise: Any
    team: str

    @property
    def entrant(self) -> Entrant:
        """Whose place it is."""
        return Entrant(self.team_id, self.variant_key)

    @property
    def result(self) -> Result:
        """What the ranking sees of it."""
        return Result(self.score, self.submitted_at, self.submission_id, self.position)


def of_cohort(db: Connection, cohort_id: int) -> list[Place]:
    """Return a cohort's places, in no order."""
    query = select(standings, teams.c.name).join(teams).where(standings.c.cohort_id == cohort_id)
    return list(map(Place._make, db.execute(query).all()))


def sizes(db: Connection, board: str) -> dict[int, int]:
    """Count the entrants of each of a board's cohorts in which anyone stands."""
    query = select(cohorts.c.id, func.count()).join_from(cohorts, standings).where(cohorts.c.board == board)
    return dict(db.execute(query.group_by(cohorts.c.id)).all())


def keep(db: Connection, places: Sequence[Place]) -> None:
    """Store places, over those of the same entrants."""
    _replace(db, standings, [{column.name: getattr(place, column.name) for column in standings.c} for place in places])


def track(db: Connection, cohort_id: int, entrant: Entrant) -> Any:
    """Return what alerts remember of an entrant, if it has a past."""
    return db.scalar(select(tracks.c.track).filter_by(cohort_id=cohort_id, **entrant._asdict()))


def keep_tracks(db: Connection, cohort_id: int, memory: Mapping[Entrant, Any]) -> None:
    """Store what alerts remember of these entrants."""
    _replace(db, tracks, [{"cohort_id": cohort_id, **who._asdict(), "track": past} for who, past in memory.items()])


def forget_team(db: Connection, board: str, team_id: int) -> None:
    """Delete a team's places and tracks on a board."""
    own_cohorts = select(cohorts.c.id).where(cohorts.c.board == board)
    for table in (standings, tracks):
        db.execute(table.delete().where(table.c.team_id == team_id, table.c.cohort_id.in_(own_cohorts)))


def _replace(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        db.execute(table.delete().where(*(column == bindparam(column.name) for column in table.primary_key)), rows)
        db.execute(table.insert(), rows)

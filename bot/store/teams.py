"""Teams, their members and invitations, and what they are charged for."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, or_, select

from bot.store.database import add
from bot.store.schema import debts, invitations, members, submissions, teams, tokens


class Team(NamedTuple):
    """A team's row."""

    id: int
    name: str
    key: str | None
    merged_into: int | None
    banned: str | None
    namesake: str | None


class Membership(NamedTuple):
    """A member's row."""

    id: str
    name: str
    team_id: int
    muted: bool
    answers: dict[str, dict[str, Any]]


def _one(db: Connection, condition: ColumnElement[bool]) -> Team | None:
    row = db.execute(select(teams).where(condition)).first()
    return Team(*row) if row else None


def by_id(db: Connection, team_id: int) -> Team:
    """Return a team, or the one that it was merged into."""
    team = Team(*db.execute(select(teams).where(teams.c.id == team_id)).one())
    return by_id(db, team.merged_into) if team.merged_into else team


def by_key(db: Connection, key: str) -> Team | None:
    """Return the team whose name looks like this."""
    return _one(db, teams.c.key == key)


def of_member(db: Connection, member_id: str) -> Team | None:
    """Return a member's team, if they have done anything yet."""
    return _one(db, teams.c.id == select(members.c.team_id).where(members.c.id == member_id).scalar_subquery())


def everyone(db: Connection) -> list[Team]:
    """Return all teams, merged ones too, oldest first."""
    return [Team(*row) for row in db.execute(select(teams).order_by(teams.c.id))]


def names(db: Connection, *, public: bool) -> list[str]:
    """Return the teams' names; or only those with a public submission, since a hidden one can start a team."""
    seen = select(submissions).where(submissions.c.team_id == teams.c.id, ~submissions.c.hidden).exists()
    return list(db.scalars(select(teams.c.name).where(seen if public else teams.c.key.is_not(None))))


def merged(db: Connection) -> list[Team]:
    """Return the teams that were merged into others."""
    return [Team(*row) for row in db.execute(select(teams).where(teams.c.key.is_(None)))]


def create(db: Connection, name: str, key: str, namesake: str | None = None) -> Team:
    """Add a team."""
    return Team(add(db, teams, name=name, key=key, namesake=namesake), name, key, None, None, namesake)


def update(db: Connection, team_id: int, **values: Any) -> None:
    """Change a team."""
    db.execute(teams.update().where(teams.c.id == team_id), values)


def absorb(db: Connection, source: int, target: int) -> None:
    """Give all that one team has to another."""
    for column in (submissions.c.team_id, members.c.team_id, debts.c.team_id, debts.c.spent_by, teams.c.merged_into):
        db.execute(column.table.update().where(column == source).values({column: target}))
    db.execute(invitations.delete().where(invitations.c.team_id == source))
    update(db, source, key=None, merged_into=target)


def membership(db: Connection, member_id: str) -> Membership | None:
    """Return what is known of a member."""
    row = db.execute(select(members).where(members.c.id == member_id)).first()
    return Membership(*row) if row else None


def roster(db: Connection, team_ids: Collection[int]) -> list[Membership]:
    """Return the members of these teams, by name."""
    query = select(members).where(members.c.team_id.in_(team_ids)).order_by(members.c.name)
    return [Membership(*row) for row in db.execute(query)]


def add_member(db: Connection, member_id: str, name: str, team_id: int) -> None:
    """Put a new member into a team."""
    db.execute(members.insert(), Membership(member_id, name, team_id, muted=False, answers={})._asdict())


def update_member(db: Connection, member_id: str, **values: Any) -> None:
    """Change a member."""
    db.execute(members.update().where(members.c.id == member_id), values)


def delete_member(db: Connection, member_id: str) -> None:
    """Remove a member's id and name, and what they typed beside their files."""
    db.execute(
        submissions.update().where(submissions.c.member_id == member_id).values(member_id=None, note="", filename="")
    )
    for column in (tokens.c.member_id, invitations.c.member_id, members.c.id):
        db.execute(column.table.delete().where(column == member_id))


def invite(db: Connection, team_id: int, member_id: str) -> None:
    """Record an invitation, once."""
    take_invitation(db, team_id, member_id)
    db.execute(invitations.insert(), {"team_id": team_id, "member_id": member_id})


def take_invitation(db: Connection, team_id: int, member_id: str) -> bool:
    """Remove an invitation, and say whether there was one."""
    query = invitations.delete().where(invitations.c.team_id == team_id, invitations.c.member_id == member_id)
    return db.execute(query).rowcount > 0


def inviters(db: Connection, member_id: str) -> list[Team]:
    """Return the teams that wait for this member's answer."""
    return [
        Team(*row) for row in db.execute(select(teams).join(invitations).where(invitations.c.member_id == member_id))
    ]


def inherit_debts(db: Connection, heir: int, team_id: int, now: datetime) -> None:
    """Charge a leaver's new team with all that their old team is charged with."""
    for spent_by, until in [(team_id, now), *_debts(db, team_id)]:
        add(db, debts, team_id=heir, spent_by=spent_by, until=until)


def charged_to(
    db: Connection, team_id: int, spender: ColumnElement[int], spent_at: ColumnElement[datetime]
) -> ColumnElement[bool]:
    """Return the condition for rows that count against a team's quota, given their team and time columns."""
    return or_(spender == team_id, *(and_(spender == other, spent_at <= until) for other, until in _debts(db, team_id)))


def _debts(db: Connection, team_id: int) -> list[tuple[int, datetime]]:
    query = select(debts.c.spent_by, debts.c.until).where(debts.c.team_id == team_id)
    return [(spent_by, until) for spent_by, until in db.execute(query)]

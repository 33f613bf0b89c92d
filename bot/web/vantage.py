"""The public standings as they are now, or as a snapshot kept them."""

from typing import NamedTuple

from bot.contest import snapshots
from bot.contest.contest import Contest
from bot.contest.standings import CohortName, cohort_name, leaderboard
from bot.store import entries, event, standings
from schemas.labels import Labels
from schemas.problems import NotFoundError, quoted, suggest
from schemas.receipts import Leaderboard


class _Cohort(NamedTuple):
    id: int
    labels: Labels
    epoch: int
    entrants: int

    def precedence(self) -> tuple[int, ...]:
        return -self.epoch, None in self.labels.values(), -self.entrants, self.id


class Vantage:
    """One request's view of the standings. Of the present ones, it loads just the cohorts that are asked for."""

    def __init__(self, contest: Contest, snapshot: str | None) -> None:
        self._contest = contest
        self._kept = {each.board: each for each in snapshots.leaderboards(contest, snapshot)} if snapshot else None

    def boards(self) -> list[str]:
        """Name the boards."""
        return list(self._contest.rules().boards if self._kept is None else self._kept)

    def cohorts(self, board: str) -> list[CohortName]:
        """List a board's cohorts, the most telling first: current, named in full, and with the most entrants."""
        if kept := self._kept_board(board):
            now, found = kept.epoch, [(each.id, each.cohort, each.epoch, len(each.standings)) for each in kept.cohorts]
        else:
            with self._contest.reading() as tx:
                tx.board(board)
                now, sizes = event.board_states(tx.db)[board].epoch, standings.sizes(tx.db, board)
                stored = entries.find_cohorts(tx.db, board=board)
            found = [(each.id, each.labels, each.epoch, sizes[each.id]) for each in stored if each.id in sizes]
        return [
            CohortName(each.id, cohort_name(each.labels, each.epoch, now), each.entrants)
            for each in sorted(map(_Cohort._make, found), key=_Cohort.precedence)
        ]

    def standings(self, board: str, cohort: int | None) -> Leaderboard:
        """Return a board's standings: of every cohort, or of the one with this id."""
        found = self._kept_board(board) or leaderboard(self._contest, board, cohort=cohort)
        cohorts = [each for each in found.cohorts if cohort in (None, each.id)]
        if cohort is not None and not cohorts:
            raise NotFoundError.at(
                "cohort", f"Nobody stands in a cohort {cohort} here. Leave it out to see the others."
            )
        return found.model_copy(update={"cohorts": cohorts})

    def _kept_board(self, board: str) -> Leaderboard | None:
        if self._kept is None:
            return None
        if board not in self._kept:
            raise NotFoundError.at("board", f"That snapshot has no board {quoted(board)}. {suggest(board, self._kept)}")
        return self._kept[board]

"""`podium apply`."""

import click

from bot.cli.options import at_terminal, on_event, why_option
from bot.cli.output import PLAIN, answer, json_option, progress_bar
from bot.contest import applying
from bot.contest.contest import Contest
from bot.replies.receipt import change_line
from bot.replies.words import counted


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@why_option()
@json_option
@on_event
def apply(contest: Contest, dry_run: bool, why: str) -> None:
    """Put the edits in event.toml in force, and score the kept originals by them. Nothing is removed."""
    with progress_bar("Scoring again") as progress:
        applied = applying.apply(contest, at_terminal(), dry_run=dry_run, why=why, progress=progress)
    summary = f"{counted(len(applied.edits), 'edit')} {'would move' if dry_run else 'moved'} {counted(len(applied.changes), 'entrant')}."
    moves = (change_line(change, PLAIN) for change in applied.changes)
    answer(
        applied,
        [*map(PLAIN.text, applied.edits), *moves, summary if applied.edits else "The rules in force are event.toml's."],
    )

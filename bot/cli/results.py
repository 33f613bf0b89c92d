"""`podium submit` and `podium check`."""

from pathlib import Path

import click

from bot.cli.options import EXISTING_FILE, on_event, set_option
from bot.cli.output import PLAIN, answer, json_option
from bot.cli.reading import file_bytes
from bot.contest.contest import Contest
from bot.contest.submit import check, submit
from bot.contest.uploads import Upload
from bot.replies.receipt import receipt_lines
from schemas.event import Event
from schemas.receipts import Receipt

_board_option = click.option("--board", help="Left out, it is the only board that the file fits.")


@click.command("submit")
@click.argument("file", type=EXISTING_FILE)
@_board_option
@click.option("--team", required=True, help="The team that it counts for. A new name starts a team.")
@click.option("--note", default="", help="A remark to keep with it.")
@set_option
@json_option
@on_event
def submit_file(
    contest: Contest, file: Path, board: str | None, team: str, note: str, settings: dict[str, str]
) -> None:
    """Submit the result in FILE for a team."""
    data = file_bytes(file, contest.rules().limits)
    upload = Upload(data, team, board, filename=file.name, note=note, settings=settings)
    show_receipt(submit(contest, upload), contest.rules())


@click.command("check")
@click.argument("file", type=EXISTING_FILE)
@_board_option
@click.option("--team", help="The team whose past it is compared with.")
@set_option
@json_option
@on_event
def check_file(contest: Contest, file: Path, board: str | None, team: str | None, settings: dict[str, str]) -> None:
    """Show the receipt that FILE would get, and store nothing."""
    upload = Upload(file_bytes(file, contest.rules().limits), team, board, filename=file.name, settings=settings)
    show_receipt(check(contest, upload), contest.rules())


def show_receipt(receipt: Receipt, rules: Event) -> None:
    """Print a receipt, and exit with 1 if it is a refusal."""
    answer(receipt, receipt_lines(receipt, rules, PLAIN))
    if receipt.status == "refused":
        raise click.exceptions.Exit(1)

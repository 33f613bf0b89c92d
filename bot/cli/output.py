"""What commands print: lines and tables for people, one JSON value for programs, and failures."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import click
from pydantic_core import to_json

from bot.replies.style import Style
from schemas.problems import PodiumError, Problem, UsageError

PLAIN = Style()
_JSON_WANTED = "podium.json"

json_option = click.option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _option, wanted: context.meta.update({_JSON_WANTED: wanted}),
    help="Print one JSON value, for programs.",
)


def wants_json() -> bool:
    """Tell whether the command was given --json."""
    return bool(click.get_current_context().meta.get(_JSON_WANTED))


def as_json(value: object) -> str:
    """Serialise a value. JSON has no NaN, so it becomes text."""
    return to_json(value, inf_nan_mode="strings").decode()


def answer(value: object, lines: Iterable[str] = ()) -> None:
    """Print a command's result: the value with --json, or else the lines."""
    for line in [as_json(value)] if wants_json() else lines:
        click.echo(line)


def warn(text: object) -> None:
    """Tell the person at the terminal, without disturbing a program that reads the result."""
    click.echo(PLAIN.text(str(text)), err=True)


def table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()
) -> list[str]:
    """Lay out rows under a title, aligning the columns in `right` to the right."""
    from rich.cells import cell_len

    cells = [[PLAIN.text(str(cell)) for cell in row] for row in [header, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def line(row: list[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (
            gap + cell if at in right else cell + gap for at, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        return "  ".join(padded).rstrip()

    return [click.style(PLAIN.text(title), bold=True), click.style(line(cells[0]), dim=True), *map(line, cells[1:]), ""]


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show long work on a terminal. Yields a function that takes how many of how many are done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def fail(error: Exception) -> NoReturn:
    """Report a failure and exit: the command line's one handler."""
    if isinstance(error, OSError):
        error = UsageError.at(
            str(error.filename or ""), f"{error.strerror or error}. Check the path, its rights and the disk."
        )
    if not isinstance(error, PodiumError):
        message = f"Podium failed unexpectedly ({type(error).__name__}). Run it with PODIUM_DEBUG=1 to see where."
        error = PodiumError(Problem(where="", message=message))
    answer({"code": error.code, "problems": error.problems})
    for problem in error.problems:
        warn(problem)
    raise click.exceptions.Exit(2 if isinstance(error, UsageError) else 1)

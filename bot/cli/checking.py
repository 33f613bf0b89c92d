"""`podium verify` and `podium doctor`: checks of a published dataset, which need no event."""

import click

from bot.cli.output import PLAIN, answer, json_option, progress_bar
from publisher.doctor import doctor as examine
from publisher.findings import Findings
from publisher.verify import verify as recompute


@click.command()
@click.argument("location")
@click.option("--revision", help="A version or snapshot on the Hub, such as v3. The default is the newest.")
@json_option
def verify(location: str, revision: str | None) -> None:
    """Recompute every standing from the rows and rules at LOCATION, a folder or a Hub id, and name any that differs."""
    with progress_bar("Recomputing"):
        findings = recompute(location, revision)
    _report(findings)


@click.command()
@click.argument("location")
@click.option("--fix", is_flag=True, help="Mend it: in place for a folder, as a pull request on the Hub.")
@json_option
def doctor(location: str, fix: bool) -> None:
    """Make the viewer's calls on the dataset at LOCATION, a folder or a Hub id, and explain each failure."""
    with progress_bar("Loading"):
        findings = examine(location, fix=fix)
    _report(findings)


def _report(findings: Findings) -> None:
    lines = [*(f"✗ {problem}" for problem in findings.problems), *findings.notes]
    answer(findings, map(PLAIN.text, lines))
    if not findings.ok:
        raise click.exceptions.Exit(1)

"""The words that several charts use."""

from schemas.labels import Labels, spell
from schemas.section import Direction


def cohort_caption(cohort: Labels, epoch: int, *more: str) -> str:
    """Name a cohort, and its epoch if the board has had another."""
    return " · ".join(filter(None, [*more, spell(cohort), f"epoch {epoch}" if epoch > 1 else ""]))


def metric_caption(metric: str, unit: str | None, better: Direction) -> str:
    """Name what is measured, in which unit, and which way wins."""
    name = "Score" if metric == "value" else metric
    return f"{name} ({unit}) · {better} is better" if unit else f"{name} · {better} is better"


def counted(number: int, noun: str) -> str:
    """Write a number of things."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"

"""The words that several charts use."""

from schemas.labels import Labels, spell
from schemas.section import Direction


def cohort_caption(cohort: Labels, epoch: int, *more: str) -> str:
    """Name a cohort, and its epoch if the board has had another."""
    return " · ".join(filter(None, [*more, spell(cohort), f"epoch {epoch}" if epoch > 1 else ""]))


def metric_caption(metric: str, unit: str | None, better: Direction) -> str:
    """Name what is measured, in which unit, and which way wins."""
    name = "Score" if metric == "value" else metric
    is_unit_said = not unit or unit.casefold() in name.casefold().replace("(", " ").replace(")", " ").split()
    return f"{name}{'' if is_unit_said else f' ({unit})'} · {better} is better"

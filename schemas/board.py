"""The `[boards.NAME]` table: one ranked question and its rules."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, StringConstraints

from schemas.run import RunRules
from schemas.section import Direction, DiscordId, Moment, Section

FieldName = Annotated[str, StringConstraints(min_length=1, max_length=200)]
FieldType = Literal["number", "integer", "text", "boolean", "time"]
Scalar = bool | int | float | str


class Board(Section):
    """One ranked question, with its metric and rules."""

    title: str = Field("", max_length=200)
    """Shown to people. The default is the board's name."""
    channel: DiscordId | None = None
    """A Discord channel in which this board is the default."""
    opens: Moment | None = None
    """When this board starts taking submissions, in place of the event's time."""
    closes: Moment | None = None
    """When this board stops taking submissions, in place of the event's time."""

    metric: FieldName = "value"
    """The field that is ranked."""
    better: Direction
    """Whether a higher or a lower score wins."""
    unit: str | None = Field(None, min_length=1, max_length=40)
    """Shown with scores. A score in another unit is converted or refused. With none, a stated unit joins the cohort."""
    cohort: list[FieldName] = Field(default_factory=list)
    """The fields that must match for scores to be comparable. Each cohort has its own ranking."""
    variant: list[FieldName] = Field(default_factory=list)
    """The fields that give one team several entrants, such as the model."""
    case: list[FieldName] = Field(default_factory=list)
    """The fields that tell one entrant's measurements apart, such as the thread count."""
    allowed: dict[FieldName, Annotated[list[Scalar], Field(min_length=1)]] = Field(default_factory=dict)
    """The values that a field may have. Any other is refused."""
    combine: Literal["best", "mean", "geomean"] = "best"
    """How one submission's cases make its score."""
    required_cases: list[dict[FieldName, Scalar]] = Field(default_factory=list)
    """Only these cases count, and an entrant that lacks one is unranked."""
    keep: Literal["best", "latest"] = "best"
    """Which of an entrant's ranked submissions stands."""

    gates: list[str] = Field(default_factory=list)
    """Expressions that a row must pass to be ranked."""
    derive: dict[FieldName, str] = Field(default_factory=dict)
    """New fields, each with the expression that makes it."""
    recompute: dict[FieldName, str] = Field(default_factory=dict)
    """Fields of the file, each with the expression that it must equal."""
    tolerance: NonNegativeFloat = 0.001
    """How far, relatively, a recomputed field may be off."""

    samples: FieldName | None = None
    """A list field with the metric's repetitions. They inform the noise, never the score."""
    rows: FieldName | None = None
    """For JSON, the key of the array that holds the rows. The fields around it apply to each."""
    types: dict[FieldName, FieldType] = Field(default_factory=dict)
    """Fields whose type is fixed, so that version 4.10 stays 4.10."""
    columns: list[str] = Field(default_factory=lambda: ["*"])
    """Patterns of the fields that become dataset columns."""

    regression_percent: PositiveFloat | None = None
    """Alert on any worsening of this many percent, in place of the learned noise."""
    watch: dict[FieldName, Direction] = Field(default_factory=dict)
    """Further fields to alert on, each with the direction that is better."""
    reference: str | None = None
    """A team whose code never changes. When its results shift, organizers are told that the machine has."""
    tradeoff: FieldName | None = None
    """A second field that entrants trade against the metric, for the Pareto chart."""
    tradeoff_better: Direction = "higher"
    """Whether a higher or a lower `tradeoff` is better."""

    run: RunRules | None = None
    """How the event's own hardware measures an entry."""
    runs_only: bool = False
    """Refuse uploads: only runs and imports count."""

    def cost(self, score: float) -> float:
        """Turn a score so that lower is always better."""
        return score if self.better == "lower" else -score

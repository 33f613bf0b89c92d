"""The `[boards.NAME.run]` table: how the event's own hardware measures an entry."""

from typing import Literal

from pydantic import Field, PositiveInt

from schemas.section import DiscordId, Section


class RunRules(Section):
    """How `/run` measures code for one board."""

    runner: Literal["local", "github"] = "local"
    """Where entries run: in a sandbox on this machine, or on GitHub Actions."""
    targets: list[str] = Field(default_factory=list)
    """The machines that a participant can choose from."""
    target_field: str = "target"
    """The cohort field into which the runner stamps the target."""
    role: DiscordId | None = None
    """The Discord role that a member needs in order to start a run."""
    approval: bool = False
    """Whether an organizer must approve each run."""
    timeout: PositiveInt = 600
    """Seconds that a run may take."""

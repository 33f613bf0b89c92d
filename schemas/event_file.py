"""From the text of `event.toml` to an Event, or to everything that is wrong with it."""

import tomllib
from typing import Any

from pydantic import ValidationError

from schemas.event import Event
from schemas.problems import Problem, UsageError


def parse_event(text: str) -> Event:
    """Read `event.toml`, with `[defaults]` folded into each board. Raises UsageError with every problem."""
    try:
        written = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError.at("event.toml", str(error)) from None
    defaults = written.pop("defaults", {})
    written["boards"] = {name: defaults | board for name, board in written.get("boards", {}).items()}
    try:
        return Event.model_validate(written)
    except ValidationError as error:
        raise UsageError(
            *(Problem(where="event.toml, " + ".".join(map(str, e["loc"])), message=e["msg"]) for e in error.errors())
        ) from None


def json_schema() -> dict[str, Any]:
    """Describe `event.toml` for editors."""
    return Event.model_json_schema()

"""`event.toml` as it is written: reading it, saying what is wrong with it, and describing it to editors."""

from schemas.event_file.editor_schema import json_schema
from schemas.event_file.parsing import parse_event

__all__ = ["json_schema", "parse_event"]

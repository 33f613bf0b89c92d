"""The JSON Schema with which an editor completes and checks `event.toml`."""

from typing import Any

from schemas.event import Event


def json_schema() -> dict[str, Any]:
    """Describe the file as it is written, with `[defaults]`."""
    schema: dict[str, Any] = _without_null(Event.model_json_schema())
    schema["properties"]["defaults"] = {"$ref": "#/$defs/Board", "description": "Keys for all boards."}
    schema["properties"]["boards"]["description"] = "The ranked questions, by name."
    # `better` is needed in each board only if `[defaults]` doesn't give it.
    needs_better = {"required": schema["$defs"]["Board"].pop("required")}
    return {
        **schema,
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "event.toml",
        "description": "One Podium event.",
        "if": {"required": ["defaults"], "properties": {"defaults": needs_better}},
        "else": {"properties": {"boards": {"additionalProperties": needs_better}}},
    }


def _without_null(part: Any) -> Any:
    """TOML has no null: a key is there or left out."""
    if isinstance(part, list):
        return [_without_null(item) for item in part]
    if not isinstance(part, dict):
        return part
    kept = {key: _without_null(value) for key, value in part.items() if value is not None}
    choices = [choice for choice in kept.pop("anyOf", []) if choice != {"type": "null"}]
    return choices[0] | kept if len(choices) == 1 else kept | {"anyOf": choices} if choices else kept

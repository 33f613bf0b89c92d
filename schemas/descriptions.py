"""Fields' docstrings as descriptions in a JSON Schema.

pydantic can do this itself, but it then parses the source at import, which doubles the start of every command.
"""

import ast
import inspect
from itertools import pairwise
from textwrap import dedent
from typing import Any

from pydantic import BaseModel


def descriptions(model: type[BaseModel]) -> dict[str, str]:
    """Return the docstring under each field of a model that has one."""
    (definition,) = ast.parse(dedent(inspect.getsource(model))).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                found[field] = inspect.cleandoc(text)
    return found


def describe_fields(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """Add a model's field docstrings to its JSON Schema. Give this as `json_schema_extra`."""
    for field, text in descriptions(model).items():
        schema["properties"][field]["description"] = text

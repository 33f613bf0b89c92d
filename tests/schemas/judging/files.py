"""Short ways to judge a file in a test."""

import json

import pytest

from schemas.board import Board
from schemas.judging import judge
from schemas.problems import RefusedError
from schemas.reading import read
from schemas.tables import Document, Table


def board(**keys):
    return Board(**{"metric": "latency", "better": "lower"} | keys)


def table(rows, name="", **more):
    names = dict.fromkeys(name for row in rows for name in row)
    return Table(name, {field: [row.get(field) for row in rows] for field in names}, range(1, len(rows) + 1), **more)


def tool(*rows, **more):
    return Document("tool", [table(rows, **more)], from_tool=True)


def document(content, rows=None):
    """Text goes through the real reader; rows become a table as they are."""
    if isinstance(content, str):
        return read(content.encode(), rows=rows)
    if isinstance(content, Document):
        return content
    return Document("json", [table([content] if isinstance(content, dict) else content)])


def judged(content, *, options=None, **keys):
    return judge(document(content, keys.get("rows")), board(**keys), **options or {})


def refusal(content, **keys):
    with pytest.raises(RefusedError) as refused:
        judged(content, **keys)
    return str(refused.value)


def scores(content, **keys):
    return [entry.score for entry in judged(content, **keys).entries]


def reasons(content, **keys):
    return judged(content, **keys).rows.reason


def warnings(content, **keys):
    return "\n".join(map(str, judged(content, **keys).warnings))


def labels(texts):
    return [json.loads(text) for text in texts]

"""A report or a message with Markdown tables in it."""

from schemas.formats.json_rows import json_table
from schemas.formats.source import Format, Source
from schemas.formats.tidying import tidy_tables
from schemas.tables import Table


def _read(source: Source) -> list[Table]:
    tables = tidy_tables(source, source.markdown, r"Write a | that is part of a cell as \|, and name every column.")
    # Either may be the result: a report quotes its settings as JSON, and a log prints tables before its JSON.
    if source.json:
        tables.append(json_table(source))
    for problem in source.found_json.problems[:1]:
        source.warn(problem.where, "The JSON here is not valid, so only the file's tables were read.")
    return tables


MARKDOWN = Format("markdown", lambda source: bool(source.markdown), _read)

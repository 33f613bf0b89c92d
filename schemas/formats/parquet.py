"""Parquet. Its columns keep their own types, and nested ones are flattened as JSON is."""

from schemas.formats.packed import unpack
from schemas.formats.records import table_from_columns
from schemas.formats.source import Format, Source
from schemas.tables import Table


def _read(source: Source) -> list[Table]:
    contents = unpack(source, "parquet")
    return [table_from_columns(contents["columns"], contents["rows"], source.limits)]


PARQUET = Format("parquet", lambda source: source.data.startswith(b"PAR1"), _read)

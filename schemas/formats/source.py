"""A file as readers see it, and what a reader is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from schemas.event import Limits
from schemas.formats.csv_text import FoundCsv, find_csv
from schemas.formats.grids import Grid
from schemas.formats.json_text import FoundJson, find_json
from schemas.formats.limits import check
from schemas.formats.markdown_text import find_markdown
from schemas.problems import Problem
from schemas.tables import Table

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_TERMINAL_BYTES = bytes.maketrans(b"\a\b\x1a\x1b\x1e", b"     ")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|\(B)")
_FENCE = re.compile(r"```++(?:(?<![^\n]```)[\w+-]{1,12}(?=\s)|(?:json|csv)\w?(?=\s))?")
_INVISIBLE = "\0\x1a\ufeff\u200b\u200e\u200f\u2060"


@dataclass
class Source:
    """One file, offered in each way that readers need. Each view is made once, and is empty if it doesn't apply."""

    data: bytes
    limits: Limits = field(default_factory=Limits)
    rows_key: str | None = None
    """The board's `rows`: the key of the JSON array that holds the rows."""
    warnings: list[Problem] = field(default_factory=list)
    """What the reader wants the sender to know."""

    @cached_property
    def text(self) -> str:
        """The text, with plain line ends and without colour codes or code fences. Lines keep their numbers."""
        import chardet

        # Colour codes would pass for binary data.
        sample = self.data.translate(_TERMINAL_BYTES)
        encoding = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)["encoding"]
        text = self.data.decode(encoding, errors="replace") if encoding else ""
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        check(text.count("\n") + text.count("\x1b") + text.count("```"), self.limits.cells, "lines")
        for character in _INVISIBLE:
            text = text.replace(character, "")
        return _FENCE.sub("", _TERMINAL_CODE.sub("", text))

    @cached_property
    def found_json(self) -> FoundJson:
        """The JSON in the text, with its places and its faults."""
        return find_json(self.text, self.limits)

    @property
    def json(self) -> list[Any]:
        """The top-level JSON objects and arrays: one for a document, many for JSON Lines, none if any is broken."""
        return [] if self.found_json.problems else self.found_json.values

    @cached_property
    def markdown(self) -> list[Grid]:
        """The Markdown tables, each named after the heading above it."""
        return find_markdown(self.text, self.limits)

    @cached_property
    def found_csv(self) -> FoundCsv:
        """The text split at its separator, with places and faults. JSON and Markdown are not split."""
        if self.found_json.values or self.found_json.problems or self.markdown:
            return FoundCsv()
        return find_csv(self.text, self.limits)

    @property
    def csv(self) -> list[list[str]]:
        """Every CSV line as its cells, titles included. An empty line has none."""
        return self.found_csv.rows

    def warn(self, where: str, message: str) -> None:
        """Tell the sender of something that doesn't stop the reading."""
        self.warnings.append(Problem(where=where, message=message))


@dataclass(frozen=True)
class Format:
    """One kind of file."""

    name: str
    claims: Callable[[Source], bool]
    """Is this file mine? It answers quickly and finds no fault."""
    read: Callable[[Source], list[Table]]
    """Read a claimed file, or raise a RefusedError that says what is wrong with it."""

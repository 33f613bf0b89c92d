"""Every format, in the order in which each is asked whether a file is its own."""

from schemas.formats.source import Format, Source
from schemas.formats.tools import TOOLS

FORMATS: tuple[Format, ...] = (*TOOLS,)


def recognise(source: Source) -> Format | None:
    """Return the format of a file, judged by its content alone."""
    return next((each for each in FORMATS if each.claims(source)), None)

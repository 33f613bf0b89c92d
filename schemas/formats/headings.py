"""A header of two rows, whose upper cells each span several columns."""

from collections import Counter
from itertools import accumulate, zip_longest

from schemas.cells import is_quantity
from schemas.names import split_unit


def joined_heading(upper: list[str], lower: list[str], first_row: list[str]) -> list[str] | None:
    """Return one name for each column, or None if the two rows are not one header."""
    pairs = [(above.strip(), below.strip()) for above, below in zip_longest(upper, lower, fillvalue="")]
    labels = next(index for index, cell in enumerate(first_row) if cell.strip())
    # A title, or a row of data, has its own text in the column of labels.
    if labels >= len(pairs) or len(set(pairs[labels]) - {""}) > 1 or any(map(is_quantity, upper)):
        return None
    groups = [""] * (labels + 1)
    groups += accumulate((above for above, _ in pairs[labels + 1 :]), lambda last, above: above or last)
    if not any(group and below and not above for group, (above, below) in zip(groups, pairs, strict=True)):
        return None
    uses = Counter(below for _, below in pairs)
    if any(is_quantity(name) and count == 1 for name, count in uses.items()):  # batch sizes recur, and results don't
        return None
    return [
        _name(group, below, uses[below] == 1) if group and below else below or above
        for group, (above, below) in zip(groups, pairs, strict=True)
    ]


def _name(group: str, own: str, is_unique: bool) -> str:
    """Give a column its group's unit and, if its own name doesn't tell it apart, its group's name."""
    subject, unit = split_unit(group)
    name = own if is_unique else f"{subject} {own}"
    return f"{name} ({unit.name})" if unit and not split_unit(own)[1] else name

"""The key under a plot."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.charts.canvas import INK, LEFT, RIGHT, SMALL, Canvas

_COLUMNS, _LINE = 2, 40


class Symbol(NamedTuple):
    """A marker and its meaning. Symbols differ in shape, so that colour is never the only clue."""

    meaning: str
    shape: str
    colour: str
    hollow: bool = False


def legend_height(symbols: Sequence[Symbol]) -> int:
    """Return the room that a legend takes at the foot of a card."""
    return 24 + _LINE * -(-len(symbols) // _COLUMNS)


def draw_legend(canvas: Canvas, symbols: Sequence[Symbol]) -> None:
    """Explain symbols at the foot of a card."""
    top, width = canvas.height - legend_height(symbols), (RIGHT - LEFT) / _COLUMNS
    for index, symbol in enumerate(symbols):
        line, column = divmod(index, _COLUMNS)
        x, y = LEFT + column * width, top + _LINE * (line + 0.5)
        canvas.marks([(x + 12, y)], symbol.shape, symbol.colour, 20, hollow=symbol.hollow)
        canvas.text(x + 38, y, symbol.meaning, SMALL, INK, room=width - 50)

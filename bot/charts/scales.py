"""From numbers to pixels."""

import math
from collections.abc import Sequence

from bot.charts.canvas import LEFT, MUTED, PANEL, RIGHT, SMALL, Canvas
from schemas.units import show

_LOGARITHMIC_FROM = 30
_PADDING = 0.08


class Scale:
    """An axis that holds some values with room to spare. It is logarithmic if they differ greatly."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        self._start, self._end = start, end
        self._is_logarithmic = min(values) > 0 and max(values) / min(values) > _LOGARITHMIC_FROM
        # Counting in a power of ten keeps the largest and the smallest numbers from overflowing.
        self._size = 10.0 ** max(math.floor(math.log10(max(map(abs, values)) or 1)), -300)
        low, high = self._spread(min(values)), self._spread(max(values))
        padding = max(high - low, 1e-5) * _PADDING if high > low else 0.2
        self._low, self._high = low - padding, high + padding

    def __call__(self, value: float) -> float:
        """Return a value's pixel."""
        return self._start + (self._end - self._start) * (self._spread(value) - self._low) / (self._high - self._low)

    def caption(self, text: str) -> str:
        """Finish an axis's caption."""
        return f"{text} · log scale" if self._is_logarithmic else text

    def ticks(self) -> list[tuple[float, str]]:
        """Return the pixels of a few round values, with their labels."""
        from matplotlib.ticker import MaxNLocator

        if not self._is_logarithmic:
            places = list(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(self._low, self._high))
        elif self._high - self._low < 2.6:
            decades = range(math.floor(self._low), math.ceil(self._high))
            places = [decade + math.log10(factor) for decade in decades for factor in (1, 3)]
        else:
            places = list(MaxNLocator(5, integer=True).tick_values(self._low, min(self._high, 308)))
        inside = [round(float(place), 12) for place in places if self._low <= place <= min(self._high, 308)]
        values = [10**place if self._is_logarithmic else place * self._size for place in inside]
        return [(self(value), _label(value)) for value in values if math.isfinite(value)]

    def _spread(self, value: float) -> float:
        return math.log10(value) if self._is_logarithmic else value / self._size


def draw_levels(canvas: Canvas, scale: Scale) -> float:
    """Draw a vertical axis as labelled lines across the card, and return where they start."""
    ticks = scale.ticks()
    left = LEFT + 16 + max((canvas.width(label, SMALL) for _, label in ticks), default=0)
    for y, label in ticks:
        canvas.line([(left, y), (RIGHT, y)], PANEL)
        canvas.text(left - 16, y, label, SMALL, MUTED, align="right")
    return left


def draw_labels(canvas: Canvas, ticks: Sequence[tuple[float, str]], y: float) -> None:
    """Label a horizontal axis, skipping labels that would touch."""
    free = 0.0
    for x, label in ticks:
        half = canvas.width(label, SMALL) / 2
        if x - half >= free and x + half <= RIGHT + LEFT / 2:
            canvas.text(x, y, label, SMALL, MUTED, align="center")
            free = x + half + 30


def bar_ends(values: Sequence[float], start: float, end: float) -> tuple[float, list[float]]:
    """Return the pixel of zero, and of each value, for bars that start at zero."""
    size = max(map(abs, values), default=0) or 1
    shares = [value / size for value in values]
    low, high = min([0, *shares]), max([0, *shares])
    stretch = (end - start) / (high - low or 1)
    return start - low * stretch, [start + (share - low) * stretch for share in shares]


def _label(value: float) -> str:
    return show(value, digits=8) if not value or 1e-4 <= abs(value) < 1e9 else f"{value:.8g}"

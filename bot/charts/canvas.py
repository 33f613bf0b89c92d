"""A card to draw on, in pixels from its top left corner, and the look that all charts share."""

import io
from bisect import bisect
from collections.abc import Sequence
from typing import Literal

from bot.charts.fonts import drawable, font

# A phone shows the card at about a third of its width, so no text is smaller than SMALL.
WIDTH, MARGIN = 1000, 40
LEFT, RIGHT = MARGIN, WIDTH - MARGIN
SMALL, BODY, TITLE = 24, 29, 38

# The card is opaque, so it reads the same on any theme. The accents are Okabe and Ito's, for colour-blind readers.
PAPER, PANEL, RULE, DIM, MUTED, INK = "#151a24", "#262e3e", "#39435a", "#6c7890", "#a3aec2", "#f3f5f9"
BLUE, ORANGE, GREEN, PINK, YELLOW = "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442"

Align = Literal["left", "center", "right"]
Spot = tuple[float, float]


class Canvas:
    """One picture. Whatever is drawn later lies on top."""

    def __init__(self, height: float) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        self.height = round(height)
        # At 72 dots an inch, a point is a pixel.
        figure = Figure(figsize=(WIDTH / 72, self.height / 72), dpi=72, facecolor=PAPER)
        self._backend = FigureCanvasAgg(figure)
        self._axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(self.height, 0))
        self._axes.set_axis_off()

    def width(self, text: str, size: float = BODY, *, bold: bool = False) -> float:
        """Measure a text."""
        renderer = self._backend.get_renderer()  # type: ignore[no-untyped-call]
        return float(renderer.get_text_width_height_descent(drawable(text), font(size, bold), ismath=False)[0])

    def fit(self, text: str, room: float, size: float = BODY, *, bold: bool = False) -> str:
        """Shorten a text to fit. The cut is in the middle, since similar names tend to differ at their ends."""
        text = drawable(text)
        if self.width(text, size, bold=bold) <= room:
            return text

        def cut(length: int) -> str:
            tail = length // 3
            return f"{text[: length - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"

        fitting = bisect(range(len(text)), room, key=lambda length: self.width(cut(length), size, bold=bold))
        return cut(max(fitting - 1, 0))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = BODY,
        colour: str = INK,
        *,
        bold: bool = False,
        align: Align = "left",
        room: float = RIGHT - LEFT,
    ) -> float:
        """Write one line, centred on `y` and no wider than `room`, and return its width."""
        text = self.fit(text, room, size, bold=bold)
        style = {"fontproperties": font(size, bold), "color": colour, "ha": align, "va": "baseline"}
        self._axes.text(x, y + 0.36 * size, text, style, parse_math=False, usetex=False, zorder=1)
        return self.width(text, size, bold=bold)

    def line(self, spots: Sequence[Spot], colour: str, width: float = 2) -> None:
        """Join spots."""
        self._axes.plot(*zip(*spots, strict=True), color=colour, linewidth=width, solid_capstyle="round", zorder=1)

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        """Fill a rectangle."""
        self._axes.fill([left, right, right, left], [top, top, bottom, bottom], color=colour, linewidth=0, zorder=1)

    def marks(self, spots: Sequence[Spot], shape: str, colour: str, size: float, *, hollow: bool = False) -> None:
        """Put one of matplotlib's markers on each spot."""
        face, edge = ("none", colour) if hollow else (colour, PAPER)
        xs, ys = [x for x, _ in spots], [y for _, y in spots]
        self._axes.plot(xs, ys, ls="", marker=shape, ms=size, mfc=face, mec=edge, mew=3 if hollow else 1.5, zorder=1)

    def heading(self, title: str, *lines: str) -> None:
        """Write the title and the lines under it, within `heading_height`."""
        size = TITLE if self.width(title, TITLE, bold=True) <= RIGHT - LEFT else BODY + 1
        self.text(LEFT, 56, title, size, bold=True)
        for number, line in enumerate(filter(None, lines)):
            self.text(LEFT, 104 + 36 * number, line, SMALL + 2, MUTED)

    def png(self, *, colours: int = 128, zoom: float = 1) -> bytes:
        """Return the picture. Fewer colours and less zoom make a smaller file."""
        from PIL import Image

        self._backend.figure.set_dpi(72 * zoom)
        pixels, size = self._backend.print_to_buffer()  # type: ignore[no-untyped-call]
        picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
        file = io.BytesIO()
        picture.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, "PNG", optimize=True)
        return file.getvalue()


def notice(title: str, *lines: str) -> bytes:
    """Draw a card that says why there is nothing to plot."""
    canvas = Canvas(heading_height(*lines) + 10)
    canvas.heading(title, *lines)
    return canvas.png()


def heading_height(*lines: str) -> int:
    """Return the room that a heading with these lines takes."""
    return 100 + 36 * len(list(filter(None, lines)))

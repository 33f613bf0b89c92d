"""Discord's Markdown, in which users' text stays text: no markup, no mention and no link."""

import re
import unicodedata
from datetime import UTC, datetime

from bot.replies.style import Style

_BREAK = "\u200b"
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[#>-]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_COMES_ALIVE = re.compile(r"@(?=everyone|here|[!&]?\d)|:(?=//)|\.(?=[a-z]+/)", re.IGNORECASE)
_DRESS = re.compile(rf"\\(.)|<t:(\d+):\w>|[*{_BREAK}]|^-# |^```\w*", re.MULTILINE)


class Markdown(Style):
    """The style of every message."""

    def text(self, words: str) -> str:
        """Escape words, and keep any that run right to left from reordering their neighbours."""
        line = _MARKUP.sub(r"\\\g<0>", _COMES_ALIVE.sub(rf"\g<0>{_BREAK}", super().text(words).strip()))
        backwards = not line.isascii() and any(unicodedata.bidirectional(char) in ("R", "AL") for char in line)
        return f"{_ISOLATE}{line}{_END_ISOLATE}" if backwards else line

    def strong(self, words: str) -> str:
        """Set words in bold."""
        return f"**{self.text(words)}**"

    def name(self, words: str) -> str:
        """Set a name in italics."""
        return f"*{self.text(words)}*"

    def time(self, moment: datetime) -> str:
        """Show a time in each reader's own zone."""
        return f"<t:{int(moment.timestamp())}:f>"

    def since(self, moment: datetime) -> str:
        """Show how long ago a time was."""
        return f"<t:{int(moment.timestamp())}:R>"


MARKDOWN = Markdown()


def small(markdown: str) -> str:
    """Set a line in small print."""
    return f"-# {markdown}"


def code_block(text: str, language: str = "") -> str:
    """Set off text that can't end its own block."""
    lines = (Style().text(line) for line in text.splitlines())
    return "\n".join([f"```{language}", *(re.sub("`(?=`)", f"`{_BREAK}", line) for line in lines), "```"])


def undressed(markdown: str) -> str:
    """Return the plain text of what this module has dressed."""

    def plain(match: re.Match[str]) -> str:
        return Style().time(datetime.fromtimestamp(int(match[2]), UTC)) if match[2] else match[1] or ""

    return _DRESS.sub(plain, markdown)


def length(text: str) -> int:
    """Count characters in the stricter of the ways that Discord does: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, most: int) -> str:
    """Cut a text to a `length`, and show that it was cut."""
    if length(text) <= most:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (most - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"

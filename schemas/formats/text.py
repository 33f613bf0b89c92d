"""Bytes to text, without what a terminal, a chat or a web page adds to it."""

import codecs
import re

from schemas.event import Limits
from schemas.formats.limits import check

LEGACY_ENCODINGS = {"cp1252": "Windows-1252", "cp1251": "Windows-1251", "gb18030": "GB 18030", "cp932": "Shift JIS"}
# With further code pages to choose from, the detector reads a short table with a µ in it as Korean or Urdu.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *LEGACY_ENCODINGS)
_TERMINAL_BYTES = bytes.maketrans(b"\a\b\x1a\x1b\x1e", b"     ")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|\(B)")
_FENCE = re.compile(r"```(?:(?<![^\n]```)`*+(?:[\w+-]{1,12}+(?= ?$)|jsonl?(?= ?[\[{]))?|$)", re.MULTILINE)
_CI_STAMP = re.compile(r"^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ", re.MULTILINE)  # starts each line of a GitHub Actions log
# PowerShell's `>` reads a tool's UTF-8 in the console's code page before it saves it.
_GARBLED = {
    sign.encode().decode(page): sign for sign in (" ± ", "µs") for page in ("cp437", "cp850", "cp866", "cp1252", "gbk")
}
_INVISIBLE = "\0\x1a\ufeff\u200b\u200e\u200f\u2060"
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ．]")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if _FULL_WIDTH.match(chr(code))}


def decode(data: bytes) -> tuple[str, str]:
    """Return a file's text and the name of its encoding. A binary file has neither."""
    import chardet

    sample = data.translate(_TERMINAL_BYTES)  # colour codes would pass for binary data
    name = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)["encoding"]
    return (data.decode(name, errors="replace"), codecs.lookup(name).name) if name else ("", "")


def as_displayed(text: str, limits: Limits) -> str:
    """Give a text plain line ends, spaces and digits, and drop colour codes and code fences. No line moves."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check(text.count("\n") + text.count("\x1b") + text.count("```"), limits.cells, "lines")
    for character in _INVISIBLE:
        text = text.replace(character, "")
    if _CI_STAMP.match(text):
        text = _CI_STAMP.sub("", text)
    if not text.isascii():
        for garbled, sign in _GARBLED.items():
            text = text.replace(garbled, sign)
        text = text.replace("\u00a0", " ")
        text = text.translate(_NARROW) if _FULL_WIDTH.search(text) else text
    return _FENCE.sub("", _TERMINAL_CODE.sub("", text))

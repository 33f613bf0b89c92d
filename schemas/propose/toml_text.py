"""Writes TOML in which a file's values stay text, whatever they hold."""

import json
import re
import textwrap

_WIDTH = 116


def comment(text: str) -> str:
    """Return comment lines, without the control characters that would end or break one."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return "\n".join(f"# {line}" for line in textwrap.wrap(printable, _WIDTH, break_on_hyphens=False))


def setting(key: str, value: object) -> str:
    """Return `key = value`, with a long array on several lines."""
    line = f"{key} = {_literal(value)}"
    if len(line) <= _WIDTH or not isinstance(value, list):
        return line
    return "\n".join([f"{key} = [", *(f"  {_literal(item)}," for item in value), "]"])


def _literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_literal(item)}' for key, item in value.items())} }}"
    # JSON's escapes are TOML's, which also wants DEL escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key)

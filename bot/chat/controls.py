"""Buttons and menus. Each one's id names its action and holds all that it needs, so it works after a restart."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import discord

from bot.chat.markdown import clipped
from bot.replies.style import Style

Control = discord.ui.Button[Any] | discord.ui.Select[Any]

MOST_OPTIONS = 25
LONGEST_LABEL = 100


def address(action: str, *arguments: object) -> str:
    """Make a control's id. Its arguments hold no colon and no space."""
    return ":".join(map(str, [action, *arguments]))


def addressed(custom_id: str) -> tuple[str, list[str]]:
    """Return an id's action and arguments. What follows a space is a mark for finding the message again."""
    action, *arguments = custom_id.partition(" ")[0].split(":")
    return action, arguments


def label(words: str) -> str:
    """Make words fit to be an option of a menu or of autocomplete, where there is no Markdown."""
    return clipped(Style().text(words).strip(), LONGEST_LABEL) or "(blank)"


def button(
    words: str, custom_id: str, style: discord.ButtonStyle = discord.ButtonStyle.secondary, *, disabled: bool = False
) -> Control:
    """Make a button."""
    return discord.ui.Button(label=words, custom_id=custom_id, style=style, disabled=disabled)


def menu(prompt: str, custom_id: str, options: Iterable[tuple[object, str]]) -> Control:
    """Make a menu of the first values, each with its words. The chosen value is the action's last argument."""
    shown = [
        discord.SelectOption(label=label(words), value=str(value)) for value, words in islice(options, MOST_OPTIONS)
    ]
    return discord.ui.Select(custom_id=custom_id, placeholder=label(prompt), options=shown)

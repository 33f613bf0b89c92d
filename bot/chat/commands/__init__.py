"""Every command, and what every button, menu and form does."""

from functools import partial
from typing import Any

from discord import app_commands

from bot.chat.commands import boards, organize, personal, progress, ranks, running, submitting, teaming
from bot.chat.commands.organize import event, queue
from bot.chat.visit import Action

COMMANDS: list[app_commands.Command[Any, ..., Any] | app_commands.ContextMenu | app_commands.Group] = [
    submitting.submit,
    submitting.check,
    submitting.submit_message,
    ranks.rank,
    boards.boards,
    progress.history,
    progress.compare,
    running.start,
    running.listing,
    teaming.team,
    personal.withdraw,
    personal.notify,
    personal.token,
    organize.group(),
]

# Messages keep these names in their controls' ids, so a name is never changed or reused.
ACTIONS: dict[str, Action] = {
    "paste": submitting.pasted,
    "answer": submitting.answered,
    "standings": ranks.opened,
    "rank": ranks.moved,
    "rules": boards.opened,
    "board": boards.chosen,
    "join": teaming.joined,
    "run": running.shown,
    "cancel": running.cancelled,
    "status": event.status_shown,
    "apply": event.applied,
    "inspect": queue.inspected,
    "code": queue.code_fetched,
    "approve": partial(queue.decided, approved=True),
    "reject": partial(queue.decided, approved=False),
}

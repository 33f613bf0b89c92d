"""`python -m tests.standins.discord.launcher URL ARGUMENTS...` is `podium ARGUMENTS...` with Discord at URL."""

import os
import subprocess
import sys
from pathlib import Path

import discord
import yarl

from tests.standins.discord.world import TOKEN


def redirect(url):
    """Point discord.py at a stand-in, before any client starts."""
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url).with_scheme("ws").with_path("/")


def launch(standin, *arguments, env=None, **popen):
    """Start the command line as a real process, with the stand-in's token."""
    command = [sys.executable, "-m", "tests.standins.discord.launcher", standin.url, *map(str, arguments)]
    environment = os.environ | {"DISCORD_TOKEN": TOKEN} | (env or {})
    return subprocess.Popen(command, cwd=Path(__file__).parents[3], env=environment, **popen)


if __name__ == "__main__":
    from bot.cli.main import main

    redirect(sys.argv[1])
    main(sys.argv[2:], prog_name="podium")

"""`python -m bot.cli` is `podium`."""

from bot.cli.main import main

main(prog_name="podium")

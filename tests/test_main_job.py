import signal

from datasets import load_dataset

from tests.playing import GREEN, RED, rules
from tests.standins.discord.launcher import launch
from tests.standins.discord.server import DiscordStandIn
from tests.standins.discord.world import ANNOUNCE, DISCORD_TABLE, File
from tests.standins.waiting import until

REPO = "example/results"


async def test_a_file_goes_from_discord_through_serve_to_a_tag_that_loads(hub, tmp_path):
    board = 'cohort = ["cpu"]\ncase = ["threads"]'
    (tmp_path / "event.toml").write_text(rules(board, more=f'[dataset]\nrepo = "{REPO}"\nevery = 0\n{DISCORD_TABLE}'))
    log = tmp_path / "log"

    def load(config, tag):
        return load_dataset(REPO, config, revision=tag, split="train", cache_dir=tmp_path / "cache").to_list()

    with DiscordStandIn() as discord, log.open("w") as stream:
        serve = launch(discord, "serve", "--event", tmp_path, "--port", 0, env={"HF_TOKEN": hub.token}, stderr=stream)
        try:
            await until(lambda: discord.ready or serve.poll() is not None, 60)
            assert serve.poll() is None, log.read_text()
            await discord.command(RED, "submit", file=File(b"cpu;threads;ms\ni9;1;37,8\ni9;2;40,1\n", "red.csv"))
            await until(lambda: "v1" in hub.tags(REPO), 60)
            call = await discord.command(GREEN, "submit", file=b'{"cpu": "i9", "threads": 1, "ms": "0.0337 s"}')
            await until(lambda: "v2" in hub.tags(REPO), 60)
            await until(lambda: any("🥇 **33.7 ms** *green*" in each.text for each in discord.public(ANNOUNCE)))
            serve.send_signal(signal.SIGTERM)
            await until(lambda: serve.poll() is not None, 60)
        finally:
            serve.kill()
            serve.wait()

    assert call.text.startswith("**main on i9: in at 1st** of 2\n33.7 ms. Ahead of *red*.")
    assert [(row["rank"], row["team"], row["score"]) for row in load("leaderboard", "v1")] == [(1, "red", 37.8)]
    assert [(row["rank"], row["team"]) for row in load("leaderboard", "v2")] == [(1, "green"), (2, "red")]
    assert [row["score"] for row in load("main", "v2")] == [37.8, 40.1, 33.7]
    said = log.read_text()
    assert serve.returncode == 0, said
    assert "oauth2/authorize" in said
    assert not any(word in said for word in ("Traceback", "WARNING", "ERROR", discord.token, hub.token)), said

"""Keeps every client on loopback. The Hub's clients read these variables once, so they are set before any import."""

import os
import socket
import tempfile

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


HUB_PORT = free_port()
HUB_HOME = tempfile.TemporaryDirectory(prefix="podium-hub-home-")

for name in ("DISCORD_TOKEN", "HF_TOKEN", "GITHUB_TOKEN", "PODIUM_DATABASE_URL", "HF_HUB_OFFLINE"):
    os.environ.pop(name, None)
os.environ.pop("HF_HUB_DISABLE_XET", None)  # Podium must choose its upload path by itself
os.environ.update(
    HF_ENDPOINT=f"http://127.0.0.1:{HUB_PORT}",
    HF_HOME=HUB_HOME.name,
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_HUB_DISABLE_TELEMETRY="1",
    GITHUB_API_URL=f"http://127.0.0.1:{HUB_PORT}/no-github",
)


@pytest.fixture
def hub():
    import datasets

    from tests.standins.hub import HubStandIn

    datasets.config.USE_PARQUET_EXPORT = False  # or a load of `main` asks another host
    with HubStandIn(HUB_PORT) as standin:
        yield standin

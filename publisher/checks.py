"""Would the Hub's viewer show this folder? Publishing and `podium doctor` ask in the same way."""

import tempfile
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from publisher import layout
from publisher.configs import Config, read_configs
from publisher.footers import footer_problems
from publisher.readme import Readme, read_card
from publisher.viewer import Viewer
from schemas.problems import Problem, RefusedError


class Examination(NamedTuple):
    """The configs that a card declares, each with its own problems, and all problems together."""

    configs: list[Config]
    problems: list[Problem]


def examine(folder: Path, viewer: Viewer, trusted: Container[str] = ()) -> Examination:
    """Check the card, the footers and the viewer's limits, then make the viewer's own calls.

    Files in `trusted` were loaded for an earlier version: their footers are compared, but they aren't loaded again.
    """
    files = layout.files_in(folder)
    try:
        card = Readme.parse(read_card((folder / layout.CARD).read_bytes()) if layout.CARD in files else "")
    except RefusedError as error:
        return Examination([], error.problems)
    configs = read_configs(card.metadata, files)
    for config in configs:
        config.problems += footer_problems(folder, config, info_of(card.metadata, config.name), trusted)
    problems = [problem for config in configs for problem in config.problems]
    # The viewer's own errors would only repeat these causes in harder words.
    return Examination(configs, problems or _load(folder, viewer, files, configs, trusted))


def info_of(metadata: Mapping[str, Any], config: str) -> dict[str, Any] | None:
    """Return what a card's `dataset_info` says about a config."""
    declared = metadata.get("dataset_info")
    entries = [entry for entry in (declared if isinstance(declared, list) else [declared]) if isinstance(entry, dict)]
    return next((entry for entry in entries if entry.get("config_name", "default") == config), None)


def _load(
    folder: Path, viewer: Viewer, files: Sequence[str], configs: Sequence[Config], trusted: Container[str]
) -> list[Problem]:
    """Load a copy that leaves out the trusted files, but for the one that each config needs in order to exist."""
    needed = {file for file in files if file not in trusted}
    unchanged = [config for config in configs if config.files and needed.isdisjoint(config.files)]
    needed.update(config.files[0] for config in unchanged)
    with tempfile.TemporaryDirectory(prefix="podium-check-") as scratch:
        for file in needed:
            layout.share((folder / file).resolve(), Path(scratch, "dataset", file))
        failures = viewer.load(Path(scratch, "dataset"), skip=[config.name for config in unchanged])
    for config in configs:
        config.problems += [problem for name, problem in failures if name in (None, config.name)]
    return [problem for _, problem in failures]

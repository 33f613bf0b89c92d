"""Alerts, and what noise lets a ranking claim. Pure: no store and no I/O. See docs/alerts.md."""

from bot.contest.alerts.closeness import Noise, Pool, within_noise
from bot.contest.alerts.copies import COPIED, fingerprints
from bot.contest.alerts.reviewing import Review, Track, review
from bot.contest.alerts.wording import brief

__all__ = ["COPIED", "Noise", "Pool", "Review", "Track", "brief", "fingerprints", "review", "within_noise"]

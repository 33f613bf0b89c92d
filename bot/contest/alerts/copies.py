"""Fingerprints of measurements, by which a copy of another team's file shows."""

from hashlib import blake2b
from zlib import crc32

from schemas.verdict import Entry

COPIED = 3
"""Sharing this many fingerprints with one entry of another team is no chance."""

_MOST = 32
_LEAST_DIGITS = 5


def fingerprints(entry: Entry) -> list[int]:
    """Hash up to 32 of an entry's distinctive measurements, each with its case."""
    # Cases are taken in the order of their hashes, so that a shuffled or shortened copy picks the same ones.
    measurements = sorted(entry.measurements, key=lambda measurement: crc32(measurement.key.encode()))
    hashes: dict[float, int] = {}
    for measurement in measurements[: 4 * _MOST]:
        value = measurement.value
        if value is not None and value not in hashes and _is_distinctive(value):
            digest = blake2b(f"{measurement.key}={value:.12g}".encode(), digest_size=8).digest()
            hashes[value] = int.from_bytes(digest, signed=True) >> 1
            if len(hashes) == _MOST:
                break
    return list(hashes.values())


def _is_distinctive(value: float) -> bool:
    """Tell whether two honest runs would hardly both give this value."""
    digits = len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
    return digits >= _LEAST_DIGITS and value % 1 != 0

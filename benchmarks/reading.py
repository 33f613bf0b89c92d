"""Times reading and judging against the standard library, and shows that both grow linearly.

Run `python benchmarks/reading.py`. The files are made up: 20 fields, of which 6 are text.
"""

import csv
import io
import json
import random
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from schemas.board import Board
from schemas.event import Limits
from schemas.judging import judge
from schemas.reading import read

SIZES = (1_000, 10_000, 100_000)
LIMITS = Limits(file_mb=50)  # JSON Lines repeats every name, so the largest file is past the default size
BOARD = Board(
    metric="latency", better="lower", unit="ms", cohort=["gpu"], variant=["model"], case=["batch"], gates=["acc > 0.5"]
)


def make_rows(count: int) -> list[dict[str, Any]]:
    """Make up the rows of a sweep."""
    dice = random.Random(1)
    return [
        {
            "model": f"model-{dice.randrange(20)}",
            "gpu": dice.choice(["H100", "A100", "T4"]),
            "dtype": dice.choice(["fp16", "int8"]),
            "backend": dice.choice(["onnx", "torch"]),
            "status": "ok",
            "commit": f"{dice.getrandbits(40):010x}",
            "batch": 2 ** dice.randrange(6),
            "latency": round(dice.uniform(1, 500), 3),
            "acc": round(dice.uniform(0.45, 1), 4) if index % 50 == 0 else 0.9,
            "warm": dice.random() < 0.5,
            **{f"n{field}": dice.randrange(10_000) for field in range(4)},
            **{f"x{field}": round(dice.uniform(0, 1000), 2) for field in range(6)},
        }
        for index in range(count)
    ]


def as_jsonl(rows: list[dict[str, Any]]) -> bytes:
    """Write rows as JSON Lines."""
    return "\n".join(map(json.dumps, rows)).encode()


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """Write rows as CSV."""
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue().encode()


def with_json_loads(data: bytes) -> object:
    """Make the rows of JSON Lines in the plainest way."""
    return [json.loads(line) for line in data.decode().splitlines()]


def with_dict_reader(data: bytes) -> object:
    """Make the rows of CSV in the plainest way."""
    return list(csv.DictReader(io.StringIO(data.decode())))


def read_and_judge(data: bytes) -> object:
    """Do all that a submission needs before it is stored."""
    return judge(read(data, limits=LIMITS), BOARD)


def seconds(work: Callable[[], object]) -> float:
    """Return the least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(work: Callable[[], object]) -> float:
    """Return the most memory that Python held during one run."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    """Print a Markdown table."""
    print("| format | rows | file MB | baseline s | read s | read and judge s | × baseline | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, write, baseline in [("JSON Lines", as_jsonl, with_json_loads), ("CSV", as_csv, with_dict_reader)]:
        for size in SIZES:
            data = write(make_rows(size))
            base = seconds(partial(baseline, data))
            reading = seconds(partial(read, data, limits=LIMITS))
            whole = seconds(partial(read_and_judge, data))
            peak = peak_megabytes(partial(read_and_judge, data))
            figures = (
                f"{len(data) / 1e6:.1f} | {base:.3f} | {reading:.3f} | {whole:.3f} | {whole / base:.1f} | {peak:.0f}"
            )
            print(f"| {name} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

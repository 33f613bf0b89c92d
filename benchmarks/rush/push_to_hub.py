"""The baseline for publishing: `python -m benchmarks.rush.push_to_hub ROWS` prints the seconds that it took."""

import random
import sys
import time

import datasets

from benchmarks.rush.events import ROWS_EACH, TEAMS, made_up_rows

datasets.config.USE_PARQUET_EXPORT = False
datasets.disable_progress_bars()
datasets.logging.set_verbosity_error()
dice = random.Random(0)
runs = range(int(sys.argv[1]) // ROWS_EACH)
rows = [row for number in runs for row in made_up_rows(dice, ROWS_EACH, 100 + number % TEAMS / 10)]
started = time.perf_counter()
datasets.Dataset.from_list(rows).push_to_hub("example/baseline")
print(time.perf_counter() - started)

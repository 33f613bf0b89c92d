"""The readers of benchmark tools' own output, one file for each tool."""

from schemas.formats.source import Format
from schemas.formats.tools import (
    aiperf,
    bencher,
    cargo_bench,
    github_action,
    go_bench,
    google_benchmark,
    hyperfine,
    llama_bench,
    lm_eval,
    mlperf,
    pytest_benchmark,
    vllm,
)

TOOLS: tuple[Format, ...] = (
    *llama_bench.FORMATS,
    *vllm.FORMATS,
    *aiperf.FORMATS,
    *lm_eval.FORMATS,
    *mlperf.FORMATS,
    *pytest_benchmark.FORMATS,
    *google_benchmark.FORMATS,
    *hyperfine.FORMATS,
    *go_bench.FORMATS,
    *cargo_bench.FORMATS,
    # These have no mark of their own, only a shape.
    *github_action.FORMATS,
    *bencher.FORMATS,
)

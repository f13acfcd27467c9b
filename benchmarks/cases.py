"""`decide` on one test set against `scipy.stats.bootstrap`, on seeded simulated latencies.

The criteria are the mean and the 95th percentile. mceval's time is the whole of `decide`, from the
DataFrame on. The peer gives only the percentile intervals, vectorized and in batches. On 100,000
cases it is slow, so it is timed on 2 candidates at 1,000 draws. Its work is the same for each
candidate and draw, so that time is scaled linearly to 20 candidates, and to mceval's draws.

The command is timed with its start-up, at its default of 100,000 draws. Its peer is a fresh Python
that reads the same file and bootstraps every candidate at SciPy's default of 9,999.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import mceval
from benchmarks.harness import peak_megabytes, report, seconds

CANDIDATES, CASES = 20, 100_000
PEER_CANDIDATES, PEER_DRAWS, BATCH = 2, 1_000, 10
CRITERIA = [
    mceval.Criterion("usual", "min", column="latency"),
    mceval.Criterion("slow", "min", column="latency", statistic="p95", limit=3),
]
CRITERIA_FILE = """
[criteria]
usual = {goal = "min", column = "latency"}
slow = {goal = "min", column = "latency", statistic = "p95", limit = 3}
"""
PEER_SCRIPT = """
import sys, numpy as np, pandas as pd, scipy.stats
def both(x, axis): return np.array([x.mean(axis), np.quantile(x, 0.95, axis)])
for _, own in pd.read_csv(sys.argv[1]).groupby("candidate")["latency"]:
    print(scipy.stats.bootstrap([own], both, method="percentile", batch=500).confidence_interval)
"""


def simulated(candidates: int = CANDIDATES, cases: int = CASES) -> pd.DataFrame:
    """Log-normal latencies. A hard case is slow for every candidate."""
    rng = np.random.default_rng(0)
    logs = rng.normal(0, 0.5, cases) + rng.normal(0, 0.4, (candidates, cases))
    logs += rng.normal(0, 0.05, (candidates, 1))
    names = [f"model {c:02}" for c in range(candidates)]
    keys = pd.MultiIndex.from_product([names, range(cases)], names=["candidate", "case"])
    return pd.DataFrame({"latency": np.exp(logs).ravel()}, keys).reset_index()


def ours(table: pd.DataFrame, draws: int = 100_000) -> pd.DataFrame:
    decision = mceval.decide(table, CRITERIA, draws=draws)
    decision.to_dict()
    return decision.intervals()


def bootstrapped(values: np.ndarray) -> np.ndarray:
    """Statistics × (low, high)."""

    def both(x: np.ndarray, axis: int) -> np.ndarray:
        return np.array([x.mean(axis), np.quantile(x, 0.95, axis)])

    found = stats.bootstrap(
        [values], both, n_resamples=PEER_DRAWS, batch=BATCH, method="percentile", rng=0
    )
    return np.transpose(found.confidence_interval)


def large() -> None:
    table, theirs = simulated(), []
    some = table["latency"].to_numpy().reshape(CANDIDATES, CASES)[:PEER_CANDIDATES]
    timed = seconds(lambda: theirs.extend(map(bootstrapped, some)), repeat=1)
    for draws in (10_000, 100_000):
        own = seconds(lambda draws=draws: ours(table, draws))
        peer = timed * CANDIDATES / PEER_CANDIDATES * draws / PEER_DRAWS
        what = f"decide, 20 × 100,000 cases, {draws:,} draws, speed-up"
        report(what, peer / own, at_least=30, detail=f"{own:.1f} s against {peer:.0f} s, scaled")
    # At 1,000 draws, chance alone moves an end of the peer's interval by 2% of its width.
    expected = np.concatenate(theirs)
    found = ours(table)[["low", "high"]].to_numpy()[: len(expected)]
    gap = np.abs(found - expected) / np.diff(expected)
    report("decide, largest gap between ends, in widths", gap.max(), "", at_most=0.1)
    memory = peak_megabytes("from benchmarks.cases import *; ours(simulated())")
    report("decide, memory for 20 × 100,000 cases", memory, " MB", at_most=1000)


def command() -> None:
    def timed(*words: object) -> float:
        return seconds(lambda: subprocess.run(words, check=True, capture_output=True))

    with tempfile.TemporaryDirectory() as folder:
        results, criteria = Path(folder, "results.csv"), Path(folder, "criteria.toml")
        simulated(25, 500).round(3).to_csv(results, index=False)
        criteria.write_text(CRITERIA_FILE)
        own = timed(
            Path(sys.executable).with_name("mceval"), "decide", results, "--criteria", criteria
        )
        peer = timed(sys.executable, "-c", PEER_SCRIPT, results)
    report("mceval decide, 25 × 500 cases", own, " s", at_most=3)
    detail = f"{own:.2f} s against {peer:.2f} s"
    report("mceval decide, time over a SciPy script", own / peer, at_most=0.4, detail=detail)


def main() -> None:
    large()
    command()


if __name__ == "__main__":
    main()

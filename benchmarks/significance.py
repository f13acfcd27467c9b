"""`compare` against baycomp and scikit-posthocs, on 15 candidates × 100 data sets.

The accuracies are simulated and rounded to three decimals, so that ties make the exact tests do
their full work. mceval's times are for the whole `compare` call, from the table to intervals and
notes; the verdict is worded when it is first asked for.

baycomp takes the same time for every pair, so it is timed on 5 of the 105 and scaled up;
both sides take 50,000 draws. scikit-posthocs runs `posthoc_wilcoxon` with Holm's correction.
"""

from time import process_time
from timeit import timeit

import baycomp
import numpy as np
import pandas as pd
import scikit_posthocs

from benchmarks.harness import peak_megabytes, report, seconds
from mceval import read_results
from mceval.significance import compare

ROPE = 0.01
TIMED_PAIRS = 5


def results(k: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same accuracies of k candidates, wide and long."""
    rng = np.random.default_rng(0)
    values = rng.uniform(0.6, 0.85, (100, 1)) + rng.normal(np.linspace(0, 0.03, k), 0.02, (100, k))
    wide = pd.DataFrame(values.round(3)).rename(columns="c{}".format, index="d{}".format)
    long = wide.rename_axis(index="dataset", columns="candidate").stack()
    return wide, long.reset_index(name="accuracy")


def main() -> None:
    wide, table = results(15)
    read = read_results(table)
    works = [
        lambda: compare(table),
        lambda: compare(read),
        lambda: scikit_posthocs.posthoc_wilcoxon(table, "accuracy", "candidate", p_adjust="holm"),
    ]
    # In turns and by CPU time, so that other work on the machine falls on both sides alike.
    times = [[timeit(work, timer=process_time, number=1) for work in works] for _ in range(15)]
    ours, once_read, peer = np.min(times, axis=0)
    detail = f"{ours * 1e3:.0f} ms ({once_read * 1e3:.0f} once read) against {peer * 1e3:.0f} ms"
    report("default analysis against scikit-posthocs", peer / ours, at_least=4, detail=detail)

    found = compare(table, rope=ROPE).pairs.iloc[:TIMED_PAIRS]
    theirs = []

    def peer_pairs() -> None:
        for a, b in found.index:
            x, y = wide[a].to_numpy(), wide[b].to_numpy()
            theirs.append(baycomp.SignedRankTest.probs(x, y, ROPE, random_state=0))

    ours = seconds(lambda: compare(table, rope=ROPE))
    peer = seconds(peer_pairs, repeat=1) * 105 / TIMED_PAIRS
    # baycomp lets float noise decide the averages that fall exactly on the rope.
    assert np.allclose(found[["p_a_better", "p_equivalent", "p_b_better"]], theirs, atol=0.05)
    detail = f"{ours:.2f} s against {peer:.0f} s"
    report(
        "105 Bayesian signed-rank pairs against baycomp", peer / ours, at_least=30, detail=detail
    )

    _, large = results(200)
    report("200 candidates × 100 data sets", seconds(lambda: compare(large), 1), " s", at_most=15)
    code = "from benchmarks.significance import *; compare(results(200)[1])"
    report("its peak memory", peak_megabytes(code), " MB", at_most=1000)


if __name__ == "__main__":
    main()

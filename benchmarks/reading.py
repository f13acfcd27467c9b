"""Reading a clean CSV file of a million rows, against `pandas.read_csv`.

The file has 10 candidates × 100 data sets × 100 runs × 10 folds and four metrics of random numbers
at full precision. Both readers get the same file, warm in the page cache, and take turns. The
median of 15 counts, in the CPU time of all threads and by the clock.
mceval's time includes decoding, finding the header and the keys, and the check for duplicates. The
same file with semicolons and decimal commas goes to both readers too, and only pandas is told so.

Growth is the cost of a row at a million rows over that at 100,000, so 1 is linear; memory is the
peak of a fresh process, less that of one that reads 1,000 rows.

A folder of 800 JSON files, each with one run's four metrics, is timed in the same way, and so
are a million predictions of a regression, by 10 candidates on 100,000 cases.
"""

import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import peak_megabytes, report
from mceval import read_results
from mceval.base.tolerance import Floats

FEW, SMALL, LARGE = 1_000, 100_000, 1_000_000


def write_results(folder: Path, rows: int) -> Path:
    """A file of simulated results."""
    keys = {
        "candidate": [f"model_{i}" for i in range(10)],
        "dataset": [f"data_{i}" for i in range(min(100, rows // 100))],
        "run": range(max(1, rows // 10_000)),
        "fold": range(10),
    }
    table = pd.MultiIndex.from_product(list(keys.values()), names=list(keys)).to_frame(index=False)
    table[["accuracy", "tpr", "fpr", "seconds"]] = np.random.default_rng(0).random((rows, 4))
    path = folder / f"{rows}.csv"
    table.to_csv(path, index=False)
    return path


def write_files(folder: Path, count: int) -> Path:
    """A folder with a small JSON file for each run of 20 candidates."""
    (folder := folder / "runs").mkdir()
    for number, values in enumerate(np.random.default_rng(0).random((count, 4)).tolist()):
        run = dict(zip(["accuracy", "tpr", "fpr", "seconds"], values, strict=True))
        (folder / f"model{number % 20}_seed{number // 20}.json").write_text(json.dumps(run))
    return folder


def write_predictions(folder: Path) -> Path:
    """A row for each candidate and case, with the true value and the predicted one."""
    rng, keys = np.random.default_rng(0), [[f"model_{i}" for i in range(10)], range(SMALL)]
    table = pd.MultiIndex.from_product(keys, names=["model", "id"]).to_frame(index=False)
    table["y_true"] = np.tile(rng.normal(size=SMALL), 10)
    table["y_pred"] = table["y_true"] + rng.normal(size=LARGE)
    table.to_csv(path := folder / "predictions.csv", index=False)
    return path


def timed(work: Callable[[], object]) -> Floats:
    """Its CPU time, and its time by the clock."""
    start = np.array([time.process_time(), time.perf_counter()])
    work()
    return np.array([time.process_time(), time.perf_counter()]) - start


def in_turns(*works: Callable[[], object]) -> Floats:
    """The median of both times, for each."""
    return np.asarray(np.median([[timed(work) for work in works] for _ in range(15)], axis=0))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = {rows: write_results(Path(folder), rows) for rows in (FEW, SMALL, LARGE)}
        commas = Path(folder, "commas.csv")
        commas.write_bytes(paths[LARGE].read_bytes().translate(bytes.maketrans(b",.", b";,")))
        small, large, peer, ours_on_commas, peer_on_commas = in_turns(
            partial(read_results, paths[SMALL]),
            partial(read_results, paths[LARGE]),
            partial(pd.read_csv, paths[LARGE]),
            partial(read_results, commas),
            partial(pd.read_csv, commas, sep=";", decimal=","),
        )
        predictions = write_predictions(Path(folder))
        ours_on_predictions, peer_on_predictions = in_turns(
            partial(read_results, predictions), partial(pd.read_csv, predictions)
        )
        [many] = in_turns(partial(read_results, write_files(Path(folder), 800)))
        peaks = {
            rows: peak_megabytes(f"import mceval; mceval.read_results({str(path)!r})")
            for rows, path in paths.items()
        }
    for position, timer in enumerate(("in CPU time", "by the clock")):
        for what, own, other, target in (
            ("read a million rows, over pandas.read_csv", large, peer, 2),
            ("the same with decimal commas", ours_on_commas, peer_on_commas, 5),
            ("the same with predictions", ours_on_predictions, peer_on_predictions, 5),
        ):
            a, b = own[position], other[position]
            report(f"{what}, {timer}", a / b, at_most=target, detail=f"{a:.2f} s against {b:.2f} s")
    report("read 800 small JSON files, by the clock", many[1], " s", at_most=5)
    ours = {SMALL: small[0], LARGE: large[0]}
    memory = {rows: peaks[rows] - peaks[FEW] for rows in (SMALL, LARGE)}
    for what, cost, unit in (("time", ours, "s"), ("memory", memory, "MB")):
        report(
            f"reading {what} a row, at a million rows over 100,000",
            (cost[LARGE] / LARGE) / (cost[SMALL] / SMALL),
            at_most=1.5,
            detail=f"{cost[LARGE]:.3g} {unit} against {cost[SMALL]:.3g} {unit}",
        )


if __name__ == "__main__":
    main()

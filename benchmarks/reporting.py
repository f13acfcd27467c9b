"""`mceval report` on 25 candidates × 500 simulated cases, with its start-up and default draws.

No other tool writes such a report. The peer is the part of the job that a script would do first: a
fresh Python that reads the same file, and bootstraps every candidate's intervals with SciPy. CPU
time says more than the clock does on a busy machine.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.cases import CRITERIA_FILE, PEER_SCRIPT, simulated
from benchmarks.harness import report, seconds


def timed(*words: object) -> tuple[float, float]:
    """The seconds of a fresh Python, by the clock and of CPU time."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command, before = [sys.executable, *map(str, words)], used()
    clock = seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeat=1)
    return clock, used() - before


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results, criteria = Path(folder, "results.csv"), Path(folder, "criteria.toml")
        simulated(25, 500).round(3).to_csv(results, index=False)
        criteria.write_text(CRITERIA_FILE)
        flags = ["--criteria", criteria, "--out", Path(folder, "report")]
        clock, own = timed("-m", "mceval", "report", results, *flags)
        _, peer = timed("-c", PEER_SCRIPT, results)
    report("mceval report, 25 × 500 cases, by the clock", clock, " s", at_most=20)
    report("mceval report, CPU time", own, " s", at_most=20)
    detail = f"{own:.1f} s against {peer:.1f} s"
    report("mceval report, CPU time over a SciPy script", own / peer, at_most=2, detail=detail)


if __name__ == "__main__":
    main()

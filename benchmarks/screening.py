"""`classify` on one long agreement, against scikit-learn's pipeline on the same terms.

The text is a sample agreement, repeated to the length of the longest licence in LicenseDB. The peer
is a `TfidfVectorizer` of words and pairs with a logistic regression. It gives a score alone, where
`classify` finds and scores every clause. Both have their model loaded, and are timed by
the processor's clock.
"""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.harness import report, seconds
from mceval import screening
from mceval.screening.reading import MAX_CHARACTERS

EULA, PERMISSIVE = sorted(Path("data/screening/samples").glob("*.txt"))
LONGEST = 90_000  # characters


def cpu_seconds(work: Callable[[], object], repeat: int = 3) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat))


def python(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def main() -> None:
    sample = EULA.read_text(encoding="utf-8")
    largest = (sample * (MAX_CHARACTERS // len(sample) + 1))[:MAX_CHARACTERS]
    text, terms = largest[:LONGEST], list(screening.read_model().terms)
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, vocabulary=terms)
    peer = make_pipeline(words, LogisticRegression())
    peer.fit([sample, PERMISSIVE.read_text(encoding="utf-8")], [1, 0])
    own = cpu_seconds(lambda: screening.classify(text=text), repeat=9)
    theirs = cpu_seconds(lambda: peer.predict_proba([text]), repeat=9)
    detail = f"{1000 * own:.0f} ms against {1000 * theirs:.0f} ms"
    report("classify, time over scikit-learn's score", own / theirs, at_most=5, detail=detail)
    own = cpu_seconds(lambda: screening.classify(text=largest))
    report("classify, the largest text that it takes", own, " s", at_most=1)
    own = python("-m", "mceval", "screen", "classify", str(EULA))
    ratio = own / python("-c", "import sklearn.linear_model")
    report("the command, time over importing scikit-learn", ratio, at_most=1, detail=f"{own:.2f} s")


if __name__ == "__main__":
    main()

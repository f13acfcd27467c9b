"""CEFNetClassifier against scikit-learn's MLPClassifier, on generated data.

Both have 16 tanh units and take at most 200 steps of L-BFGS, on one thread. The peer's time
includes its StandardScaler. They optimize different things, so only the times are compared.
Each trains one network: the cross-validation of the limits, which the peer lacks, is off.
"""

import warnings
from functools import partial

from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.harness import report, seconds
from mceval import Criterion
from mceval.classifiers import CEFNetClassifier

CRITERIA = [Criterion("tpr", "max", 2, limit=0.9), Criterion("fpr", "min", 3, limit=0.5)]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    ours = CEFNetClassifier(CRITERIA, check_held_out=False, random_state=0)
    usual = MLPClassifier((16,), activation="tanh", solver="lbfgs", alpha=1, random_state=0)
    peer = make_pipeline(StandardScaler(), usual)
    for n in (500, 20_000):
        X, y = make_classification(n, 30, n_informative=10, flip_y=0.05, random_state=0)
        with threadpool_limits(1):
            own, other = (seconds(partial(model.fit, X, y)) for model in (ours, peer))
        detail = f"{own:.2f} s for {ours.n_iter_} steps; {other:.2f} s for {usual.n_iter_}"
        report(f"network, time to fit {n:,} examples", own / other, at_most=1.5, detail=detail)


if __name__ == "__main__":
    main()

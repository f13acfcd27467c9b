"""The scorers of an experiment, each under the name of its column."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sklearn import metrics

from mceval.base.errors import InputError, choose
from mceval.classifiers.datasets import check_names
from mceval.results.table import KEYS, SIZES

RATES = ("tpr", "fpr")
COUNTS = ("tp", "fp", "tn", "fn")
COSTS = ("fit_time", "predict_time", "model_size")
FAILURE = "failure"

# scikit-learn's scorers of these names take the label 1 as positive, whatever the data.
_ABOUT_A_CLASS = {
    "precision": ("precision_score", "predict"),
    "recall": ("recall_score", "predict"),
    "f1": ("f1_score", "predict"),
    "jaccard": ("jaccard_score", "predict"),
    "average_precision": ("average_precision_score", ("decision_function", "predict_proba")),
    "neg_brier_score": ("brier_score_loss", "predict_proba"),
    "d2_brier_score": ("d2_brier_score", "predict_proba"),
}


@dataclass(frozen=True, eq=False)
class Scorer:
    """A function of (estimator, X, y). `sign` is −1 where scikit-learn's minus is to be undone."""

    score: Any
    sign: int
    is_accuracy: bool

    @property
    def only_predicts(self) -> bool:
        """Whether `make_scorer` made it, so that it asks the model for nothing but predictions."""
        return type(self.score).__module__.startswith("sklearn.metrics")


def name_scorers(scoring: Any) -> dict[str, Any]:
    """Scorers, or scikit-learn's names for them, by column: from any form that `scoring` takes."""
    if isinstance(scoring, str) or callable(scoring):
        scoring = {scoring if isinstance(scoring, str) else "score": scoring}
    if not isinstance(scoring, Mapping):
        if not isinstance(scoring, list | tuple | set) or not all(
            isinstance(name, str) for name in scoring
        ):
            raise InputError('Give scoring as names, or as a dict such as {"auc": "roc_auc"}.')
        scoring = {name: name for name in (sorted if isinstance(scoring, set) else list)(scoring)}
    if scoring:
        check_names(scoring, "scorer")
    return {str(name): _checked(str(name), scorer) for name, scorer in scoring.items()}


def _checked(name: str, scorer: Any) -> Any:
    if name.casefold() in (*KEYS, *SIZES, *RATES, *COSTS, "expected_value", FAILURE):
        raise InputError(
            f"The runner makes the column {name!r} itself. Drop or rename that scorer."
        )
    if isinstance(scorer, str):
        return choose(scorer, metrics.get_scorer_names(), "scorer")
    is_metric = vars(metrics).get(getattr(scorer, "__name__", "")) is scorer
    if is_metric or not callable(scorer):
        raise InputError(
            f"Scorer {name!r} must be a name or a function of (estimator, X, y). "
            "Wrap a metric in sklearn.metrics.make_scorer."
        )
    return scorer


def bind_scorers(named: Mapping[str, Any], pos_label: Any) -> dict[str, Scorer]:
    """The scorers for one data set, about the same positive class as its TPR and FPR."""
    bound = {}
    for name, scorer in named.items():
        if pos_label is not None and isinstance(scorer, str) and scorer in _ABOUT_A_CLASS:
            metric, method = _ABOUT_A_CLASS[scorer]
            scorer = metrics.make_scorer(
                getattr(metrics, metric),
                response_method=method,
                greater_is_better=not scorer.startswith("neg_"),
                pos_label=pos_label,
            )
        is_accuracy = scorer == "accuracy"
        scorer = metrics.get_scorer(scorer)
        # A column called log_loss must hold the loss, or a "min" criterion would pick the worst.
        negated = "greater_is_better=False" in repr(scorer) and not name.lower().startswith("neg_")
        bound[name] = Scorer(scorer, -1 if negated else 1, is_accuracy)
    return bound

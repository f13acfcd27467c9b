"""The metrics of predictions against scikit-learn, and the best threshold against the truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics

import mceval
from mceval import Criterion, InputError
from tests.cases.tables import observed

RNG = np.random.default_rng(0)
TRUTH = (RNG.random(300) < 0.4).astype(int)
SCORES = special.expit(2 * TRUTH - 1 + RNG.normal(size=(2, 300))).round(2)
WIDE = pd.DataFrame({"id": range(300), "y_true": TRUTH, "a": SCORES[0], "b": SCORES[1]})
NEEDS = [Criterion("tpr", "max", range=(0, 1)), Criterion("fpr", "min", weight=0, limit=0.1)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("accuracy", metrics.accuracy_score(TRUTH, SCORES[0] >= 0.3)),
        ("tpr", metrics.recall_score(TRUTH, SCORES[0] >= 0.3)),
        ("fpr", 1 - metrics.recall_score(TRUTH, SCORES[0] >= 0.3, pos_label=0)),
        ("precision", metrics.precision_score(TRUTH, SCORES[0] >= 0.3)),
        ("F1", metrics.f1_score(TRUTH, SCORES[0] >= 0.3)),
        ("auc", metrics.roc_auc_score(TRUTH, SCORES[0])),
        ("log_loss", metrics.log_loss(TRUTH, SCORES[0])),
        ("brier", metrics.brier_score_loss(TRUTH, SCORES[0])),
    ],
)
def test_two_labels(name, expected):
    assert observed(WIDE, name, threshold=0.3)["value"]["a"] == pytest.approx(expected)


def test_three_labels_are_averaged_as_by_scikit_learn():
    rng, labels = np.random.default_rng(1), np.array(["cat", "dog", "fox"])
    truth = rng.integers(3, size=150)
    scores = special.softmax(np.eye(3)[truth] + rng.normal(size=(150, 3)), axis=1)
    table = pd.DataFrame(scores, columns=[f"prob_{label}" for label in labels])
    table = table.assign(model="a", id=range(150), y_true=labels[truth])
    said = scores.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "tpr": metrics.recall_score(truth, said, average="macro"),
        "precision": metrics.precision_score(truth, said, average="macro"),
        "f1": metrics.f1_score(truth, said, average="macro"),
        "auc": metrics.roc_auc_score(truth, scores, multi_class="ovr"),
        "log_loss": metrics.log_loss(truth, scores),
        "brier": metrics.brier_score_loss(truth, scores),
    }
    decision = mceval.decide(table, [Criterion(name, "max") for name in expected], draws=100)
    assert decision.means().loc["a"].to_dict() == pytest.approx(expected)


def test_two_aucs_are_compared_as_by_delong():
    wins = np.sign(SCORES[:, TRUTH == 1, None] - SCORES[:, None, TRUTH == 0]) / 2 + 0.5
    gaps = wins[0] - wins[1]
    error = np.hypot(stats.sem(gaps.mean(axis=0)), stats.sem(gaps.mean(axis=1)))
    pair = mceval.compare(WIDE, "auc").pair("a", "b")
    assert abs(pair["statistic"]) == pytest.approx(abs(gaps.mean()) / error)


def test_the_best_threshold_keeps_its_limit_and_promises_no_more_than_it_gives():
    kept, too_good = [], []
    for seed in range(100):
        rng, truth = np.random.default_rng(seed), np.arange(300) % 2
        table = pd.DataFrame({"id": range(300), "y_true": truth})
        table = table.assign(a=rng.normal(1.5 * truth), b=rng.normal(0 * truth))
        decision = mceval.decide(table, NEEDS, threshold="best", draws=100)
        kept.append(stats.norm.sf(decision.thresholds["a"]) <= 0.1)
        too_good.append(decision.means()["tpr"]["a"] - stats.norm.sf(decision.thresholds["a"], 1.5))
    assert np.mean(kept) >= 0.8
    assert np.mean(too_good) < 0.015


def test_a_threshold_is_not_judged_on_the_cases_that_chose_it():
    rng = np.random.default_rng(3)
    noise = pd.DataFrame(rng.random((60, 40))).add_prefix("m")
    noise = noise.assign(id=range(60), y_true=np.arange(60) % 2)
    accuracy = Criterion("accuracy", "max", range=(0, 1))
    found = mceval.decide(noise, accuracy, threshold="best", draws=1000).to_frame().mean()
    assert found["expected_cef"] < 0.53 < 0.56 < found["cef"]  # the truth is 0.5


def test_the_verdict_and_the_json_name_the_threshold():
    decision = mceval.decide(WIDE, NEEDS, threshold="best", draws=1_000)
    cut = decision.thresholds[decision.pick[0]]
    assert f"at the threshold {cut}" in decision.verdict
    assert {c["candidate"]: c["threshold"] for c in decision.to_dict()["candidates"]} == (
        decision.thresholds
    )


def test_no_flip_is_promised_that_would_move_the_thresholds():
    assert mceval.decide(WIDE, NEEDS, threshold=0.7, draws=1_000).limit_flips
    assert not mceval.decide(WIDE, NEEDS, threshold="best", draws=1_000).limit_flips


def test_scores_that_are_no_probabilities_need_a_threshold():
    margins = WIDE.assign(a=WIDE["a"] * 4 - 2, b=WIDE["b"] * 4 - 2)
    with pytest.raises(InputError, match="from where a case counts as positive"):
        observed(margins, "tpr")
    with pytest.raises(InputError, match="needs probabilities"):
        observed(margins, "brier")


def test_two_words_need_a_positive_one():
    words = np.array(["ham", "spam"])
    table = pd.DataFrame({"id": range(300), "y_true": words[TRUTH], "a": words[1 - TRUTH]})
    with pytest.raises(InputError, match="which label is positive"):
        observed(table.assign(b=words[TRUTH]), "tpr")

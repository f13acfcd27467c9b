"""The model's file, and the shipped model."""

import json
import pickle
from dataclasses import replace

import pandas as pd
import pytest
from scipy.special import expit

import mceval
from mceval import InputError, screening
from mceval.screening.choice import PAPER

FILE = {
    "format": "mceval-screening-model",
    "version": 2,
    "positive": "bad",
    "negative": "good",
    "about": "A toy.",
    "learner": "none",
    "threshold": 0.5,
    "intercept": -1,
    "fewest_words": 2,
    "least_familiar": 0.5,
    "least_length": 4,
    "terms": {"track": [3, 5], "we track": [4, -2.5], "track you": [0, 0]},
}


def test_a_file_means_what_the_manual_says(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(FILE), encoding="utf-16")
    text = "We track you. Track you."
    [found] = screening.classify(text=text, model=tmp_path / "model.json").documents
    # In the first clause the values 3 and 4 have length 5, so its weight is 3/5 × 5 − 4/5 × 2.5.
    # The second has only the value 3, which is divided by the least length, 4.
    assert [clause.weight for clause in found.clauses] == pytest.approx([3 / 4 * 5, 1])
    assert found.score == pytest.approx(expit(-1 + 3 / 4 * 5))


def test_a_model_of_version_1_gives_the_answers_that_it_gave(root, tmp_path):
    """Version 0.2.0 wrote both files: never write them again."""
    path = root / "tests/released/screening-model.json"
    model, stored = screening.read_model(path), json.loads(path.read_text())
    for then in json.loads(path.with_name("screening-answers.json").read_text()):
        found = screening.classify(text=then["text"], model=model, top=None)
        [now] = found.documents
        assert (now.label, now.familiar) == (then["label"], then["familiar"])
        assert now.score == pytest.approx(then["score"])
        assert {c.text: c.weight for c in now.clauses} == pytest.approx(then["weights"])
        assert all("Train it again" in page for page in (found.to_html(), found._repr_html_()))
    model.save(tmp_path / "again.json")
    assert stored.items() <= json.loads((tmp_path / "again.json").read_text()).items()


def test_a_saved_model_is_read_back_the_same(training, tmp_path):
    training.model.save(tmp_path / "model.json")
    assert screening.read_model(tmp_path / "model.json") == training.model


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (json.dumps(FILE).encode()[:-20], "cut short"),
        (b"[" * 100_000, "not valid JSON"),
        (pickle.dumps(FILE), "not valid JSON"),
        (b"[1]", "not a model"),
        ({"format": "other"}, "not a model"),
        ({"version": 3}, "version 3"),
        ({"least_length": None}, "least_length"),
        ({"version": "1"}, "version '1'"),
        ({"intercept": float("nan")}, "intercept"),
        ({"intercept": 10**400}, "intercept"),
        ({"threshold": "0.5"}, "threshold"),
        ({"threshold": 2}, "threshold"),
        ({"negative": "bad"}, "labels must differ"),
        ({"about": None}, "about"),
        ({"positive": "\ud800"}, "positive"),
        ({"terms": {}}, "terms"),
        ({"terms": {"track": [1, float("inf")]}}, "track"),
        ({"terms": {"track": [-1, 1]}}, "track"),
        ({"terms": {"track": 1}}, "track"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_model_is_refused(tmp_path, content, cause):
    content = json.dumps(FILE | content).encode() if isinstance(content, dict) else content
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=f"model.json: .*{cause}"):
        screening.read_model(tmp_path / "model.json")


def test_the_default_criteria_are_the_papers(table3):
    assert tuple(replace(c, label=None) for c in mceval.read_criteria(table3)) == PAPER


def test_one_call_repeats_the_choice_of_the_shipped_model(root):
    folder, model = root / "data/screening", screening.read_model()
    decision = mceval.decide(folder / "learners.csv", folder / "criteria.toml", threshold="best")
    assert decision.pick == (model.learner,)
    open_ones = pd.read_csv(folder / "learners.csv").query("y_true == 0")[model.learner]
    assert (open_ones >= model.threshold).mean() == pytest.approx(0.08, abs=0.002)

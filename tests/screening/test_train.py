"""Training, and the ways in which it could promise too much."""

import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score

from mceval import Criterion, InputError, screening
from mceval.screening import learners
from mceval.screening.corpus import Corpus
from mceval.screening.cross_validation import platt
from mceval.screening.examples import read_examples


def test_the_command_writes_a_model_that_labels_new_texts(cli, folder, table3, agreement, tmp_path):
    model = tmp_path / "model.json"
    done = cli("screen", "train", folder, "--out", model, "--criteria", table3, "--format", "json")
    assert (done.code, json.loads(done.out)["texts"]) == (0, {"spyware": 20, "clean": 20})
    rng, labels = np.random.default_rng(1), ["spyware", "clean"] * 10
    texts = {str(i): agreement(label, rng) for i, label in enumerate(labels)}
    found = screening.classify(text=texts, model=model)
    assert [document.label for document in found.documents] == labels
    assert "restrictive" not in repr(found)


def test_a_trained_model_finds_one_telling_clause_in_a_long_text(training, agreement):
    rng = np.random.default_rng(2)
    texts = {str(i): agreement("spyware", rng, sentences=200, telling=i % 2) for i in range(20)}
    labels = screening.classify(text=texts, model=training.model).to_frame()["label"]
    assert (labels == ["clean", "spyware"] * 10).mean() >= 0.9


def test_single_clauses_teach_and_are_not_counted(labelled, training):
    told = {"Cookies follow each visitor.": "spyware", "Cookies help each baker.": "clean"}
    clauses = pd.DataFrame({"text": list(told), "label": list(told.values())})
    taught = screening.train(labelled, clauses=clauses)
    assert list(taught.cases["case"]) == list(training.cases["case"])
    assert taught.model.terms["follow"][1] > 0 > taught.model.terms["help"][1]
    with pytest.raises(InputError, match="No text has the label 'adware'"):
        screening.train(labelled, clauses=clauses.assign(label="adware"))


def test_the_weights_of_clauses_are_sums_over_scikit_learns_tf_idf(training, labelled):
    model = replace(training.model, least_length=0)
    sentences = [sentence for text in labelled["text"] for sentence in text.split(". ")]
    peer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, vocabulary=list(model.terms))
    values = peer.fit_transform(sentences)[:10]
    [document] = screening.classify(text=labelled["text"][0], model=model, top=None).documents
    ours = [clause.weight for clause in sorted(document.clauses, key=lambda clause: clause.start)]
    assert ours == pytest.approx(values @ [weight for _, weight in model.terms.values()], abs=1e-3)


def test_with_one_clause_a_text_the_learner_is_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    values, positive = rng.normal(size=(60, 4)), np.arange(60) % 2 == 0
    values[positive] += 0.5
    counts = np.where(positive, 1 + learners.EVERY_CLAUSE, 1)
    peer = LogisticRegression(C=learners.C, tol=1e-8).fit(values, positive, sample_weight=counts)
    weights, intercept = learners.logistic(values, np.ones(60, dtype=int), positive)
    assert [*weights, intercept] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-3)


def test_with_several_clauses_the_learner_reaches_the_least_loss():
    rng, sizes, positive = np.random.default_rng(1), np.arange(20) % 4 + 1, np.arange(20) < 10
    values = rng.normal(size=(sizes.sum(), 2))

    def loss(line):
        total = line[:2] @ line[:2] / (2 * learners.C)
        texts = np.split(values @ line[:2] + line[2], sizes.cumsum()[:-1])
        for clauses in texts[:10]:
            total -= (
                log_expit(logsumexp(clauses)) + learners.EVERY_CLAUSE * log_expit(clauses).mean()
            )
        return total - sum(log_expit(-logsumexp(clauses)) for clauses in texts[10:])

    weights, intercept = learners.logistic(values, sizes, positive)
    least = minimize(loss, np.zeros(3), method="Nelder-Mead").x
    assert [*weights, intercept] == pytest.approx(least, abs=1e-3)


def test_a_perfect_result_on_few_texts_promises_no_perfection(training):
    cases, model = training.cases, training.model
    assert recall_score(cases["y_true"], cases[model.learner] >= model.threshold) == 1
    assert training.expected().loc["tpr", "low"] < 0.9
    assert training.expected().loc["fpr", "expected"] >= 1 / 22  # Laplace's rule, for 0 of 20
    assert 0.005 < cases[model.learner].min() < cases[model.learner].max() < 0.995


def test_the_scale_recovers_known_log_odds_whatever_the_labels_shares():
    # Unit normals at ±1 have the log-odds 2x.
    positive = np.arange(40_000) < 8_000
    margins = np.random.default_rng(0).normal(np.where(positive, 1, -1))
    assert platt(margins, positive) == pytest.approx((2, 0), abs=0.06)


def test_without_a_signal_nothing_is_written_even_where_copies_fake_one(cli, agreement, tmp_path):
    rng = np.random.default_rng(3)
    for at, label in enumerate(["spyware", "clean"] * 12):
        (tmp_path / label).mkdir(exist_ok=True)
        text = agreement(None, rng, sentences=6, telling=0)
        for copy in ("first", "second", "third"):
            (tmp_path / label / f"{at}-{copy}.txt").write_text(f"The {copy} edition. {text}")
    done = cli("screen", "train", tmp_path, "--out", tmp_path / "model.json")
    assert done.code == 1
    assert "that may be sampling error" in " ".join(done.out.split())
    assert not (tmp_path / "model.json").exists()


def test_no_fold_learns_from_the_group_or_a_near_copy_of_a_text_that_it_judges(labelled):
    copies = labelled.assign(text=labelled["text"] + " Revised today.")
    table = pd.concat([labelled, copies], ignore_index=True)
    table["group"] = [f"owner {i // 4}" for i in range(40)] + [None] * 40
    judged = np.zeros(80)
    for taught, held_out in Corpus(read_examples(table, None)).folds(0):
        assert not set(table["group"][taught].dropna()) & set(table["group"][held_out])
        assert not (taught & np.roll(held_out, 40)).any()
        judged += held_out
    assert (judged == 1).all()


def test_named_groups_are_kept_where_every_text_has_one(labelled):
    owners = np.arange(40) // 4
    assert list(Corpus(read_examples(labelled.assign(group=owners), None)).group) == list(owners)


def test_a_text_and_its_excerpts_are_one_group(labelled, agreement):
    rng = np.random.default_rng(5)
    parts = [[agreement(label, rng, sentences=6) for _ in range(3)] for label in labelled["label"]]
    texts = [[" ".join(three), *three] for three in parts]
    texts[0].append("from time to time")  # is in nearly all, and must not join them
    table = labelled.assign(text=texts).explode("text")
    corpus = Corpus(read_examples(table.reset_index(drop=True), None))
    groups = pd.Series(corpus.group, table.index)[table["text"] != "from time to time"]
    assert (groups.groupby(level=0).nunique() == 1).all()
    assert groups.nunique() == len(labelled)


def test_the_model_replaces_only_a_model(cli, folder, training, tmp_path):
    target = tmp_path / "notes.json"
    target.write_text('{"mine": 1}')
    assert cli("screen", "train", folder, "--out", target).code == 2
    assert target.read_text() == '{"mine": 1}'
    training.model.save(target)
    done = cli("screen", "train", folder, "--out", target, "--format", "csv")
    assert done.code == 0
    assert "expect it to flag" in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_are_spelled_out(cli, folder):
    label = (folder / "spyware").rename(folder / "b\udcf6se")
    file = (label / "0.txt").rename(label / "caf\udce9.txt")
    examples = read_examples(folder, None)
    assert examples.table["label"][r"b\udcf6se/caf\udce9.txt"] == examples.positive == r"b\udcf6se"
    assert r"caf\udce9.txt" in cli("screen", "classify", file, "--format", "csv").out


def test_only_a_saved_page_has_a_folder_to_skip(folder):
    (folder / "clean/1_files").mkdir()
    (folder / "clean/3.txt").rename(folder / "clean/1_files/3.txt")
    assert "clean/1_files/3.txt" in read_examples(folder, None).table.index


def test_limits_that_nobody_meets_give_no_model(labelled):
    noisy = labelled.assign(label=np.r_[labelled["label"][:2][::-1], labelled["label"][2:]])
    strict = [Criterion("tpr", "max", limit=0.99), Criterion("fpr", "min", limit=0.01)]
    training = screening.train(noisy, strict)
    assert training.model is None
    assert "meets the limits" in training.verdict
    assert training.to_dict()["expected"] == {}


def test_it_says_when_length_would_do_as_well(agreement):
    rng, labels = np.random.default_rng(4), ["spyware", "clean"] * 15
    texts = [agreement(label, rng, 12 if label == "spyware" else 6) for label in labels]
    training = screening.train(pd.DataFrame({"text": texts, "label": labels}))
    assert "differ mainly in length" in training.verdict
    assert "differ mainly in length" in training.model.about


def test_the_baseline_is_never_the_model(labelled):
    liked = Criterion("liked", "max", 9, values={"word-count": 1}, otherwise=0, range=(0, 1))
    training = screening.train(labelled, [Criterion("AUC", "max", range=(0, 1)), liked])
    assert training.model is None
    assert "favour word-count" in training.verdict


def test_criteria_that_cannot_choose_are_refused(labelled):
    with pytest.raises(InputError, match="no metric 'latency'"):
        screening.train(labelled, [Criterion("latency", "min")])
    with pytest.raises(InputError, match="Add tpr and fpr"):
        screening.train(labelled, [Criterion("exp", "max")])
    with pytest.raises(InputError, match="reward the worse"):
        screening.train(labelled, [Criterion("tpr", "max"), Criterion("fpr", "max")])
    with pytest.raises(InputError, match="not that rate"):
        screening.train(labelled, [Criterion("tpr", "max", column="accuracy")])
    with pytest.raises(InputError, match="both tpr and fpr"):
        screening.train(labelled, [Criterion("tpr", "max")])


def test_what_is_left_out_of_a_folder_is_named(folder):
    text = (folder / "spyware/0.txt").read_text()
    files = {
        "README.md": "About these texts",
        ".git/HEAD": "hidden",
        "clean/.DS_Store": "hidden",
        "clean/Thumbs.db": "junk",
        "clean/scan.pdf": "%PDF-1.4",
        "clean/both.txt": text.upper(),
        "clean/again.txt": (folder / "clean/1.txt").read_text(),
        "clean/acme/terms.html": "<p>Terms of Acme",
        "clean/acme/terms_files/site.js": "var junk",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    examples = read_examples(folder, None)
    assert examples.table["label"].value_counts().to_dict() == {"clean": 21, "spyware": 19}
    assert examples.table["group"].dropna().to_dict() == {"clean/acme/terms.html": "acme"}
    named = ["README.md", "scan.pdf", "both labels: clean/both.txt and spyware/0.txt", "again.txt"]
    assert all(name in note for name, note in zip(named, examples.notes, strict=True))


def test_the_label_to_detect(labelled):
    renamed = labelled.replace({"label": {"spyware": "oak", "clean": "elm"}})[1:]
    assert read_examples(labelled, None).positive == "spyware"
    assert read_examples(labelled, "Clean").positive == "clean"
    assert "oak is taken as the label to detect" in read_examples(renamed, None).notes[0]


def test_folders_that_cannot_teach_are_refused(cli, folder, tmp_path):
    def error(*options, at=folder):
        done = cli("screen", "train", at, *(options or ["--out", tmp_path / "model.json"]))
        assert done.code == 2
        return done.err

    assert "overwrite your input" in error("--out", folder / "clean/1.txt")
    assert "among the texts" in error("--out", folder / "clean/model.json")
    assert "Did you mean 'spyware'" in error("--out", tmp_path / "m", "--positive", "spywar")
    assert "0 labels" in error(at=folder / "clean")
    assert "1 label" in error(at=tmp_path)
    assert "not a folder" in error(at=tmp_path / "nowhere")
    (folder / "clean/acme").mkdir()
    for path in folder.glob("clean/*.txt"):
        path.rename(folder / "clean/acme" / path.name)
    assert "clean has 20 texts in 1 group" in error()
    for path in folder.glob("clean/acme/*"):
        path.write_bytes(b"%PDF-1.4")
    assert "this is a PDF" in error()
    (folder / "adware").mkdir()
    assert "3 labels" in error()

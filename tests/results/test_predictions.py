"""True labels beside scores or predicted labels, in each shape that they are saved in."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from mceval import InputError, read_results
from mceval.results.facts import facts_of

TRUTH = np.arange(40) * 7 % 5 // 3
SVM = (0.25 + 0.4 * TRUTH + np.arange(40) % 7 / 20).round(2)
KNN = (0.3 + 0.3 * TRUTH + np.arange(40) % 3 / 8).round(3)
WORDS = np.array(["ham", "spam"])


def column(table, name, candidate="svm"):
    return table.loc[table["candidate"] == candidate, name].tolist()


def long(**columns):
    return pd.DataFrame({"model": "svm", "id": range(40), **columns})


def refused(source, **options):
    with pytest.raises(InputError) as caught:
        read_results(source, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame({"y_true": TRUTH, "svm": SVM, "knn": KNN}),
        pd.DataFrame({"y_true": TRUTH, "svm_proba": SVM, "y_score_knn": KNN}),
        pd.concat([long(y_true=TRUTH, p=SVM), long(y_true=TRUTH, p=KNN, model="knn")[::-1]]),
        {
            "svm": pd.DataFrame({"y_true": TRUTH, "prob_0": 1 - SVM, "prob_1": SVM}),
            "knn": pd.DataFrame({"y_true": TRUTH * 1.0, "score": KNN}),
        },
    ],
)
def test_every_shape_gives_one_table(source):
    table = read_results(source)
    assert list(table) == ["candidate", "case", "truth", "score"]
    assert facts_of(table).positive == "1"
    scores = table.pivot_table("score", ["case", "truth"], "candidate").reset_index()
    scores = scores.sort_values("case", key=lambda names: names.astype(int))
    assert scores[["svm", "knn"]].to_numpy().tolist() == np.c_[SVM, KNN].tolist()
    assert scores["truth"].tolist() == list(map(str, TRUTH))


def test_a_vague_name_is_refused_with_the_option():
    wide = pd.DataFrame({"id": range(40), "label": TRUTH, "svm": SVM, "knn": KNN})
    assert 'truth="label"' in refused(wide)
    assert column(read_results(wide, truth="label"), "score") == SVM.tolist()
    assert set(read_results(wide, keep="label", case="id")["candidate"]) == {"svm", "knn"}


def test_a_label_beside_a_grade_only_describes_the_case():
    table = read_results(long(target=WORDS[TRUTH], prediction="ham", correct=1 - TRUTH))
    assert "truth" not in table
    assert table["correct"].sum() == 24


def test_metrics_follow_their_candidate_and_the_rest_is_no_candidate():
    wide = pd.DataFrame({"y_true": TRUTH, "length": 9, "cost_aware": KNN})
    wide = wide.assign(svm_pred=1, svm_time=2.5, knn_pred=0, knn_time=0.5)
    table = read_results(wide)
    assert table.groupby("candidate")["time"].mean().to_dict() == {"svm": 2.5, "knn": 0.5}
    assert "'length' and 'cost_aware'" in table.attrs["notes"][0]
    assert "cost_aware" in set(read_results(wide, keep="cost_aware")["candidate"])


@pytest.mark.parametrize("names", [("model_0", "model_1"), ("score_1", "score_2")])
def test_numbered_candidates_are_no_labels(names):
    wide = pd.DataFrame({"y_true": TRUTH, names[0]: SVM, names[1]: KNN})
    assert tuple(read_results(wide)["candidate"].unique()) == names


@pytest.mark.parametrize(
    ("truth", "said", "expected"),
    [
        ("True False", "1.0 0", "True False"),
        ("1 -1", "1 0", "1 -1"),
        ("Cat none", "cat NONE", "Cat none"),
        ("cat dog", "cat fox", "cat fox"),
    ],
)
def test_predictions_are_spelled_as_the_truth(read, truth, said, expected):
    lines = map(",".join, zip(truth.split(), said.split(), strict=True))
    assert read("\n".join(["y_true,y_pred", *lines]))["prediction"].tolist() == expected.split()


def test_labels_that_never_match_are_refused():
    assert "Spell them alike" in refused(long(y_true=TRUTH + 1, y_pred=TRUTH))
    assert "Spell them alike" in refused(long(y_true=WORDS[TRUTH], y_pred="LABEL_1"))
    words = long(y_true=WORDS[TRUTH], y_pred=TRUTH)
    assert 'positive="spam"' in refused(words)
    assert column(read_results(words, positive="spam"), "prediction") == WORDS[TRUTH].tolist()


def test_the_positive_label():
    scores = long(y_true=WORDS[TRUTH], score=SVM)
    assert 'positive="spam"' in refused(scores)
    assert facts_of(read_results(scores, positive="SPAM")).positive == "spam"
    assert "the true labels are 'ham' and 'spam'" in refused(scores, positive="eggs")
    assert "are lower for 'ham'" in refused(scores, positive="ham")
    assert column(read_results(scores, positive="ham", keep="score"), "score") == SVM.tolist()


def test_a_score_that_names_its_label():
    scores = long(y_true=WORDS[TRUTH], prob_spam=SVM)
    assert facts_of(read_results(scores)).positive == "spam"
    assert column(read_results(scores, positive="ham"), "score") == pytest.approx(1 - SVM)


def test_two_logits_count_by_their_gap():
    logits = np.c_[KNN - 3 * SVM, 3 * SVM]
    table = read_results(long(y_true=TRUTH, logit_0=logits[:, 0], logit_1=logits[:, 1]))
    assert expit(table["score"].to_numpy()) == pytest.approx(softmax(logits, axis=1)[:, 1])


def test_confidence_in_the_predicted_label():
    table = read_results(long(y_true=TRUTH, pred=SVM > 0.5, score=np.maximum(SVM, 1 - SVM)))
    assert column(table, "score") == pytest.approx(SVM)


def test_one_candidate_that_runs_backwards_gets_a_note():
    table = read_results(pd.DataFrame({"y_true": TRUTH, "svm": SVM, "knn": -KNN}))
    assert "the scores of knn are lower" in table.attrs["notes"][0]


def test_a_grade_is_no_score():
    table = read_results(long(y_true=TRUTH, prediction=1, score=TRUTH))
    assert "score" not in table
    assert table["case_score"].sum() == 16


def test_more_classes(read, refusal):
    text = "y_true,pred,p_cat,p_dog,p_fox\ncat,cat,.8,.1,.1\ndog,fox,.1,.4,.5\nfox,fox,0,0,1\n"
    table = read(text)
    assert list(table)[2:] == ["truth", "prediction", "score:cat", "score:dog", "score:fox"]
    assert facts_of(table).positive == ""
    assert "one score cannot" in refusal("y_true,score\ncat,.1\ndog,.5\nfox,.9\n")


def test_rows_in_another_order_are_not_paired():
    files = {"svm": pd.DataFrame({"y_true": TRUTH, "score": SVM})}
    assert read_results(files | {"knn": files["svm"][::-1]})["case"].is_unique


def test_seeds_are_tries_of_the_same_cases():
    one = pd.DataFrame({"model": "svm", "seed": 1, "y_true": TRUTH, "score": SVM})
    assert read_results(pd.concat([one, one.assign(seed=2)]))["case"].nunique() == 40
    assert "same case" in refused(pd.concat([one, one.assign(seed=2)[::-1]]))


def test_a_case_has_one_true_label(read, refusal):
    text = "model,id,y_true,y_pred\na,1,0,0\na,2,1,0\nb,1,1,0\nb,2,1,1\n"
    assert "Case 1 has two true labels" in refusal(text)
    assert len(read("y_true,svm,knn\n1,1,0\n,1,1\n0,0,1\n")) == 4


def test_a_bad_score_is_found_in_its_own_column(refusal):
    text = "y_true,svm,knn\n1,0.9,0.8\n0,0.1,oops\n1,0.7,0.6\n0,0.2,0.3\n"
    assert "row 3, column 'knn'" in refusal(text, ask="score")

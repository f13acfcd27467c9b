"""Does `mceval screen` do what it says? Each check is on licences of owners that it never saw.

    python -m experiments.screening_checks [held_out] [strangers] [small]

All of `train`, with its choice of a learner and a threshold, runs inside each split.
"""

import importlib.metadata
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

import mceval
from experiments.licences import FEWEST_WORDS, OPEN, RESTRICTIVE, entries
from experiments.screening_model import FOLDER, examples, finished, trained, write_table
from mceval import screening
from mceval.screening.corpus import relatives
from mceval.screening.terms import pairs_of, words_of

SEED, FOLDS, SHORT, LONG = 0, 5, 300, 1_500
COMMON = ["mit", "bsd-new", "bsd-simplified", "isc", "zlib", "boost-1.0", "unlicense", "cc0-1.0"]
COMMON += ["apache-2.0", "mpl-2.0", "epl-2.0", "lgpl-2.1", "gpl-2.0", "gpl-3.0"]
JOINS = {"blank_line": "\n\n", "line_break": "\n", "space": " "}
SAMPLES, SHUFFLES, EACH, JUDGED = 30, 20, 50, 200


def owners(texts: pd.DataFrame) -> pd.Series:
    return texts["group"].fillna(texts.index.to_series())


def judged(model: screening.Model, text: str) -> screening.Document:
    return screening.classify(text=text, model=model, top=0).documents[0]


def models(texts: pd.DataFrame) -> Iterator[tuple[screening.Model, np.ndarray, np.ndarray]]:
    """Each fold's model, with the rows that it learnt from and those that it is to judge."""
    for taught, tested in StratifiedGroupKFold(FOLDS).split(texts, texts["label"], owners(texts)):
        yield finished(trained(texts.iloc[taught])), taught, tested


def joined(model: screening.Model, text: str, other: str) -> dict[str, str]:
    """The labels of a restrictive licence with an open one after it, and with one before it."""
    text, other = text.strip(), other.strip()
    texts = {f"after_{name}": text + join + other for name, join in JOINS.items()}
    texts["before"] = f"{other}\n\n{text}"
    return {name: judged(model, each).label for name, each in texts.items()}


def inserted(model: screening.Model, sentence: str, host: str, rng: np.random.Generator) -> str:
    """The label of an open licence with the sentence as a new paragraph, at a random place."""
    paragraphs = host.split("\n\n")
    paragraphs.insert(rng.integers(len(paragraphs) + 1), sentence)
    return judged(model, "\n\n".join(paragraphs)).label


def held_out(texts: pd.DataFrame) -> pd.DataFrame:
    """A row for each licence, judged by a model that was trained without its owner."""
    pairs = CountVectorizer(analyzer=lambda text: pairs_of(words_of(text)))
    copies, _ = relatives(sparse.csr_array(pairs.fit_transform(texts["text"])))
    sentences = pd.read_csv(FOLDER / "sentences.csv", index_col="licence")
    rng, owner, rows = np.random.default_rng(SEED), owners(texts), []
    for model, taught, tested in models(texts):
        fold = texts.iloc[tested].assign(near_copy=copies[tested][:, taught].sum(axis=1) > 0)
        found = {key: judged(model, text) for key, text in fold["text"].items()}
        hosts = [key for key in fold.index[fold["label"] == "open"] if found[key].label == "open"]
        for key, own in fold.iterrows():
            row = {"licence": key, "owner": owner[key], "truth": own["label"]}
            # The settings of the method were chosen by its results on this half of the owners.
            row["tuned_on"] = int(zlib.crc32(owner[key].encode()) % 2 == 0)
            row |= {"learner": model.learner, "near_copy": int(own["near_copy"])}
            row["words"] = len(own["text"].split())
            row |= {"label": found[key].label, "score": found[key].score}
            if own["label"] == "restrictive":
                row |= joined(model, own["text"], texts["text"][rng.choice(COMMON)])
            if key in sentences.index:
                start, end, row["sentence_restricts"] = sentences.loc[key]
                host = texts["text"][rng.choice(hosts)]
                row["sentence_label"] = inserted(model, own["text"][start:end], host, rng)
                run_on = f"{own['text'][start:end].rstrip('.;: ')} {host.lstrip()}"
                row["run_on_label"] = judged(model, run_on).label
            rows.append(row)
    return pd.DataFrame(rows).sort_values("licence").round(4)


def other_texts() -> Iterator[tuple[str, str, str]]:
    """Texts of other kinds than the model learnt from: each one's kind, name and text."""
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        yield "Python's standard library", path.name, path.read_text(encoding="utf-8")
    for name, text in topics.items():
        yield "Python's language reference", name, text
    for package in importlib.metadata.distributions():
        yield "READMEs of packages", package.name, package.metadata["Description"] or ""
    for about, text in entries():
        if about.get("is_deprecated"):
            continue
        if about.get("language", "en") != "en":
            yield "licences in other languages", about["key"], text
        elif about.get("is_exception") or about["category"] not in RESTRICTIVE + OPEN:
            yield "legal texts of neither kind", about["key"], text
        elif len(text.split()) < FEWEST_WORDS:
            label = "open" if about["category"] in OPEN else "restrictive"
            yield f"short {label} licences", about["key"], text


def strangers(texts: pd.DataFrame) -> pd.DataFrame:
    """What the shipped model, and one from 50 + 50 licences, make of them."""
    few = screening.train(texts.groupby("label").sample(EACH, random_state=SEED)).model
    rows = []
    for kind, name, text in other_texts():
        with suppress(mceval.InputError):  # such as an empty one
            rows += [(kind, name, *(judged(m, text).label for m in (screening.read_model(), few)))]
    table = pd.DataFrame(rows, columns=["kind", "name", "label", "label_from_100"])
    return table.drop_duplicates(["kind", "name"]).sort_values(["kind", "name"])


def small(texts: pd.DataFrame) -> pd.DataFrame:
    """What `train` says to expect from 50 + 50 licences, and what comes true on other owners.

    The texts come without their owners, as from two plain folders.
    """
    rows, owner = [], owners(texts)
    for seed in range(SAMPLES + SHUFFLES):
        rng = np.random.default_rng(seed)
        ours = owner.isin(rng.choice(owner.unique(), owner.nunique() // 2, replace=False))
        sample = texts[ours].groupby("label").sample(EACH, random_state=seed)[["text", "label"]]
        if shuffled := seed >= SAMPLES:
            sample["label"] = rng.permutation(sample["label"])
        training = screening.train(sample, seed=seed)
        row = {"seed": seed, "shuffled": int(shuffled)}
        if model := training.model:
            rest = texts[~ours].sample(JUDGED, random_state=seed)
            given = rest["text"].map(lambda text, model=model: judged(model, text).label)
            answered = given != "cannot tell"
            true = (given == "restrictive")[answered].groupby(rest["label"]).mean()
            row |= {"learner": model.learner, "cannot_tell": 1 - answered.mean()}
            row["p_feasible"] = training.decision.outlook.p_feasible
            for rate, label in {"tpr": "restrictive", "fpr": "open"}.items():
                row |= training.expected().loc[rate].add_prefix(f"{rate}_").to_dict()
                row[f"{rate}_true"] = true[label]
        rows.append(row)
    return pd.DataFrame(rows).round(4)


def rates(rows: pd.DataFrame, flagged: pd.Series) -> str:
    """With 95% intervals for which the owners are what is sampled."""
    cases = rows[["licence", "owner", "truth"]].assign(model="screen")
    cases["prediction"] = np.where(flagged, "restrictive", "open")
    table = mceval.read_results(
        cases, case="licence", cluster="owner", truth="truth", positive="restrictive"
    )
    needs = [mceval.Criterion("tpr", "max"), mceval.Criterion("fpr", "min")]
    found = mceval.decide(table, needs).intervals().loc["screen"]
    said = [f"{name} {r.value:.3f} ({r.low:.3f} to {r.high:.3f})" for name, r in found.iterrows()]
    return f"{len(rows):,} licences, {', '.join(said)}"


def share(flags: pd.Series) -> str:
    """With Wilson's 95% interval."""
    low, high = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return f"{flags.sum()} of {len(flags)}, {flags.mean():.3f} ({low:.3f} to {high:.3f})"


def summary() -> None:
    """The figures of the manual, from the committed tables."""
    rows = pd.read_csv(FOLDER / "held_out.csv")
    flagged, doubted = rows["label"] == "restrictive", rows["label"] == "cannot tell"
    positive = rows["truth"] == "restrictive"
    parts = {
        "All": rows["words"] > 0,
        "Not tuned on": rows["tuned_on"] == 0,
        "With no near copy": rows["near_copy"] == 0,
        "Long": rows["words"] > LONG,
        "Short": rows["words"] < SHORT,
    }
    for name, part in parts.items():
        print(f"{name}:", rates(rows[part], flagged[part]))
    print("Cannot tell as wrong:", rates(rows, flagged | (doubted & ~positive)))
    print(pd.crosstab(rows["truth"], rows["label"]), f"Learners: {set(rows['learner'])}")
    print(f"AUC {roc_auc_score(positive[~doubted], rows['score'][~doubted]):.3f}")
    bins = pd.cut(rows["score"], [0, 0.05, 0.2, 0.5, 0.8, 0.95, 1], include_lowest=True)
    print(rows.assign(true=positive).groupby(bins)[["score", "true"]].agg(["size", "mean"]))
    for column in [*(f"after_{name}" for name in JOINS), "before"]:
        print(pd.crosstab(rows["label"], rows[column]))
    caught, restricts = rows["sentence_label"] == "restrictive", rows["sentence_restricts"]
    print("One restriction:", share(caught[restricts == 1]))
    print("One run on:", share((rows["run_on_label"] == "restrictive")[restricts == 1]))
    print("One other sentence:", share(caught[restricts == 0]))
    others = pd.read_csv(FOLDER / "strangers.csv")
    for column in ("label", "label_from_100"):
        print(pd.crosstab(others["kind"], others[column], margins=True))
    trials = pd.read_csv(FOLDER / "small.csv")
    print("Models made:", trials.groupby("shuffled")["learner"].agg(["size", "count"]))
    made = trials[trials["shuffled"] == 0].dropna()
    made["met"] = (made["tpr_true"] >= 0.7) & (made["fpr_true"] <= 0.3)
    for r in ("tpr", "fpr"):
        made[f"{r}_covered"] = made[f"{r}_true"].between(made[f"{r}_low"], made[f"{r}_high"])
        made[f"{r}_error"] = (made[f"{r}_true"] - made[f"{r}_expected"]).abs()
    print(made.mean(numeric_only=True).round(3).to_string())


def main() -> None:
    checks = {check.__name__: check for check in (held_out, strangers, small)}
    texts = examples()
    for name in sys.argv[1:] or checks:
        write_table(f"{name}.csv", checks[name](texts))
    summary()


if __name__ == "__main__":
    main()

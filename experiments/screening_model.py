"""The model that `mceval screen` ships with, and the table from which its learner was chosen.

    python -m experiments.screening_model

It is `train` under the paper's criteria, with each owner's licences as a group. The paper
allows 30% false positives and this tool 10%, so the threshold is set to flag 8% of the open
licences in cross-validation.
"""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from experiments.licences import licences
from mceval import screening
from mceval.base.files import write_atomically
from mceval.screening.model import SHIPPED

FOLDER = Path("data/screening")
MOST_FALSE = 0.08  # in cross-validation, which leaves a margin to 0.10
ABOUT = (
    "The model predicts whether a licence is restrictive (proprietary, commercial or "
    "non-commercial) or open (permissive, copyleft or public domain). It does not detect spyware. "
    "It misses about one in six restrictive licences, and half of those whose only restriction "
    "is one sentence. It may label a legal text that is no licence. It learnt from {:,} English "
    "licences, as labelled by the curators of ScanCode LicenseDB (AboutCode, CC BY 4.0)."
)


def examples() -> pd.DataFrame:
    """The licences as `train` takes them. "Unspecified" is nobody, and so names no group."""
    texts = licences()
    label = texts["restrictive"].map({True: "restrictive", False: "open"})
    return texts.assign(label=label, group=texts["owner"].mask(texts["owner"] == "Unspecified"))


def trained(texts: pd.DataFrame) -> screening.Training:
    """Licences seldom put a restriction or a permission briefly, so it learns some that do."""
    return screening.train(texts, clauses=pd.read_csv(FOLDER / "clauses.csv"))


def finished(training: screening.Training) -> screening.Model:
    """The model, with few enough false positives and a word on what it predicts."""
    model, cases = training.model, training.cases
    lowest = float(cases[model.learner][cases["y_true"] == 0].quantile(1 - MOST_FALSE))
    return replace(model, threshold=round(lowest, 6), about=ABOUT.format(len(cases)))


def criteria_file(training: screening.Training) -> str:
    """The criteria that were used, with the values that they state for each learner."""
    lines = ["# The paper's criteria, with each learner's explainability and seconds a text."]
    for c in training.decision.criteria:
        lines += ["", f"[criteria.{c.name}]", f'goal = "{c.goal}"', f"weight = {c.weight:g}"]
        lines += ["range = [{:g}, {:g}]".format(*c.range)]
        if c.limit is not None:
            lines += [f"limit = {c.limit:g}"]
        lines += [f"values.{name} = {value:g}" for name, value in (c.values or {}).items()]
    return "\n".join(lines) + "\n"


def write_table(name: str, table: pd.DataFrame) -> None:
    write_atomically(FOLDER / name, table.to_csv(index=False, lineterminator="\n"))


def main() -> None:
    training = trained(examples())
    print(training)
    finished(training).save(SHIPPED)
    write_table("learners.csv", training.cases)
    write_atomically(FOLDER / "criteria.toml", criteria_file(training))


if __name__ == "__main__":
    main()

"""`train`: read the examples, try the learners, choose one, and fit it."""

from typing import TYPE_CHECKING

import pandas as pd

from mceval.base.checks import whole
from mceval.base.files import PathLike
from mceval.base.options import option
from mceval.base.words import listing
from mceval.screening.examples import read_examples
from mceval.screening.training_result import Training

if TYPE_CHECKING:
    from mceval.criteria.file import Criteria

FEW, VAGUE = 30, 0.15


def train(
    examples: PathLike | pd.DataFrame,
    criteria: "Criteria | None" = None,
    *,
    positive: object = None,
    clauses: pd.DataFrame | None = None,
    seed: int = 0,
) -> Training:
    """Try several learners on labelled texts, choose one with `decide`, and say what to expect.

    Args:
        examples: A folder with a subfolder for each of two labels. The subfolders of those name
            groups, such as owners, that are never split between learning and judging. Or a table
            with the columns `text`, `label` and, if there are groups, `group`.
        criteria: As for `decide`, on the metrics of predictions, `exp` and `tet`. By default, the
            paper's.
        positive: The label to look for, which one clause is enough to earn. By default the one so
            named, as "spyware"; else the rarer.
        clauses: Single clauses that it must learn too, as a table with `text` and `label`. They
            teach in every fold, and no figure counts them.
        seed: Seeds the folds and the draws.

    Raises:
        InputError: If the texts are too few, or do not have two labels.
    """
    # `classify` needs none of these, nor their scikit-learn and SciPy.
    from mceval.criteria import read_criteria
    from mceval.screening.choice import PAPER, checked, choose_learner
    from mceval.screening.corpus import Corpus
    from mceval.screening.cross_validation import CrossValidation

    seed = whole(option("seed"), seed, 0, 2**32 - 1)
    needs = checked(read_criteria(PAPER if criteria is None else criteria))
    given = read_examples(examples, positive, clauses)
    corpus = Corpus(given)
    trial = CrossValidation(corpus, seed)
    decision, learner, remarks = choose_learner(trial, needs, seed)
    sides = {given.positive: corpus.positive, given.negative: ~corpus.positive}
    texts = {label: int(rows.sum()) for label, rows in sides.items()}
    notes, model, doubted = list(given.notes), None, trial.doubted
    if few := [label for label, rows in sides.items() if len(set(corpus.group[rows])) < FEW]:
        notes.append(
            f"The figures are rough, with under {FEW} independent texts or groups of "
            f"{listing(few)}."
        )
    if learner:
        about = (
            f"The model looks for a clause that is worded as in the {texts[given.positive]:,} "
            f"{given.positive} texts that it learnt from, and not as in the "
            f"{texts[given.negative]:,} {given.negative} ones. It predicts nothing else."
        )
        threshold = decision.thresholds[learner]
        model = trial.model(learner, threshold, " ".join([about, *remarks]))
        doubted = doubted & (trial.cases[learner].to_numpy() < threshold)
        if model.least_familiar < VAGUE:
            notes.append(
                "The texts have so little wording in common that the model can hardly tell a text "
                'of another kind from them. Do not count on its "cannot tell".'
            )
    return Training(
        model, trial.cases, texts, float(doubted.mean()), tuple(notes), decision, remarks
    )

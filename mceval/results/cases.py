"""The columns of a results table whose rows are the cases of one test set.

Such a table has the key `case`, and its `run` numbers the tries of a case. Candidates are paired
on the cases whose names they share; rows that had no key get names that no other row has.

- `cluster`: text; the cases that belong together. The file's own column stays beside it.
- `failure_rate`: 1 where the row failed, and else 0. A failed row's other metrics are missing.
- `truth`: text; the true label. `Facts.positive` is the one that counts as positive, or "".
- `prediction`: text; the predicted label, spelled as in `truth`.
- `score`: with two labels, a number that is higher for the positive one.
- `score:LABEL`: with more, a column for each.

In a regression, `truth` and `prediction` are floats, and there are no scores. Where both hold only
whole numbers, which may be classes or counts, they are text.

A candidate that gave only labels has no scores, and the reverse, though others may have them.

Where a file gives only a mean for each candidate, `NAME_stderr` holds the standard error of `NAME`.
"""

import pandas as pd

from mceval.results.table import count_groups

CASE, CLUSTER, FAILURE_RATE = "case", "cluster", "failure_rate"
TRUTH, PREDICTION, SCORE = "truth", "prediction", "score"
STDERR = "_stderr"


def has_cases(table: pd.DataFrame) -> bool:
    """Whether its rows are cases."""
    return CASE in table


def case_keys(table: pd.DataFrame) -> list[str]:
    """The columns that tell one case from another."""
    return [key for key in ("dataset", CASE) if key in table]


def are_paired(table: pd.DataFrame) -> bool:
    """Whether any case is shared. One candidate alone shares them all."""
    keys = case_keys(table)
    shared = count_groups(table, ["candidate", *keys]) > count_groups(table, keys)
    return shared or count_groups(table, ["candidate"]) == 1


def has_predictions(table: pd.DataFrame) -> bool:
    """Whether it holds true labels, with scores or predicted labels."""
    return has_cases(table) and TRUTH in table and bool(predictions_in(table))


def is_regression(table: pd.DataFrame) -> bool:
    """Whether its true values and predictions are measurements, and so floats."""
    return has_predictions(table) and table[TRUTH].dtype.kind == "f"


def predictions_in(table: pd.DataFrame) -> list[str]:
    """The columns that hold predicted labels or scores."""
    names = [str(name) for name in table.columns]
    return [name for name in names if name in (PREDICTION, SCORE) or name.startswith(f"{SCORE}:")]


def standard_errors(table: pd.DataFrame) -> dict[str, str]:
    """For each metric that has one, the column of its standard errors."""
    numeric = [str(name) for name, dtype in table.dtypes.items() if dtype.kind in "fiu"]
    return {name: name + STDERR for name in numeric if name + STDERR in numeric}

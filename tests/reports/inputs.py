"""Seeded results for a report in each of its states, with the names that are hardest to show."""

import re
import subprocess
from itertools import product

import numpy as np
import pandas as pd

from mceval import Criterion
from mceval.base.answer import as_html
from mceval.reports.page import page

CRITERIA = [
    Criterion("accuracy", "max", 3, range=(0, 1), limit=0.7),
    Criterion("seconds", "min", range=(0, 20)),
]
CRITERIA_FILE = """
[criteria]
accuracy = {goal = "max", weight = 3, range = [0, 1], limit = 0.7}
seconds = {goal = "min", range = [0, 20]}
"""
PIPELINES = [
    f"Pipeline(steps=[SimpleImputer(), {scaler}Scaler(), PCA(n_components={size}), {model}(), "
    "Calibrated(cv=5)])"
    for scaler, size, model in product(
        ["Standard", "Robust", "MinMax"],
        [5, 10, 20, 40, 80],
        ["RandomForest", "LinearSVC", "GradientBoosting", "KNeighbors"],
    )
]
CHINESE = ["随机森林", "支持向量机", "决策树-v2", "决策树-v3"]


def runs(accuracies, noise=0.01, **keys):
    """Rows around each candidate's accuracy, for every combination of the keys' counts."""
    rng = np.random.default_rng(0)
    levels = [list(accuracies), *([f"{key[0]}{i}" for i in range(n)] for key, n in keys.items())]
    table = pd.MultiIndex.from_product(levels, names=["candidate", *keys]).to_frame(index=False)
    seconds = dict(zip(accuracies, rng.uniform(4, 6, len(accuracies)), strict=True))
    table["accuracy"] = table["candidate"].map(accuracies) + rng.normal(0, noise, len(table))
    table["seconds"] = table["candidate"].map(seconds) + rng.normal(0, 10 * noise, len(table))
    return table.round(4)


def spread(names, low, high):
    """Accuracies that rise evenly, so that the first in the file is the worst."""
    return dict(zip(names, np.linspace(low, high, len(names)), strict=True))


def pipelines():
    """Sixty names of about 100 characters that differ in the middle; four are Chinese instead."""
    return runs(spread([*PIPELINES[:56], *CHINESE][::-1], 0.66, 0.9) | {CHINESE[0]: 0.89}, fold=5)


def all_miss():
    """Seventy candidates below the limit. The last comes nearest."""
    return runs(spread([f"model-{n}" for n in range(70)], 0.3, 0.65), 0.002, fold=5)


def with_gaps():
    """Eight data sets, of which c lacks three, and on one of which everyone breaks the limit."""
    table = runs({"a": 0.8, "b": 0.9, "c": 0.85}, dataset=8, fold=3)
    table.loc[table["dataset"] == "d7", "accuracy"] -= 0.3
    return table[(table["candidate"] != "c") | (table["dataset"] > "d2")]


FAMILIES_FILE = CRITERIA_FILE + 'memory_mb = {goal = "min", limit = 1100}'


def families():
    """Sixty long names × 10 runs, too few for any pair to differ after the correction."""
    table = runs(spread(PIPELINES, 0.66, 0.9), run=10)
    return table.assign(memory_mb=np.linspace(200, 1075, len(table)).round(1))


SHIPPING_FILE = """
[results]
truth = "y_true"
design = "independent"

[criteria]
rmse = {goal = "min", weight = 3, range = [0, 10], label = "typical error"}
bias = {goal = "min", weight = 0, limit = [-2, 2]}
tet = {goal = "min", range = [0, 2], limit = 1, label = "testing time"}
size_mb = {goal = "min", weight = 0, limit = 100}
price = {goal = "min", column = "cost", per = "resolved", range = [0, 2]}
human = {goal = "max", surrogate = "judge", range = [0, 6]}
"""


def shipping():
    """Separate evidence on three regressors, by the name of its file. `low` is biased by −5."""
    rng, names = np.random.default_rng(0), ["fair", "low", "slow"]

    def rows(key, count):
        keys = pd.MultiIndex.from_product([names, range(count)], names=["candidate", key])
        return keys.to_frame(index=False)

    truth, human = np.tile(rng.uniform(5, 50, 200), 3), rng.normal(3, 1, 900)
    errors = rng.normal(np.repeat([0, -5, 0.5], 200), np.repeat([3, 1, 2], 200))
    ratings = rows("case", 300).assign(
        human=np.where(np.arange(900) % 5, np.nan, human),
        judge=human + rng.normal(0.7, 0.5, 900),
        cost=rng.gamma(2, 0.2, 900),
        resolved=rng.binomial(1, 0.6, 900),
    )
    return {
        "predictions.csv": rows("case", 200).assign(y_true=truth, y_pred=truth + errors),
        "timings.csv": rows("run", 8).assign(tet=rng.normal(np.repeat([0.5, 0.4, 1.4], 8), 0.1)),
        "sizes.csv": pd.DataFrame({"candidate": names, "size_mb": [20, 10, 80]}),
        "ratings.csv": ratings.assign(case=ratings["case"] + 1000),
    }


def near_the_foot():
    """A page on whose sheets a heading and a long table start ever nearer to the foot."""
    table = as_html("", {"": pd.DataFrame({"HEAD": ["ROW"] * 12, "x": 1})}, [])
    prose, cells = {"cell_type": "markdown", "source": "## TITLE\n" + "Prose. " * 60}, []

    def showing(html):
        return {"cell_type": "code", "source": "", "outputs": [{"data": {"text/html": html}}]}

    for millimetres in range(215, 268, 2):
        filler = f'<div style="break-before: page; height: {millimetres}mm">FILLER</div>'
        cells += [showing(filler), prose, showing(table)]
    return page([{"metadata": {}} | cell for cell in cells], "Near the foot")


def last_words(pdf):
    """The last word in capitals on each sheet, if no prose follows it."""
    sheets = subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True).split("\f")
    return {word for sheet in sheets for word in re.findall(r"[A-Z]{3,}|Prose", sheet)[-1:]}

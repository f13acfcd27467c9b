"""R's tidymodels: `collect_metrics()`, with or without `summarize = FALSE`."""

from dataclasses import replace

from mceval.results.cases import STDERR
from mceval.results.facts import Goal
from mceval.results.reader.columns import sample, varies
from mceval.results.reader.sheet import Sheet

# As yardstick states them. The signed errors, mpe and msd, are best at 0.
_GOALS: dict[Goal, str] = {
    "max": """accuracy kap sens spec sensitivity specificity precision recall f_meas mcc j_index
        bal_accuracy ppv npv roc_auc pr_auc average_precision gain_capture rsq rsq_trad ccc rpd
        rpiq iic concordance_survival roc_auc_survival""",
    "min": """rmse mae mape smape mase huber_loss huber_loss_pseudo poisson_log_loss mn_log_loss
        brier_class brier_survival brier_survival_integrated classification_cost""",
}
_NOTE = (
    "The standard errors of tidymodels take the resamples as independent, though they overlap. "
    "To allow for that, and to pair them, save collect_metrics(summarize = FALSE)."
)


def adapt(sheet: Sheet) -> Sheet | None:
    """Each configuration is a candidate, and `.metric` names the metrics."""
    if not {".metric", ".estimator"} <= set(sheet.columns):
        return None
    cells = sheet.cells.drop(columns=[".estimator", "n"], errors="ignore")
    names = [name for name in ("wflow_id", ".config", ".iter") if name in cells]
    sheet = sheet.knowing(candidate=[name for name in names if varies(cells[name])][:2])
    if "id2" in cells:
        sheet = sheet.knowing(run=["id"], fold=["id2"])
    elif "id" in cells:
        are_folds = all(name.startswith("Fold") for name in sample(cells["id"]))
        sheet = sheet.knowing(**{"fold" if are_folds else "run": ["id"]})
    goals = {name: goal for goal, known in _GOALS.items() for name in known.split()}
    asides = tuple(c for c in sheet.columns if c not in (".metric", ".estimate", "mean", "std_err"))
    sheet = sheet.having(cells, note=_NOTE if "std_err" in cells else "")
    sheet = sheet.renamed({"std_err": STDERR.strip("_")})
    return replace(sheet, tool="tidymodels", goals=goals, asides=asides)

"""How a folder that an earlier mceval began is resumed.

A digest cannot be rewritten, so the experiment at hand is described in the folder's vocabulary
instead. Format 2 records its vocabulary. Format 1 did not, so the two tables here supply it. They
say what version 0.2.0 was, and stay as they are when the code changes.
"""

from collections.abc import Callable
from typing import Any

from mceval.base.identity import Describer, Vocabulary, digest
from mceval.base.journal_folder import differences
from mceval.criteria.violation import HELD_OUT, Violation

Description = dict[str, Any]

_MODULES = {
    "base.errors": "InputError",
    "classifiers.bakeoff": "EvolvedLinearClassifier",
    "classifiers.datasets": "Dataset",
    "classifiers.metrics": "Payoffs expected_value false_positive_rate true_positive_rate",
    "classifiers.network.classifier": "CEFNetClassifier",
    "classifiers.network.layers": "Network",
    "classifiers.refit": "BestByCEF best_by_cef",
    "classifiers.rules.classifier": "CEFRuleClassifier",
    "classifiers.rules.measures": "measure_function",
    "classifiers.rules.ruleset": "Condition RuleSet",
    "classifiers.scorer": "_Objective cef_of_predictions cef_scorer",
    "criteria.criterion": "Criterion",
    "criteria.direction": "Guessed",
    "criteria.field": "Violation",
    "criteria.file": "read_criteria",
    "decision.analysis": "decide",
    "designs.design": "Design",
    "results.read": "read_results",
    "scoring.methods": "score",
    "significance.analysis": "compare",
}
# The parameters that were always written. The others were written only if they were set.
_PARAMETERS = {
    "BestByCEF": "criteria if_none by test_fraction",
    "CEFNetClassifier": "criteria pos_label confidence n_hidden alpha max_iter random_state",
    "CEFRuleClassifier": "criteria pos_label max_rules max_conditions n_thresholds n_neighbors "
    "population_size n_generations graded random_state",
    "Condition": "feature above threshold name",
    "Criterion": "name goal weight range limit target values otherwise",
    "Dataset": "X y groups pos_label",
    "EvolvedLinearClassifier": "generations offspring random_state",
    "Guessed": "name goal weight range limit target values otherwise",
    "Network": "unit mean spread n_hidden parameters",
    "Payoffs": "tp fn fp tn",
    "RuleSet": "rules positive negative",
    "Violation": "criterion value limit dataset filled",
    "_Objective": "criteria payoffs extra graded",
}


class _OfModels(Describer):
    """A fitted learner is the same model, whatever cross-validation said of its limits."""

    def __call__(self, value: Any) -> Any:
        if isinstance(value, tuple) and value and all(isinstance(x, Violation) for x in value):
            value = tuple(violation for violation in value if violation.dataset != HELD_OUT)
        return super().__call__(value)


def in_terms_of(
    saved: Description, describe: Callable[[Describer], Description], unnamed: bool
) -> Description:
    """The description of an experiment, which equals `saved` if that is the same experiment.

    Args:
        saved: The description in the folder, or an empty one for a new folder.
        describe: Describes the experiment with the given describer.
        unnamed: Whether mceval named the candidates, as they came in a list.
    """
    if not saved:
        describer = _OfModels()
        return describe(describer) | {"vocabulary": vars(describer.vocabulary)}
    attempts = [describe(_OfModels(vocabulary)) for vocabulary in _vocabularies(saved)]
    for attempt in attempts:
        if "vocabulary" in saved:
            attempt["vocabulary"] = saved["vocabulary"]
        if unnamed and isinstance(saved.get("candidates"), dict):
            attempt["candidates"] = _named_as(saved["candidates"], attempt["candidates"])
    return min(attempts, key=lambda attempt: len(list(differences(saved, attempt))))


def _named_as(saved: Description, candidates: Description) -> Description:
    """Candidates of one class are named by their repr, which can change. The saved names stand."""
    unclaimed = {name: digest(each) for name, each in saved.items() if name not in candidates}
    renamed = {}
    for name, candidate in candidates.items():
        opening = name.partition("(")[0] + "("
        same = [old for old in unclaimed if old.startswith(opening)]
        same = [old for old in same if unclaimed[old] == digest(candidate)]
        if same and name not in saved:
            name = same[0]
            del unclaimed[name]
        renamed[name] = candidate
    return renamed


def _vocabularies(saved: Description) -> list[Vocabulary]:
    """Those in which a description may have been written."""
    match saved.get("vocabulary"):
        case {"modules": dict(modules), "parameters": dict(parameters)}:
            return [Vocabulary(dict(modules), dict(parameters))]
    # Format 1 does not say whether version 0.1.0 or 0.2.0 wrote it.
    first, second = _of_version_0_2(), _of_version_0_2()
    first.modules["InputError"] = "mceval.results.errors"
    first.modules["Design"] = "mceval.significance.design"
    first.parameters["BestByCEF"] = ["criteria", "if_none"]
    return [second, first]


def _of_version_0_2() -> Vocabulary:
    return Vocabulary(
        {name: f"mceval.{module}" for module, names in _MODULES.items() for name in names.split()},
        {name: parameters.split() for name, parameters in _PARAMETERS.items()},
    )

"""Given my requirements and my runs, which candidate should I pick, and how sure can I be?"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mceval import plots as plots
    from mceval.answers import (
        Certification,
        Check,
        Decision,
        Outlook,
        Plan,
        Race,
        Table,
        check,
        decide,
        plan,
        race,
        table,
    )
    from mceval.criteria import Criterion, read_criteria
    from mceval.results import InputError, read_results
    from mceval.scoring import Scores, score
    from mceval.significance import Comparison, compare

__version__ = "0.3.0"

__all__ = [
    "Certification",
    "Check",
    "Comparison",
    "Criterion",
    "Decision",
    "InputError",
    "Outlook",
    "Plan",
    "Race",
    "Scores",
    "Table",
    "check",
    "compare",
    "decide",
    "plan",
    "race",
    "read_criteria",
    "read_results",
    "score",
    "table",
]

# Each package loads on first use, so that a command starts with only what it needs.
_PACKAGES = {
    "results": ["InputError", "read_results"],
    "criteria": ["Criterion", "read_criteria"],
    "scoring": ["Scores", "score"],
    "significance": ["Comparison", "compare"],
    "answers": [
        *("Certification", "Check", "Decision", "Outlook", "Plan", "Race", "Table"),
        *("check", "decide", "plan", "race", "table"),
    ],
    "classifiers": [],
    "evolution": [],
    "screening": [],
    "plots": [],
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        for package, names in _PACKAGES.items():
            if name == package or name in names:
                module = import_module(f"{__name__}.{package}")
                return module if name == package else getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_PACKAGES])

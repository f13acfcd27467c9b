"""Given my requirements and my runs, which candidate should I pick, and how sure can I be?"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mceval import plots as plots
    from mceval.answers import Decision, Plan, Race, Table, check, decide
    from mceval.answers.certification import Certification
    from mceval.answers.check import Check
    from mceval.answers.plan import plan
    from mceval.answers.race import race
    from mceval.answers.table import table
    from mceval.criteria import Criterion, read_criteria
    from mceval.decision.optimism import Outlook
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

# Each module loads on first use, so that a command starts with only what it needs.
_MODULES = {
    "results": ["InputError", "read_results"],
    "criteria": ["Criterion", "read_criteria"],
    "scoring": ["Scores", "score"],
    "significance": ["Comparison", "compare"],
    "decision.optimism": ["Outlook"],
    "answers": ["Decision", "Plan", "Race", "Table", "check", "decide"],
    "answers.check": ["Certification", "Check"],
    "answers.plan": ["plan"],
    "answers.race": ["race"],
    "answers.table": ["table"],
    "classifiers": [],
    "evolution": [],
    "screening": [],
    "plots": [],
}

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        for place, names in _MODULES.items():
            if name == place or name in names:
                module = import_module(f"{__name__}.{place}")
                return module if name == place else getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *filter(str.isidentifier, _MODULES)])

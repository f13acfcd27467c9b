"""`decide`, `check`, `plan`, `race` and `table`: their arguments, their results and their words."""

from mceval.answers.certification import Certification
from mceval.answers.check import Check, check
from mceval.answers.decide import decide
from mceval.answers.decision import Decision
from mceval.answers.plan import Plan, plan
from mceval.answers.race import race
from mceval.answers.race_result import Race
from mceval.answers.table import table
from mceval.answers.table_result import Table
from mceval.decision.outlook import Outlook

__all__ = [
    "Certification",
    "Check",
    "Decision",
    "Outlook",
    "Plan",
    "Race",
    "Table",
    "check",
    "decide",
    "plan",
    "race",
    "table",
]

"""`decide`, `check`, `plan`, `race` and `table`: their arguments, their results and their words.

The functions `race` and `table` are slow to load, so import them from their own modules.
"""

from mceval.answers.check import check
from mceval.answers.decide import decide
from mceval.answers.decision import Decision
from mceval.answers.plan import Plan
from mceval.answers.race_result import Race
from mceval.answers.table_result import Table

__all__ = ["Decision", "Plan", "Race", "Table", "check", "decide"]

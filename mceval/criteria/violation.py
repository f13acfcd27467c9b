"""A limit that is broken."""

from collections.abc import Sequence
from dataclasses import dataclass

from mceval.base.words import distinct_numbers, listing, number

HELD_OUT = "held-out data"  # the `dataset` of a limit that a learner breaks in cross-validation


@dataclass(frozen=True)
class Violation:
    """A limit that a candidate's mean breaks. `dataset` is "" unless there are several.

    `filled` says that the mean rests on gaps that were filled in, and not on measurements alone.
    """

    criterion: str
    value: float
    limit: float
    dataset: str = ""
    filled: bool = False
    label: str | None = None

    @property
    def by(self) -> float:
        """How far the value is from the limit, in the criterion's units."""
        return abs(self.value - self.limit)

    def __str__(self) -> str:
        value, limit = distinct_numbers(self.value, self.limit)
        called = self.label or self.criterion
        side = "above" if self.value > self.limit else "below"
        place = f" on {self.dataset}" if self.dataset else ""
        place += ", with its gaps filled in" if self.filled else ""
        return f"{called} {value} is {number(self.by)} {side} the limit {limit}{place}"

    def to_dict(self) -> dict[str, object]:
        fields = {name: value for name, value in vars(self).items() if name != "label"}
        return {**fields, "dataset": self.dataset or None, "by": self.by}


def summarize(violations: Sequence[Violation]) -> str:
    """The violations in one line. Of many on one criterion, only the worst is given in full."""
    parts = []
    for criterion in dict.fromkeys(broken.criterion for broken in violations):
        same = [broken for broken in violations if broken.criterion == criterion]
        worst, *rest = sorted(same, key=lambda broken: -broken.by)
        elsewhere = listing((broken.dataset for broken in rest), most=2)
        parts.append(f"{worst} (also broken on {elsewhere})" if rest else str(worst))
    return "; ".join(parts)

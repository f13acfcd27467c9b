"""One requirement, checked when it is made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from math import inf
from numbers import Integral, Real

from mceval.base.errors import InputError
from mceval.base.tolerance import at_least, equal
from mceval.base.words import listing, number
from mceval.criteria.statistic_names import spelled, title
from mceval.results.grid import Goal

REPEATS = ("mean", "all", "any")
LARGEST = 1e300  # sums and differences of anything larger could overflow


@dataclass(frozen=True, repr=False)
class Criterion:
    """What you want of one metric. Every number is in the metric's own units.

    Attributes:
        name: A column of the results, in any letter case; any name with `column` or `values`.
        goal: "max" or "min".
        weight: Its importance. Weights are scaled to sum to 1; with 0, CEF uses only the limit.
        range: (low, high), mapped linearly to 0..1. By default, the candidates' own extremes.
        limit: The worst acceptable value, inclusive; or (low, high), for a limit on each side.
        target: Anything better than this counts as 1 in CEF.
        values: A value for each candidate, for a property that no column holds.
        otherwise: The value of the candidates that `values` leaves out.
        column: The column to take, where `name` is not it.
        statistic: What to take of it: "mean", "median", "iqm", or a percentile such as "p95".
        worst_of: A column of groups. The statistic is taken in the group where it is worst.
        min_group: Groups with fewer cases are left out.
        repeats: How the tries of one case combine: their "mean", or whether "all" or "any" succeed.
        margin: For `check`: how much worse than the baseline a candidate may be.
        per: A column to divide by: the criterion is the ratio of the two sums.
        surrogate: A column that stands in where this one is blank, such as a judge's rating.
        label: What verdicts and reports call it, if not its name.
    """

    name: str
    goal: Goal
    weight: float = 1
    range: tuple[float, float] | None = None
    limit: float | tuple[float, float] | None = None
    target: float | None = None
    values: Mapping[str, float] | None = field(default=None, hash=False)
    otherwise: float | None = None
    column: str | None = None
    statistic: str = "mean"
    worst_of: str | None = None
    min_group: int = 1
    repeats: str = "mean"
    margin: float | None = None
    per: str | None = None
    surrogate: str | None = None
    label: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"A criterion needs the name of a metric, not {self.name!r}.")
        object.__setattr__(self, "goal", str(self.goal).strip().lower())
        if str(self.goal) == "?":
            raise self._error(
                'its goal is still "?". Write "max" if more is better, or "min" if less is; or '
                "delete the criterion if it is no measure of the candidates."
            )
        if self.goal not in ("max", "min"):
            raise self._error(f'goal is {self.goal!r}. Write "max" or "min".')
        if self._number("weight", self.weight) < 0:
            raise self._error(f'weight is {self.weight}. If less is better, set goal = "min".')
        for key in ("target", "otherwise", "margin"):
            if getattr(self, key) is not None:
                self._number(key, getattr(self, key))
        if self.margin is not None and self.margin < 0:
            raise self._error(
                f"margin is {self.margin}. Write how much worse is acceptable, as 0 or more."
            )
        self._check_limit()
        self._check_range()
        self._check_values()
        self._check_statistic()
        limit, target = self.worst_acceptable, self.target
        if not (limit is None or target is None or at_least(self.sign * target, self.sign * limit)):
            raise self._error(
                f"the target {target} is worse than the limit {limit} when the goal is "
                f"{self.goal}. The limit is the worst that you accept; swap them, or the goal."
            )

    def __repr__(self) -> str:
        stated = [each.name for each in fields(self) if getattr(self, each.name) != each.default]
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in stated)
        return f"{type(self).__name__}({shown})"

    @property
    def sign(self) -> int:
        """1 if more is better, −1 if less is."""
        return 1 if self.goal == "max" else -1

    @property
    def sides(self) -> dict[int, float]:
        """Its limits: under 1 the least that is acceptable, and under −1 the most."""
        if isinstance(self.limit, tuple):
            ends = zip((1, -1), self.limit, strict=True)
            return {way: end for way, end in ends if abs(end) < inf}
        return {} if self.limit is None else {self.sign: self.limit}

    @property
    def worst_acceptable(self) -> float | None:
        """The limit on the side that its goal calls worse."""
        return self.sides.get(self.sign)

    @property
    def limit_text(self) -> str:
        """'0.7', or '-2 to 2'."""
        ends = self.limit if isinstance(self.limit, tuple) else self.sides.values()
        return " to ".join(number(end, 6) for end in ends)

    @property
    def called(self) -> str:
        """Its label, or else its name."""
        return self.label or self.name

    @property
    def source(self) -> str:
        """The column that it takes."""
        return self.column or self.name

    @property
    def is_mean(self) -> bool:
        """Whether it is the plain mean of that column."""
        special = self.worst_of or self.per or self.surrogate
        return (self.statistic, self.repeats) == ("mean", "mean") and not special

    @property
    def title(self) -> str:
        """What it takes, in words: 'the 95th percentile of latency in the worst region'."""
        tries = "" if self.repeats == "mean" else f" in {self.repeats} of the tries"
        group = f" in the worst {self.worst_of}" if self.worst_of else ""
        per = f" per {self.per}" if self.per else ""
        helped = f" as estimated with {self.surrogate}" if self.surrogate else ""
        return f"{title(self.statistic, self.source)}{per}{tries}{group}{helped}"

    def _check_limit(self) -> None:
        if not isinstance(self.limit, list | tuple):
            if self.limit is not None:
                self._number("limit", self.limit)
            return
        ends = [end if end in (-inf, inf) else self._number("limit", end) for end in self.limit]
        if len(ends) != 2 or at_least(*ends) or ends == [-inf, inf]:
            raise self._error(
                f"limit is {list(self.limit)}. Write one number, or two with the lower first, as "
                "[-2, 2]."
            )
        object.__setattr__(self, "limit", tuple(ends))
        if self.worst_of and -self.sign in self.sides:
            raise self._error(
                "the worst group depends on the side. Write a criterion for each side, one with "
                'goal = "max" and one with goal = "min", and give both the same column.'
            )

    def _check_statistic(self) -> None:
        for key in ("column", "worst_of", "per", "surrogate", "label"):
            name = getattr(self, key)
            if name is not None and not (isinstance(name, str) and name.strip()):
                raise self._error(f"{key} is {name!r}. Write a name, in quotes.")
        try:
            object.__setattr__(self, "statistic", spelled(self.statistic))
        except InputError as error:
            raise self._error(f"t{str(error)[1:]}") from None
        object.__setattr__(self, "repeats", str(self.repeats).strip().lower())
        if self.repeats not in REPEATS:
            raise self._error(f'repeats is {self.repeats!r}. Write "mean", "all" or "any".')
        if self.per and self.surrogate:
            raise self._error("a ratio takes no surrogate. Keep one of per and surrogate.")
        if (self.per or self.surrogate) and (self.statistic, self.repeats) != ("mean", "mean"):
            raise self._error("per and surrogate are for means. Drop statistic and repeats.")
        least = self.min_group
        if isinstance(least, bool) or not isinstance(least, Integral) or least < 1:
            raise self._error(f"min_group is {least!r}. Write a whole number of cases, as 20.")
        if least > 1 and self.worst_of is None:
            raise self._error('min_group needs a column of groups, as worst_of = "language".')
        if self.values is not None and (self.column or not self.is_mean):
            raise self._error("`values` states each value, so it takes no column and no statistic.")

    def _check_range(self) -> None:
        if self.range is None:
            return
        if not isinstance(self.range, list | tuple) or len(self.range) != 2:
            raise self._error(
                f"range is {self.range!r}. Write two numbers, with decimal points: [0, 9.2]."
            )
        low, high = (self._number("range", end) for end in self.range)
        if at_least(low, high):
            raise self._error(f"range is [{low:g}, {high:g}]. Write the lower end first.")
        object.__setattr__(self, "range", (low, high))
        limits = [("limit", end) for end in self.sides.values()]
        for key, value in [*limits, ("target", self.target)]:
            if value is not None and not (at_least(value, low) and at_least(high, value)):
                raise self._error(
                    f"the {key} {value} is outside the range [{low:g}, {high:g}]. "
                    "Give both in the units of the results."
                )
        if self.target is not None and equal(self.target, low if self.goal == "max" else high):
            raise self._error(
                f"the target {self.target} is the worst end of the range, so every candidate "
                "would pass it. Is the goal the right way round?"
            )

    def _check_values(self) -> None:
        if self.values is None:
            if self.otherwise is not None:
                raise self._error("`otherwise` needs `values`, such as values = { J48 = 1 }.")
            return
        if not isinstance(self.values, Mapping):
            raise self._error("`values` takes a number for each candidate: values = { J48 = 1 }.")
        values = {}
        for candidate, value in self.values.items():
            if isinstance(value, Mapping):
                dotted = ".".join([candidate, *list(value)[:1]])
                raise self._error(f'put a name with a dot in quotes, as "{dotted}" = 1.')
            as_number = float(value) if isinstance(value, bool) else value
            values[str(candidate)] = self._number(f"the value of {candidate}", as_number)
        object.__setattr__(self, "values", values)

    def _number(self, key: str, value: object) -> float:
        if isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) <= LARGEST:
            return float(value)
        raise self._error(f"{key} is {value!r}. Write a finite number, without quotes or unit.")

    def _error(self, problem: str) -> InputError:
        return InputError(f"Criterion {self.name!r}: {problem}")


class Guessed(Criterion):
    """A criterion whose goal `init` could not tell, and which nobody has confirmed since."""


def assumption(criteria: Iterable[Criterion]) -> str:
    """'assuming that higher value is better', for the goals that are still guesses; else ''."""
    guessed = [c for c in criteria if isinstance(c, Guessed)]
    ways = [f"{'higher' if c.goal == 'max' else 'lower'} {c.name}" for c in guessed]
    return f"assuming that {listing(ways)} {'are' if ways[1:] else 'is'} better" if ways else ""

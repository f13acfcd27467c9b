"""Call the user's function, check what it returns, and keep every row that was paid for."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mceval.base.errors import InputError, suggestion
from mceval.base.files import PathLike
from mceval.base.journal import run_tasks
from mceval.base.journal_folder import records_cases
from mceval.base.words import listing
from mceval.decision.racing.schedule import CASE_NAMES, FOLD_NAMES, RUN_NAMES, Schedule, as_name
from mceval.results.table import folded

Evaluate = Callable[
    [list[Any], Any], pd.DataFrame | Iterable[Mapping[str, Any]] | Mapping[str, Any]
]

KEYS = {"case": CASE_NAMES, "run": RUN_NAMES, "fold": FOLD_NAMES}
CANDIDATE_NAMES = ("candidate", "model", "name")
EXAMPLE = 'such as {"candidate": name, "case": case, "accuracy": 1}'


@dataclass(eq=False)
class Ledger:
    """What has been evaluated.

    Attributes:
        candidates: Each candidate as the user gave it, by its name.
        needed: The columns that every call must return.
        failed: The column that marks failed rows, which need no other.
        have: How many batches each candidate has had.
        reused: Whether any rows came from the folder.
        contents: The digests of the cases' columns, taken before `evaluate` can alter a record.
        unchecked: Whether the folder had no such digests to compare them with.
    """

    evaluate: Evaluate
    candidates: Mapping[str, Any]
    schedule: Schedule
    needed: Sequence[str]
    failed: str
    description: Mapping[str, Any]
    folder: PathLike | None
    n_jobs: int | None
    have: dict[str, int] = field(default_factory=dict)
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    reused: bool = False
    contents: dict[str, str] = field(init=False, default_factory=dict)
    unchecked: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        if self.folder is not None:
            self.contents = self.schedule.contents()
            self.unchecked = bool(self.contents) and not records_cases(self.folder)

    def cases(self, name: str) -> int:
        return int(self.schedule.ends[self.have.get(name, 0)])

    @property
    def spent(self) -> int:
        return sum(map(self.cases, self.have))

    def price(self, names: Iterable[str], batches: int) -> int:
        """The evaluations that it takes to bring these candidates up to so many batches."""
        return sum(max(int(self.schedule.ends[batches]) - self.cases(name), 0) for name in names)

    def rows_of(self, names: Sequence[str], batches: int) -> pd.DataFrame:
        """These candidates' rows in the first so many batches."""
        key = next(key for key in KEYS if key in self.rows)
        cases = self.schedule.names[: self.schedule.ends[batches]]
        return self.rows[self.rows["candidate"].isin(names) & self.rows[key].isin(cases)]

    def buy(self, names: Sequence[str], batches: int, report: Callable[[int], object]) -> None:
        """Evaluate what these candidates lack of so many batches."""
        from joblib import effective_n_jobs

        # A call for each candidate can be saved as soon as it is paid for, and run beside others.
        apart = self.folder is not None or effective_n_jobs(self.n_jobs) > 1
        tasks = {}
        for number in range(min(self.have.get(name, 0) for name in names), batches):
            due = [name for name in names if self.have.get(name, 0) <= number]
            for group in [[name] for name in due] if apart else [due]:
                who = {name: self.candidates[name] for name in group}
                call = (self.evaluate, who, *self.schedule.batch(number), self.needed, self.failed)
                tasks[json.dumps([*group, number])] = call
        if not tasks:
            return
        before, price, counts = self.spent, self.price(names, batches), []

        def advance(done: int, total: int) -> None:
            counts.append(done)
            report(before + price * done // total)

        new = run_tasks(
            _call,
            tasks,
            description=self.description,
            cases=self.contents,
            folder=self.folder,
            n_jobs=self.n_jobs,
            progress=advance,
        )
        self.rows = pd.concat([self.rows, new], ignore_index=True) if self.have else new
        self.have |= {name: max(batches, self.have.get(name, 0)) for name in names}
        self.reused |= counts[0] > 0


def _call(
    evaluate: Evaluate,
    who: Mapping[str, Any],
    batch: list[Any] | pd.DataFrame,
    cases: list[str],
    needed: Sequence[str],
    failed: str,
) -> dict[str, Any]:
    """The rows of one call, under the usual keys. Wrong rows are refused, and so never saved."""
    rows = _as_frame(evaluate(list(who.values()), batch.copy()))
    columns = {str(name): _savable(values) for name, values in rows.items()}
    spelt = {folded(name) for name in columns}
    all_failed = failed in rows and all(rows[failed].notna()) and all(rows[failed])
    for name in needed:
        if folded(name) not in spelt and not all_failed:
            raise InputError(f"evaluate returned no column {name!r}. {suggestion(name, columns)}")
    metrics = {folded(name) for name in needed}
    free = {name: values for name, values in columns.items() if folded(name) not in metrics}
    by, candidates = _key(free, list(who), CANDIDATE_NAMES, "candidate")
    del free[by], columns[by]
    key, found = _key(free, cases, [name for names in KEYS.values() for name in names], "case")
    if folded(key) == "dataset":
        raise InputError(
            "A race cannot score each data set alone, as decide does. To take them as cases, with "
            'limits on the mean over them, call the column "case".'
        )
    del columns[key]
    pairs = set(zip(candidates, found, strict=True))
    if gaps := [f"{name} on {case}" for name in who for case in cases if (name, case) not in pairs]:
        raise InputError(
            f"evaluate returned no row for {listing(gaps, most=3)}. Return one for each candidate "
            'and case; where one fails, say so in a column "failed".'
        )
    kind = next((kind for kind, names in KEYS.items() if folded(key) in names), "case")
    kind = "case" if kind in columns else kind  # seeds, each with runs of its own
    return {"candidate": candidates, kind: found, **columns}


def _as_frame(returned: object) -> pd.DataFrame:
    if isinstance(returned, pd.DataFrame):
        named = [name for name in returned.index.names if name and name not in returned]
        return returned.reset_index(named) if named else returned
    rows: Any = returned
    if isinstance(returned, Iterable) and not isinstance(returned, Mapping | str):
        rows = list(returned)
    try:
        if len(frame := pd.DataFrame(rows)):
            return frame
    except (ValueError, TypeError):
        pass
    raise InputError(
        f"evaluate returned {repr(rows)[:60]}. It must return a DataFrame or a list of records, "
        f"with a row for each candidate and case, {EXAMPLE}."
    )


def _savable(values: "pd.Series[Any]") -> Any:
    """Numbers, flags or text. A transcript that is a list must not cost the rows beside it."""
    array = values.to_numpy()
    if array.dtype.kind in "fiub":
        return array
    cells = [None if blank else x for x, blank in zip(array, values.isna(), strict=True)]
    if all(x is None or pd.api.types.is_number(x) or pd.api.types.is_bool(x) for x in cells):
        return [float("nan") if x is None else float(x) for x in cells]
    return pd.Series([x if x is None else str(x) for x in cells], dtype=object).to_numpy()


def _key(
    columns: Mapping[str, Any], asked: list[str], usual: Sequence[str], what: str
) -> tuple[str, list[str]]:
    """The column that names the candidates or the cases, and its cells as text."""
    wanted, places = set(asked), {folded(name): place for place, name in enumerate(usual)}
    ranked = sorted(columns, key=lambda name: places.get(folded(name), len(places)))
    cells = {name: [as_name(x) for x in columns[name]] for name in ranked}
    if what in columns:
        ranked = [what]
    if fits := next((name for name in ranked if set(cells[name]) == wanted), None):
        return fits, cells[fits]
    near = [n for n in ranked if folded(n) in places or len(wanted & set(cells[n])) > 1]
    if not near:
        raise InputError(
            f"No column that evaluate returned names the {what}s that it was asked for. It has "
            f"{listing(map(repr, columns)) or 'no other'}. Return rows {EXAMPLE}."
        )
    given = dict.fromkeys(cells[near[0]])
    extra, lacking = [x for x in given if x not in wanted], [x for x in asked if x not in given]
    faults = [f"has {listing(extra, most=3)}, which it was not asked for"] if extra else []
    if lacking:
        faults.append(f"lacks {listing(lacking, most=3)}")
    raise InputError(
        f"evaluate returned the wrong {what}s: its column {near[0]!r} {', and '.join(faults)}. "
        "Return rows for exactly the names and the batch that it is given."
    )

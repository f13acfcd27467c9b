"""DEA, data envelopment analysis (Charnes, Cooper and Rhodes): eq. 2.1 of Lavesson and Davidsson.

    efficiency(c) = max over u, v ≥ 0 of  u·y(c) / v·x(c),  while no candidate's ratio passes 1

The outputs y are the criteria to maximize and the inputs x those to minimize, both raw. Each
candidate gets the weights that flatter it most, and 1 is best. `dea_program` states the linear
program for one candidate; `dea_sweep` solves it for many, fast.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.criteria.scale import Scale
from mceval.scoring.dea_program import PRECISION, Program
from mceval.scoring.pareto import pareto

Returns = Literal["constant", "variable"]


def inputs_and_outputs(values: Floats, scale: Scale, names: list[str]) -> tuple[Floats, Floats]:
    """Split candidates × criteria by goal, or say why DEA is undefined for them."""
    inputs, outputs = values[:, scale.sign < 0], values[:, scale.sign > 0]
    for part, goal in ((inputs, "min"), (outputs, "max")):
        if not part.size:
            raise InputError(f'it is a ratio, and needs a criterion with goal = "{goal}".')
    if (values < 0).any():
        row, column = np.argwhere(values < 0)[0]
        value = f"{scale.names[column]} = {values[row, column]:g}"
        raise InputError(f"it takes no negative value, and {names[row]} has {value}.")
    if not inputs.any(axis=1).all():
        name = names[inputs.any(axis=1).argmin()]
        raise InputError(f'it would divide by zero, as {name} has 0 on every "min" criterion.')
    if not outputs.any():
        raise InputError('every candidate has 0 on every "max" criterion.')
    return inputs, outputs


def efficiency(inputs: Floats, outputs: Floats, returns: Returns = "constant") -> Floats:
    """Each row's input-oriented efficiency, to within 1e-7."""
    from mceval.scoring.dea_sweep import sweep  # HiGHS takes long to load

    # Sorted and without copies, so that the order of the rows cannot move a last digit.
    rows, original = np.unique(np.hstack([inputs, outputs]), axis=0, return_inverse=True)
    x, y = np.hsplit(rows, [inputs.shape[1]])
    front = pareto(np.hstack([-x, y]))  # nobody else can be a peer
    variable = returns == "variable"
    scores = np.full(len(x), np.nan) if variable else sweep(x, y, front)
    for row in np.flatnonzero(np.isnan(scores)):
        scores[row] = Program(x[row], y[row], x[front], y[front], variable).envelop()[0]
    return np.where(scores > 1 - PRECISION, 1.0, scores)[original]


def details(
    x: Floats, y: Floats, scores: Floats, returns: Returns, candidates: list[str], scale: Scale
) -> Iterator[dict[str, object]]:
    """For each row: its efficiency against the others alone, its peers, weights and slacks."""
    names = [scale.names[i] for i in np.argsort(scale.sign, kind="stable")]
    front, variable = np.flatnonzero(pareto(np.hstack([-x, y]))), returns == "variable"
    for row, score in enumerate(scores):
        program = Program(x[row], y[row], x[front], y[front], variable)
        theta, weights, intercept = program.envelop()
        shares, slacks = program.slacks(theta)
        if score == 1:
            others = np.arange(len(x)) != row
            score = max(1.0, Program(x[row], y[row], x[others], y[others], variable).envelop()[0])
        yield {
            "super_efficiency": score,
            "peers": {candidates[front[j]]: float(shares[j]) for j in np.flatnonzero(shares)},
            "weights": dict(zip(names, weights.tolist(), strict=True)),
            "intercept": intercept,
            "slacks": dict(zip(names, slacks.tolist(), strict=True)),
        }

"""DEA, data envelopment analysis (Charnes, Cooper and Rhodes): eq. 2.1 of Lavesson and Davidsson.

    efficiency(c) = max over u, v ≥ 0 of  u·y(c) / v·x(c),  while no candidate's ratio passes 1

The outputs y are the criteria to maximize and the inputs x those to minimize, both raw. Each
candidate gets the weights that flatter it most, and 1 is best. `dea_program` states the linear
program for one candidate; `dea_sweep` solves it for many, fast.
"""

from typing import Literal

import numpy as np

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats
from mceval.criteria.scale import Scale
from mceval.scoring.dea_program import PRECISION, Envelopment, envelop, slacks
from mceval.scoring.pareto import pareto

Returns = Literal["constant", "variable"]


def inputs_and_outputs(values: Floats, scale: Scale, names: list[str]) -> tuple[Floats, Floats]:
    """Split candidates × criteria by goal, or say why DEA is undefined for them."""
    inputs, outputs = values[:, scale.sign < 0], values[:, scale.sign > 0]
    for part, goal in ((inputs, "min"), (outputs, "max")):
        if not part.size:
            raise InputError(f'it is a ratio, and needs a criterion with goal = "{goal}".')
    for row, column in np.argwhere(values < 0)[:1]:
        raise InputError(
            f"it takes no negative value, and {names[row]} has "
            f"{scale.names[column]} = {values[row, column]:g}."
        )
    for row in np.flatnonzero(~inputs.any(axis=1))[:1]:
        raise InputError(
            f'it would divide by zero, as {names[row]} has 0 on every "min" criterion.'
        )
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
    scores = sweep(x, y, front) if returns == "constant" else np.full(len(x), np.nan)
    for row in np.flatnonzero(np.isnan(scores)):
        scores[row] = envelop(x[row], y[row], x[front], y[front], returns == "variable").efficiency
    return np.where(scores > 1 - PRECISION, 1.0, scores)[original]


def super_efficiency(inputs: Floats, outputs: Floats, row: int, returns: Returns) -> float:
    """A row's efficiency against the others alone; ∞ if no mix of them makes its outputs."""
    others = np.arange(len(inputs)) != row
    x, y = inputs[others], outputs[others]
    return envelop(inputs[row], outputs[row], x, y, returns == "variable").efficiency


def explain(
    inputs: Floats, outputs: Floats, returns: Returns
) -> list[tuple[Envelopment, Floats, Floats]]:
    """For each row: its weights, the share of each row in its mix of peers, and its slacks."""
    front, variable = pareto(np.hstack([-inputs, outputs])), returns == "variable"
    explained = []
    for own in zip(inputs, outputs, strict=True):
        solved = envelop(*own, inputs[front], outputs[front], variable)
        shares = np.zeros(len(inputs))
        shares[front], left = slacks(
            *own, inputs[front], outputs[front], variable, solved.efficiency
        )
        explained.append((solved, shares, left))
    return explained

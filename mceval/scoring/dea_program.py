"""DEA's linear program for one candidate (x, y) against its possible peers (X, Y), on HiGHS.

    minimize θ  subject to  λX ≤ θx,  λY ≥ y,  λ ≥ 0,  and Σλ = 1 under variable returns

A mix λ of the peers makes the candidate's outputs from a share θ of its inputs. This is the dual of
the paper's ratio, so θ is the efficiency and the shadow prices are the weights.
"""

from typing import Any

import numpy as np

from mceval.base.errors import InputError
from mceval.base.tolerance import Floats

PRECISION = 1e-8
SOLVER_TOLERANCES: dict[str, Any] = {
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
_INFEASIBLE = 2  # linprog's status


class Program:
    """The constraints `matrix @ (λ / reach) ≤ θ·is_input − is_output`, in the candidate's units."""

    def __init__(self, x: Floats, y: Floats, peers_x: Floats, peers_y: Floats, variable: bool):
        self.x, self.variable, self.peers = x, variable, np.hstack([-peers_x, peers_y])
        # A peer that needs an input of which the candidate uses none cannot be in its mix.
        self.unused = peers_x[:, x == 0].sum(axis=1)
        own, peers = np.append(x, y), self.peers[self.unused == 0]
        # A solver's tolerances are absolute: on raw nanoseconds it returns zeros and calls that
        # success. So each criterion is measured in multiples of the candidate's own value.
        largest = np.abs(peers).max(axis=0, initial=0)
        self.units = np.where(own > 0, own, np.where(largest > 0, largest, 1.0))
        matrix = -(peers / self.units).T
        # Under constant returns a peer's size is free, so each is brought to the candidate's size.
        sizes = np.ones(len(peers)) if variable else matrix[: len(x)].max(axis=0, initial=0)
        self.reach = 1 / sizes
        self.matrix, inputs = matrix * self.reach, np.arange(len(own)) < len(x)
        self.is_input, self.is_output = (np.where(own > 0, side, 0.0) for side in (inputs, ~inputs))

    def envelop(self) -> tuple[float, Floats, float]:
        """θ; and the weights (inputs first) and intercept, with v·x = 1 and u·y + intercept = θ.

        θ is infinite if no mix of the peers makes the outputs.
        """
        cost = np.append(1.0, np.zeros(len(self.reach)))
        matrix = np.column_stack([-self.is_input, self.matrix])
        convex = np.append(0.0, self.reach) if self.variable else None
        # θ has no bound of its own: at θ = 0, one would take the shadow price that belongs to v.
        if (solved := _solve(cost, matrix, -self.is_output, convex, free=1)) is None:
            return np.inf, np.full(len(self.units), np.nan), np.nan
        weights = np.abs(solved.ineqlin.marginals) / self.units
        intercept = float(solved.eqlin.marginals[0]) if self.variable else 0.0
        # A high enough price on an unused input, which costs the candidate nothing, keeps the
        # ratios of the peers that were left out below 1 too.
        excess, out = self.peers @ weights + intercept, self.unused > 0
        weights[np.flatnonzero(self.x == 0)] += np.max(excess[out] / self.unused[out], initial=0)
        return max(float(solved.fun), 0.0), weights, intercept

    def slacks(self, efficiency: float) -> tuple[Floats, Floats]:
        """The second phase: with θ fixed, the mix λ that leaves most to spare, and what it leaves.

        Slacks (inputs first) are added up as shares of the candidate's own values, free of units.
        """
        bounds = (efficiency + 1e-10) * self.is_input - self.is_output
        convex = self.reach if self.variable else None
        if (solved := _solve(self.matrix.sum(axis=0), self.matrix, bounds, convex)) is None:
            raise InputError("the solver could not confirm its own optimum.")
        used = np.abs(self.matrix * solved.x).max(axis=0) > 10 * PRECISION
        shares, spare = np.zeros(len(self.peers)), solved.ineqlin.residual
        shares[self.unused == 0] = np.where(used, solved.x * self.reach, 0.0)
        return shares, np.where(spare > 10 * PRECISION, spare * self.units, 0.0)


def _solve(
    cost: Floats, matrix: Floats, bounds: Floats, sums_to_one: Floats | None, free: int = 0
) -> Any:
    """Minimize the cost. The first `free` variables may be negative. None if it is infeasible."""
    from scipy.optimize import linprog

    rows, ones = (None, None) if sums_to_one is None else ([sums_to_one], [1.0])
    signs = [(None if column < free else 0, None) for column in range(len(cost))]
    options: Any = SOLVER_TOLERANCES
    solved = linprog(cost, matrix, bounds, rows, ones, signs, method="highs", options=options)
    # linprog gives a model that HiGHS rejects the same status as an infeasible one.
    if solved.status == _INFEASIBLE and "infeasible" in solved.message:
        return None
    if not solved.success:
        raise InputError(
            "the solver failed, as it can where a criterion spans very many orders of magnitude: "
            f"{solved.message}"
        )
    return solved

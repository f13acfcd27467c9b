"""The noise within each of several data sets: what its true means might be, given its runs."""

import numpy as np

from mceval.base.tolerance import Floats, difference
from mceval.estimates.field import Field
from mceval.estimates.student import likely_variance, mirrored
from mceval.results.table import keys_of

BATCH_VALUES = 4_000_000


def noise_within(field: Field, overlap: float, size: int, rng: np.random.Generator) -> Floats:
    """Draws × data sets × candidates × criteria, around 0: `student` for all data sets at once.

    Rows with the same data set, run and fold share their z, which keeps whatever pairing there is.
    A candidate with one row on a data set gets no noise there. The variance is the likely one
    and not the safe one, as the spread over the data sets holds this noise once already.
    """
    from scipy.sparse import csr_array

    grid, (datasets, candidates, criteria) = field.grid, field.means.shape
    table, cell = grid.table, field.cells()
    unit = table.groupby(keys_of(table)[1:], dropna=False, observed=True).ngroup().to_numpy()
    n, units = np.bincount(cell), int(unit.max()) + 1
    rows = table[list(grid.metrics)].to_numpy(dtype=float)
    deviations = difference(rows, field.means.reshape(-1, criteria)[cell])
    deviations *= np.sqrt(likely_variance(n, overlap) / np.maximum(n - 1, 1))[cell, None]
    places = (cell[:, None] * criteria + np.arange(criteria)).ravel(), np.repeat(unit, criteria)
    matrix = csr_array((deviations.ravel(), places), shape=(field.means.size, units))

    half, batch = size // 2, max(1, BATCH_VALUES // units)
    sizes = np.diff([*range(0, half, batch), half])
    normal = np.hstack([np.asarray(matrix @ rng.standard_normal((units, s))) for s in sizes])
    df = np.maximum(n.reshape(datasets, candidates).max(axis=1, keepdims=True) - 1, 1)
    tails = np.sqrt(df / rng.chisquare(df, (datasets, half)))
    noise = normal.reshape(*field.means.shape, half) * tails[:, None, None]
    return np.moveaxis(mirrored(noise, size), -1, 0)

"""Estimates and effect sizes, worked by hand."""

import numpy as np
import pandas as pd
import pytest

from mceval.significance import compare, effects


def test_standard_effect_sizes_by_hand():
    a, b = np.array([2.0, 4, 6]), np.array([1.0, 2, 3])
    assert effects.mean_size(a, b, 0.05).effect == pytest.approx(2)
    assert effects.welch_size(a, b, 0.05).effect == pytest.approx(2 / 2.5**0.5 * (1 - 3 / 15))


def test_estimates_and_effects_by_hand():
    a, zeros = np.array([1.0, 2, -3, 8]), np.zeros(4)
    # The averages of two are −3, −1, −0.5, 1, 1.5, 2, 2.5, 4.5, 5 and 8; W₊ = 7 and W₋ = 3.
    results = pd.DataFrame(
        {"candidate": [*"aaaabbbb"], "dataset": [*"wxyz"] * 2, "x": [*a, *zeros]}
    )
    found = compare(results, "x").pairs[list(effects.Size._fields)]
    assert found.to_numpy().tolist() == [[1.75, -np.inf, np.inf, 0.4]]
    assert effects.sign_size(a, zeros, 0.05) == (1.5, -np.inf, np.inf, 0.25)
    assert effects.shift_size(a, zeros, 0.05).effect == (12 - 4) / 16

"""What the figures of stopping draw, read back from the axes. Expected values are by hand."""

import pandas as pd
import pytest
from matplotlib.colors import to_hex

import mceval
from mceval.plots import plan_curve, pvalue_paths, race_lanes
from mceval.plots.style import BAD, GOOD, NEUTRAL


def test_a_path_is_marked_where_it_first_dips():
    paths = {"never": [0.5, 0.05, 0.9], "recovers": [0.3, 0.01, 0.2], "stays": [0.04, 0.02, 0.01]}
    ax = pvalue_paths(pd.DataFrame(paths, [10, 20, 30]), 0.05)
    assert [line.get_color() for line in ax.lines[:3]] == [NEUTRAL, BAD, BAD]
    assert [dot.get_offsets().tolist() for dot in ax.collections] == [[[20, 0.01]], [[10, 0.04]]]
    assert "2 fell below the line, and 1 ended below it" in ax.get_title() + ax.get_title("left")


def test_more_data_is_read_in_multiples_of_what_ten_splits_had(root, table3):
    ax = plan_curve(mceval.plan(root / "data/runs/reuters.csv", table3))
    ax.figure.draw_without_rendering()
    [top] = ax.child_axes
    assert top.get_xlim() == pytest.approx([splits / 10 for splits in ax.get_xlim()])
    assert {"1", "50", "100"} <= {label.get_text() for label in top.get_xticklabels()}


def test_a_lane_is_as_long_as_its_evaluations():
    def evaluate(names, batch):
        return [
            {"candidate": name, "case": case, "right": int((case % 10 > 0) == (name == "good"))}
            for name in names
            for case in batch
        ]

    right = mceval.Criterion("right", "max", range=(0, 1))
    race = mceval.race(evaluate, ["poor", "good"], right, 500, progress=False)
    ax = race_lanes(race)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["good", "poor"]
    assert sum(bar.get_width() for bar in ax.patches) == race.evaluations < 1000
    assert [to_hex(bar.get_facecolor()) for bar in ax.patches] == [GOOD.lower(), NEUTRAL.lower()]
    assert [text.get_text() for text in ax.texts] == ["pick", "behind good"]

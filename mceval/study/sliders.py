"""Sliders for the weights and limits, with the decision worked out again at every move."""

import math
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets

from mceval.answers import decide
from mceval.base.answer import as_html
from mceval.base.errors import InputError
from mceval.criteria.file import Criteria, load, read_criteria
from mceval.results.read import Source, read_results

DRAWS = 5_000  # few enough to keep up with a hand


def sliders(results: Source, criteria: Criteria, **options: Any) -> Any:
    """A widget with a slider for each weight, and for each limit whose range is stated."""
    file = load(criteria)
    given = dict.fromkeys(("design", "test_fraction", "missing", "threshold")) | options
    results, options = file.applied(results, **given)
    table, stated = read_results(results), read_criteria(file)
    top = 2 * max(criterion.weight for criterion in stated)
    controls = [{"weight": _slider("weight", c.weight, 0, top)} for c in stated]
    for own, criterion in zip(controls, stated, strict=True):
        if criterion.range and isinstance(criterion.limit, int | float):
            own["limit"] = _slider("limit", criterion.limit, *criterion.range)
    answer = ipywidgets.HTML()
    answer.add_class("jp-RenderedHTMLCommon")  # JupyterLab's look for tables

    def update(_: object = None) -> None:
        try:
            moved = [
                replace(criterion, **{key: slider.value for key, slider in own.items()})
                for criterion, own in zip(stated, controls, strict=True)
            ]
            decision = decide(table, moved, draws=DRAWS, **options)
        except InputError as error:
            answer.value = as_html(str(error), {}, ())
            return
        leading = next(iter(decision.tables().values())).head(6)
        answer.value = as_html(decision.verdict, {"": leading}, ())

    rows = []
    for criterion, own in zip(stated, controls, strict=True):
        name = ipywidgets.HTML(escape(criterion.name), layout={"width": "8em"})
        rows.append(ipywidgets.HBox([name, *own.values()]))
        for slider in own.values():
            slider.observe(update, "value")
    update()
    return ipywidgets.VBox([*rows, answer])


def _slider(name: str, value: float, low: float, high: float) -> Any:
    """Its steps are round, and one of them is the stated value, so that a hand can return to it."""
    step = 10.0 ** math.floor(math.log10((high - low) / 50))
    start = value - math.floor(round((value - low) / step, 6)) * step
    return ipywidgets.FloatSlider(
        value,
        min=max(round(start, 12), low),
        max=high,
        step=step,
        readout_format=".4g",
        description=name,
        continuous_update=False,
    )

"""`compare`: from a results table to tested differences, in one call."""

from dataclasses import replace
from typing import get_args

import pandas as pd

from mceval.base.errors import InputError, choose
from mceval.base.options import COLUMN, NAME, option, reading
from mceval.base.words import listing
from mceval.criteria.criterion import Criterion
from mceval.criteria.statistic_names import spelled
from mceval.estimates.binding import bind, find_source
from mceval.estimates.designs.design import Design
from mceval.estimates.designs.detection import choose_design
from mceval.estimates.evidence import Evidence
from mceval.estimates.gathering import table_of_metric
from mceval.estimates.measuring import measure
from mceval.estimates.predictions import direction_of_predicted, metrics_from
from mceval.estimates.threshold import Threshold, checked
from mceval.results.cases import has_predictions, standard_errors
from mceval.results.direction import direction
from mceval.results.facts import facts_of
from mceval.results.grid import Goal, Missing
from mceval.results.read import Source
from mceval.results.reader.names import is_spread
from mceval.results.table import find_metric, metrics_of
from mceval.significance import cautions
from mceval.significance.bayes import DRAWS
from mceval.significance.catalogue import TESTS
from mceval.significance.comparison import Comparison
from mceval.significance.on_estimates import Differences, withholding_doubted
from mceval.significance.on_runs import by_named_test
from mceval.significance.settings import (
    Settings,
    check_numbers,
    choose_correction,
    choose_omnibus,
    choose_test,
)
from mceval.significance.signed_rank import Zeros

MOST_CANDIDATES = 300
MOST_AGAINST_BASELINE = 10_000


def compare(
    results: Source,
    metric: str | None = None,
    *,
    minimize: bool | None = None,
    design: str | None = None,
    test_fraction: float | None = None,
    test: str | None = None,
    omnibus: str | None = None,
    correction: str = "holm",
    alpha: float = 0.05,
    baseline: str | None = None,
    rope: float | None = None,
    zeros: str = "drop",
    missing: Missing = "error",
    draws: int = DRAWS,
    seed: int = 0,
    statistic: str = "mean",
    surrogate: str | None = None,
    per: str | None = None,
    threshold: Threshold = None,
) -> Comparison:
    """Test which candidates differ on a metric, with the test that the design calls for.

    Args:
        results: A results table, or the path of a file that holds one.
        metric: The column to compare. It may be left out if there is only one.
        minimize: Whether lower values are better. By default the metric's name, unit or tool
            tells, as for ``mceval init``. If none does, the verdict says only which is higher.
        design: ``cases``, ``datasets``, ``resampled``, ``paired``, ``independent`` or ``suite``.
            The first three are recognized from the table; the others must be stated.
        test_fraction: The share of the data set that each run tests on, if the table has neither
            folds nor split sizes.
        test: The test of each pair, in place of the design's own: ``wilcoxon``, ``sign``,
            ``paired-t``, ``corrected-t``, ``5x2cv``, ``5x2cv-f``, ``mcnemar``, ``nemenyi``,
            ``bonferroni-dunn``, ``mean-ranks``, ``mann-whitney``, ``welch`` or ``variance-f``.
        omnibus: The test of all candidates at once, in place of the one that goes with `test`:
            ``friedman``, ``iman-davenport``, ``rm-anova``, ``kruskal-wallis``, ``anova`` or
            ``none``.
        correction: For the number of pairs: ``holm``, ``shaffer``, ``hochberg``, ``bh``
            (Benjamini–Hochberg), ``bonferroni`` or ``none``.
        alpha: The significance level. All tests are two-sided.
        baseline: Test each candidate against this one only. It raises the limit on candidates
            from 300 to 10,000.
        rope: The largest difference that is too small to matter, in the metric's units. It adds
            a Bayesian test of each pair.
        zeros: What Wilcoxon's test does with zero differences: ``drop``, ``pratt`` or ``split``.
        missing: What to do about gaps: ``error``, ``drop`` or ``worst``.
        draws: The number of draws in the Bayesian signed-rank test.
        seed: Seeds those draws, and any permutation test.
        statistic: What to compare: the ``mean``, ``median``, ``iqm``, or a percentile such as
            ``p95``. With several data sets, it is taken of the runs within each.
        surrogate: A column that stands in where the metric is blank, such as a judge's rating.
        per: A column to divide by, to compare the ratio of the two sums.
        threshold: With true labels and scores, the score from which a case counts as positive.

    Raises:
        InputError: If the results or the arguments cannot give a trustworthy answer.
    """
    check_numbers(alpha, rope, draws, seed)
    table, design, test_fraction = table_of_metric(results, metric, design, test_fraction)
    metric = _only_metric(table) if metric is None else find_source(table, metric)
    names = list(table["candidate"].unique())
    _check_count(names, baseline is not None)
    chosen = choose_design(table, design, test_fraction)
    baseline = None if baseline is None else choose(baseline, names, "candidate")
    way = direction(table, metric) if metric in table else direction_of_predicted(metric)
    goal: Goal = way.goal if minimize is None else "min" if minimize else "max"
    wanted = Criterion(metric, goal, statistic=spelled(statistic), per=per, surrogate=surrogate)
    [criterion] = bind(table, [wanted])[1]
    if (cut := checked(threshold, table)) == "best":
        raise InputError(
            f"The best threshold depends on your criteria, so {option('threshold', 'best')} is for "
            "score, decide and report. Give a number, or compare auc."
        )
    evidence = measure(table, [criterion], chosen, missing, cut)
    names, chosen = evidence.candidates, evidence.design or chosen
    _check_count(names, baseline is not None)
    if baseline is not None and baseline not in names:
        raise InputError(f"The baseline {baseline} has no values of {metric}. Choose another.")
    if evidence.n == 1 and metric not in standard_errors(table):
        raise InputError(
            f"Each candidate has one value of {metric} and no standard error, which cannot show "
            f"how much it varies. Compare {listing(standard_errors(table), last='or')}."
        )
    differences = Differences(evidence, chosen, 0)
    default = differences.default_test
    test = choose_test(test, chosen, baseline is not None, rope is not None, default)
    settings = Settings(
        metric=metric,
        minimize=goal == "min",
        design=chosen,
        test=test,
        omnibus=choose_omnibus(omnibus, test, chosen, len(names)),
        correction=choose_correction(correction, test, baseline is not None),
        alpha=float(alpha),
        baseline=baseline,
        rope=None if rope is None else float(rope),
        zeros=choose(zeros, get_args(Zeros), "way to treat zero differences called"),
        draws=int(draws),
        seed=int(seed),
        assumed=minimize is None and not way.known and test != "variance-f",
        statistic=criterion.statistic,
        subject="" if criterion.is_mean else criterion.title,
    )
    found = _compared(differences, settings)
    notes = (*evidence.notes, *found._notes, *cautions.about_direction(settings, way))
    return replace(found, _notes=notes)


def usual_comparison(
    evidence: Evidence, design: Design, column: int, baseline: str | None
) -> Comparison:
    """What `compare` finds of one criterion, where nothing else is asked for."""
    differences, c = Differences(evidence, design, column), evidence.criteria[column]
    test = differences.default_test
    omnibus = choose_omnibus(None, test, design, len(evidence.candidates))
    subject = "" if c.title == c.name else c.label or c.title
    usual = Settings(c.called, c.goal == "min", design, test, omnibus, "holm", baseline=baseline)
    usual = replace(usual, statistic=c.statistic, subject=subject, fixed=True)
    return _compared(differences, usual)


def _compared(differences: Differences, settings: Settings) -> Comparison:
    named = differences.has_named_test
    if not named and (settings.test, settings.omnibus) == (differences.test, "none"):
        found = differences.compared(settings)
    elif named or differences.is_plain:
        found = by_named_test(differences.samples, settings, differences.evidence)
    else:
        raise InputError(
            f"{option('test')} and {option('omnibus')} choose among tests of a plain mean over "
            "independent cases, which this is not. Leave them out, for "
            f"{TESTS[differences.test].title}."
        )
    return withholding_doubted(found, differences)


def _only_metric(table: pd.DataFrame) -> str:
    facts, advice = facts_of(table), ""
    if has_predictions(table):
        metrics = list(metrics_from(table))
    else:
        metrics = [*metrics_of(table), *(c for c in facts.unread if c in table)]
        if not metrics:
            raise InputError("The results hold no column of numbers to compare.")
        # Nobody means the spread beside the one measure, or what a tool adds to it.
        asides = (*facts.asides, *standard_errors(table).values())
        measures = [m for m in metrics if not is_spread(m) and m not in asides]
        if len(measures or metrics) == 1:
            return find_metric(table, (measures or metrics)[0])
        advice = facts.doubt or facts.hint
    choices = listing(metrics, most=20, last="or")
    raise InputError(f"Name the metric with {option('metric', NAME)}: {choices}. {advice}".strip())


def _check_count(names: list[str], has_baseline: bool) -> None:
    k = len(names)
    if k < 2:
        raise InputError(
            f"A comparison needs two or more candidates, but only {listing(names)} has results. "
            f"If another column tells them apart, name it with {reading(candidate=COLUMN)}."
        )
    if k > (MOST_AGAINST_BASELINE if has_baseline else MOST_CANDIDATES):
        raise InputError(
            f"There are {k:,} candidates. The limit is {MOST_CANDIDATES} for all pairs, and "
            f"{MOST_AGAINST_BASELINE:,} to test each against one with {option('baseline', NAME)}. "
            "Check which column names them, or compare the best few."
        )

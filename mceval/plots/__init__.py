"""Every figure. A plot takes a computed result and an `ax`, and returns the `ax`."""

from mceval.plots.coverage import interval_coverage, limit_breaches
from mceval.plots.critical_difference import critical_difference
from mceval.plots.decision import cef_intervals, first_places, rank_probabilities, weight_sweep
from mceval.plots.evolution import diversity, intervals, population, progress
from mceval.plots.niche import budget_map, niche_map, scale_up
from mceval.plots.pairwise import pairwise_matrix
from mceval.plots.posteriors import posterior, posterior_bars
from mceval.plots.profiles import performance_profiles
from mceval.plots.region import acceptable_region, against_limit
from mceval.plots.repeated_runs import false_positive_curves, run_dots
from mceval.plots.resampling import scatter_of_estimates, split_diagram
from mceval.plots.rules import against_a_limit, leads, rule_regions, search_progress
from mceval.plots.scoring import dea_frontier, rank_moves, score_shares
from mceval.plots.stopping import plan_curve, pvalue_paths, race_lanes
from mceval.plots.thresholds import cef_by_threshold, roc, value_by_threshold

__all__ = [
    "acceptable_region",
    "against_a_limit",
    "against_limit",
    "budget_map",
    "cef_by_threshold",
    "cef_intervals",
    "critical_difference",
    "dea_frontier",
    "diversity",
    "false_positive_curves",
    "first_places",
    "interval_coverage",
    "intervals",
    "leads",
    "limit_breaches",
    "niche_map",
    "pairwise_matrix",
    "performance_profiles",
    "plan_curve",
    "population",
    "posterior",
    "posterior_bars",
    "progress",
    "pvalue_paths",
    "race_lanes",
    "rank_moves",
    "rank_probabilities",
    "roc",
    "rule_regions",
    "run_dots",
    "scale_up",
    "scatter_of_estimates",
    "score_shares",
    "search_progress",
    "split_diagram",
    "value_by_threshold",
    "weight_sweep",
]

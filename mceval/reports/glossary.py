"""What the report's terms mean, in plain words, so that each part can explain those it uses."""

import re

# Each term, a pattern that finds it in a text, and its meaning.
_TERMS = [
    ("CEF", r"\bCEF\b", "the overall score, from 0 to 1, with each criterion weighted as asked."),
    (
        "Limit",
        r"\blimits?\b|qualif",
        "a must. A candidate that breaks one does not qualify, and scores 0; where each data set "
        "is scored alone, it scores 0 on that data set.",
    ),
    (
        "Certified",
        r"\bcertified\b",
        "a check of all the candidates passes it on every limit. That holds the chance of passing "
        "any candidate that breaks a limit at 5%, so it is stricter than a probability of 95%.",
    ),
    (
        "Expected CEF",
        r"expected[ _]CEF",
        "the score averaged over all that may be true, given these results. The pick has the "
        "highest, so a safe candidate can beat one that is more often first.",
    ),
    ("Observed CEF", r"observed CEF", "the score of the results as they came out (cef in files)."),
    ("Sampling error", r"sampling error", "how results would differ with other cases or runs."),
    ("Selection bias", r"selection bias", "whoever is chosen as best looks better than it is."),
    ("Chance to be best", r"p_best|chance to be best", "that of truly having the highest CEF."),
    (
        "Chance to qualify",
        r"p_feasible|chance to qualify",
        "that of truly meeting every limit (p_feasible); across data sets, on any given one.",
    ),
    ("Weight", r"\bweights?\b", "how much a criterion counts in the score."),
    ("Break-even weight", r"break-even", "one at which another candidate becomes the pick."),
    ("Range", r"\brange\b", "the values of a criterion that score 0 and 1."),
    ("Target", r"\btarget\b", "a value that is good enough: any better one scores 1."),
    ("Threshold", r"\bthresholds?\b", "the score from which a classifier calls a case positive."),
    ("Surrogate", r"surrogate|as estimated with", "a cheap stand-in, corrected by true values."),
    ("Interval", r"\bintervals?\b", "where the true value is likely to lie."),
    (
        "Split, or fold",
        r"\b(splits?|folds?)\b",
        "one way of dividing the data into a part to learn from and a part to test on.",
    ),
    ("Cluster", r"\bclusters?\b", "a group of cases that belong together, and so count as one."),
    ("Suite", r"\bsuite\b", "a fixed list of data sets or tasks. Only the runs on each vary."),
    (
        "Interquartile mean",
        r"interquartile|\biqm\b",
        "the mean of the middle half of the values, which no extreme one can sway.",
    ),
    ("Percentile", r"percentile", "the value below which that share of the results lies."),
    ("Standard error", r"standard errors?", "how far a measured mean typically is from the truth."),
    ("Design", r"\bdesign\b", "how the results came about, which settles the sampling error."),
    (
        "Draws",
        r"\bdraws?\b|Monte Carlo",
        "simulated versions of what may be true. The seed makes them repeatable, and the Monte "
        "Carlo error is how far another seed would move a probability.",
    ),
    (
        "Statistically significant",
        r"significan|t-test|Wilcoxon|McNemar|Friedman|Whitney|p-value|\bp [=<]|α",
        "too large a difference for sampling error alone. A test's p-value is how often that "
        "would give one as large, and it must be below α.",
    ),
    (
        "Correction",
        r"Holm|Bonferroni|adjusted p",
        "a stricter bar for each pair, as among many pairs some would differ by chance.",
    ),
]


def terms_in(text: str) -> dict[str, str]:
    """The terms that a text uses, with their meanings."""
    return {
        term: meaning for term, found, meaning in _TERMS if re.search(found, text, re.IGNORECASE)
    }

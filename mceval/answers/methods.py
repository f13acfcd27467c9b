"""How a decision was reached: one line for the table, and a paragraph for a paper."""

from collections.abc import Iterator

from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.decision.choice import Choice
from mceval.decision.simulation import LEVEL
from mceval.estimates.evidence import Evidence


def basis(choice: Choice) -> str:
    """One line on where the probabilities come from."""
    draws, seed = choice.posterior.draws, choice.posterior.seed
    if draws == 1:
        return ""
    return (
        f"{designs(choice.evidence)} cef is of the observed means; the rest comes from {draws:,} "
        f"draws (seed {seed}, {choice.weights} weights), with a Monte Carlo error of about "
        f"{choice.error:.4f}."
    ).strip()


def designs(evidence: Evidence) -> str:
    """Each table's design, and why."""
    return " ".join(
        f"{f'{part.source}: design' if evidence.parts else 'Design'} {own.name}, as {own.reason}."
        for part in evidence.experiments
        if (own := part.design)
    )


def methods(choice: Choice) -> str:
    """The criteria, the model of uncertainty and the settings, as a paper would give them."""
    from importlib.metadata import version  # most decisions start without it

    evidence, scale, posterior = choice.evidence, choice.evidence.scale, choice.posterior
    criteria = "; ".join(map(_criterion, scale.criteria, scale.weights))
    metrics = "mean metrics" if all(c.is_mean for c in scale.criteria) else "metrics"
    sentences = [
        f"Each candidate's {metrics} were scored with the candidate evaluation function (CEF) of "
        "Lavesson and Davidsson (2008): a weighted sum of normalized metrics that is 0 "
        f"{'on a data set where' if choice.by_dataset else 'if'} any limit is broken. "
        f"The criteria were {criteria}.",
        evidence.treatment,
        *_sampling(evidence),
        evidence.labelling.method,
    ]
    if counted := [each.criterion.called for each in evidence.measurements if each.is_counted]:
        sentences.append(
            f"The draws of {listing(counted)} were given at least the binomial variance of their "
            "distinct test cases."
        )
    if helped := [c.called for c in scale.criteria if c.surrogate]:
        sentences.append(
            f"For {listing(helped)}, the surrogate was corrected by prediction-powered inference "
            "with a tuned weight (Angelopoulos, Duchi and Zrnic, 2023)."
        )
    if choice.weights != "stated":
        kept = "that keep the stated order" if choice.weights == "ordered" else "that sum to 1"
        sentences.append(f"Weights were drawn uniformly from all those {kept}.")
    if posterior.draws > 1:
        corrected = ", and its estimates were corrected for that choice" if choice.design else ""
        sentences.append(
            f"The candidate with the highest expected CEF was picked{corrected}. "
            f"Probabilities and central {LEVEL:.0%} intervals come from {posterior.draws:,} "
            f"draws (seed {posterior.seed}; Monte Carlo standard error about {choice.error:.4f}), "
            "and tied candidates share a draw."
        )
    sentences.append(f"The analysis used mceval {version('mceval')}.")
    return " ".join(filter(None, sentences))


def _criterion(criterion: Criterion, weight: float) -> str:
    parts = [criterion.title] if criterion.title != criterion.called else []
    parts += [f"{criterion.goal}imized", f"weight {number(weight, 3)}"]
    if criterion.range:
        parts.append(f"range {criterion.range[0]:g} to {criterion.range[1]:g}")
    else:
        parts.append("scaled by the candidates' extremes")
    if criterion.limit is not None:
        parts.append(f"limit {criterion.limit_text}")
    if criterion.target is not None:
        parts.append(f"target {criterion.target:g}")
    return f"{criterion.called} ({', '.join(parts)})"


def _sampling(evidence: Evidence) -> Iterator[str]:
    """What each table gave, and then each way of drawing once."""
    for part in evidence.experiments:
        what = f" for {listing(c.called for c in part.criteria)}" if evidence.parts else ""
        if part.design:
            yield f"The results{what} were taken {part.design.over(part.n, part.grid)}."
        else:
            yield f"With one value a candidate{what}, sampling error could not be estimated."
    yield from dict.fromkeys(p.design.how_drawn(p.n) for p in evidence.experiments if p.design)

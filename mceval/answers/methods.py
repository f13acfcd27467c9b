"""How a decision was reached: one line for the table, and a paragraph for a paper."""

from mceval.base.words import listing, number
from mceval.criteria.criterion import Criterion
from mceval.decision.choice import Choice
from mceval.decision.simulation import LEVEL


def basis(choice: Choice) -> str:
    """One line on where the probabilities come from."""
    draws, seed = choice.posterior.draws, choice.posterior.seed
    if draws == 1:
        return ""
    design = f"Design {choice.design.name}, as {choice.design.reason}. " if choice.design else ""
    return (
        f"{design}cef is of the observed means; the rest comes from {draws:,} draws (seed {seed}, "
        f"{choice.weights} weights), with a Monte Carlo error of about {choice.error:.4f}."
    )


def methods(choice: Choice) -> str:
    """The criteria, the model of uncertainty and the settings, as a paper would give them."""
    scale, posterior = choice.evidence.scale, choice.posterior
    criteria = "; ".join(map(_criterion, scale.criteria, scale.weights))
    sentences = [
        f"Each candidate's {'mean ' * all(c.is_mean for c in scale.criteria)}metrics were scored "
        "with the candidate evaluation function (CEF) "
        "of Lavesson and Davidsson: a weighted sum of normalized metrics that is 0 "
        f"{'on a data set where' if choice.by_dataset else 'if'} any limit is broken. "
        f"The criteria were {criteria}.",
        choice.evidence.grid.treatment,
        _sampling(choice),
        choice.evidence.labelling.method,
    ]
    if counted := [each.criterion.name for each in choice.evidence.measurements if each.is_counted]:
        sentences.append(
            f"The draws of {listing(counted)} were given at least the binomial variance of their "
            "distinct test cases."
        )
    if choice.weights != "stated":
        kept = "that keep the stated order" if choice.weights == "ordered" else "that sum to 1"
        sentences.append(f"Weights were drawn uniformly from all those {kept}.")
    if posterior.draws > 1:
        corrected = ", and its outlook was corrected for that choice" if choice.design else ""
        sentences.append(
            f"The candidate with the highest expected CEF was picked{corrected}. "
            f"Probabilities and central {LEVEL:.0%} intervals come from {posterior.draws:,} "
            f"draws (seed {posterior.seed}; Monte Carlo standard error about {choice.error:.4f}), "
            "and tied candidates share a draw."
        )
    return " ".join(filter(None, sentences))


def _criterion(criterion: Criterion, weight: float) -> str:
    parts = [criterion.title] if criterion.title != criterion.name else []
    parts += [f"{criterion.goal}imized", f"weight {number(weight, 3)}"]
    if criterion.range:
        parts.append(f"range {criterion.range[0]:g} to {criterion.range[1]:g}")
    else:
        parts.append("scaled by the candidates' extremes")
    bounds = {"limit": criterion.limit, "target": criterion.target}
    parts += [f"{name} {value:g}" for name, value in bounds.items() if value is not None]
    return f"{criterion.name} ({', '.join(parts)})"


def _sampling(choice: Choice) -> str:
    if choice.design is None:
        return "With one value a candidate, sampling error could not be estimated."
    return choice.design.how_drawn(choice.evidence.n)

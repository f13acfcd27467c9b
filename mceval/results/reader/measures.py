"""What a metric's name says of it: whether more or less is better, and what kind of thing it is."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from mceval.results.facts import Goal
from mceval.results.reader.names import words

Kind = Literal["error", "loss", "time", "cost", "share", "merit", "rate", "vague"]

# An error cannot be below 0, while a loss can. A share lies between 0 and 1, or 0 and 100.
_TERMS: dict[Kind, str] = {
    "error": r"errors?|err|(log|hinge|hamming|one|pinball) ?loss|r?msl?e|sse|m(ed)?ae|s?mape|mase"
    r"|fpr|fnr|fdr|false (pos|neg|disc|alarm)\w*|incorrect|unclassified|[bm]?brier|ece"
    r"|perplexity|ppl|wer|cer|deviance|cross ?entropy|ce|mmce|misclassifications?"
    r"|(miss|failure) rate",
    "loss": r"\w*loss|nll|neg(ative)? log ?lik\w*|regret|aic|bic|igd|fid|violations?|rank"
    r"|toxicity|davies bouldin|drop|gap",
    "time": r"time|duration|runtime|(wall|cpu)time|latency|elapsed|tt|tet",
    "cost": r"cost|price|memory|mem|ram|size|parameters|params|[gm]?flops|energy|complexity",
    "share": r"b?acc|accuracy|auc|auroc|auprc|roc|prc|f1|f measure|precision|prec|recall|tpr|tnr"
    r"|sens(itivity)?|specificity|true (pos|neg)\w*|(win|success|pass|hit) ?rate",
    "merit": r"correct|(re)?solved|pass(ed)?|quality|exact match"
    r"|kappa|mcc|correlation|r2|rsq(uared)?|bleu|rouge|ndcg|map|mrr|m?iou|dice"
    r"|reward|return|success|hypervolume|psnr|ssim|cef|explainable|explained|log ?lik\w*"
    r"|reciprocal rank|effect size|survival( time)?|uptime|time (to|between) failures?",
    "rate": r"throughput|speedup|fps|qps",
    "vague": r"score|speed|top ?[15]",
}
_TERM = re.compile(r"\b(?:" + "|".join(f"(?P<{k}>{t})" for k, t in _TERMS.items()) + r")\b")
_LESS = ("error", "loss", "time", "cost")
# These say on what or how it was taken, and leave its meaning alone.
QUALIFIERS = re.compile(
    r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|cv|oob|fit|pred(ict(ion)?)?|infer(ence)?"
    r"|mean|avg|average|median|min|max|best|worst|final|last|total|peak|macro|micro|weighted"
    r"|rate|score|value|usage|taken|in|p?\d+|top ?\d+"
)
_TURNS = re.compile(
    r"reduc\w+|sav(ed|ings?)|improvement|decrease|gain|efficiency|avoided|survived|alive|remaining"
    r"|free|detect(ion|ed)"
)
_LOGARITHM = re.compile(r"^((test|val|mean|final) )?log\b|\b(log ?(2|10)|ln|db)\b")
# In "cost effectiveness" the last word names the thing, while in "loss mnist" it says where.
_QUALITY = re.compile(r"\w+(ness|ility|(?<!dist)(?<!vari)ance|ience|width)|benefit|capacity")
_ABSTRACT = re.compile(r"\w+(tion|ence|ity)|diff|delta")  # so too in "f1 degradation"


@dataclass(frozen=True)
class Meaning:
    """What a name says. `rest` holds the other words that may change it."""

    goal: Goal
    kind: Kind
    rest: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """As in English, the last known word before a preposition decides: a drop in accuracy."""
    if name in ("DROP", "GAP"):
        return None  # in capitals, each is a benchmark
    if " / " in name and {"min", "max"} <= set(map(guess_goal, name.split(" / "))):
        return None  # a column and its group disagree
    spelled = words(name.replace("@", " at "))
    if re.search(r"(?<!time )\bper (second|sec|s)\b", spelled):
        return Meaning("max", "rate")
    head = re.split(r" (?:at|in|on|per|with|after|to(?! fail)) ", spelled)[0]
    found = [(m, text) for text in (head, spelled) for m in list(_TERM.finditer(text))[::-1]]
    if not found:
        return Meaning("min", "cost", ("price",)) if re.search(r"[$€£] ?(/|per )", name) else None
    term, text = next((pair for pair in found if pair[0].lastgroup != "vague"), found[0])
    kind = next(kind for kind in _TERMS if kind == term.lastgroup)
    before = text[: term.start()].split()
    rest = tuple(word for word in text[term.end() :].split() if not QUALIFIERS.fullmatch(word))
    if kind == "vague":
        # A risk score or a golf score is no merit, and only the other words could tell.
        return Meaning("max", kind, (*(w for w in before if not QUALIFIERS.fullmatch(w)), *rest))
    if kind not in _LESS and rest and _ABSTRACT.fullmatch(rest[-1]):
        return Meaning("max", "vague", rest)
    if kind not in _LESS:
        is_complement = re.match(r"(?i)\s*(1 ?[-−–]|one[\W_]minus)", name)
        # A success is good only for whoever has it, and that may be an attacker.
        is_anothers = "success" in term[0] or any(word.startswith("attack") for word in before)
        whose = tuple(word for word in before if is_anothers and not QUALIFIERS.fullmatch(word))
        return Meaning("min", "error") if is_complement else Meaning("max", kind, whose)
    if rest and _QUALITY.fullmatch(rest[-1]):
        return Meaning("max", "vague", rest)
    # D² is the share of a loss that a model explains.
    if "d2" in before or any(map(_TURNS.fullmatch, (*before[-1:], *rest))):
        return Meaning("max", "merit")
    if kind == "error" and _LOGARITHM.search(spelled.replace(term[0], "_")):
        kind = "loss"  # it is below 0 without having been negated
    return Meaning("max" if {"neg", "negative"} & {*before} else "min", kind, rest)


def stated_goal(name: str) -> Goal | None:
    """What the name says outright, with an arrow or in words."""
    is_more = "↑" in name or bool(re.search(r"\b(higher|more|larger) (is )?better", words(name)))
    is_less = "↓" in name or bool(re.search(r"\b(lower|less|smaller) (is )?better", words(name)))
    if is_more == is_less:
        return None
    return "max" if is_more else "min"


def guess_goal(name: str) -> Goal | None:
    """Whether more or less is usually better for a metric of this name; None if it is unknown."""
    known = meaning(name)
    return stated_goal(name) or (known.goal if known else None)


def is_rate(name: str) -> bool:
    """Whether the column is named like a share of the cases, as an accuracy or an error rate is."""
    known = meaning(name)
    is_error_rate = re.search(
        r"\b(fpr|fnr|fdr|(error|miss|failure|pos\w*|neg\w*) rate)\b", words(name)
    )
    return known is not None and (known.kind == "share" or bool(is_error_rate))


def is_time(name: str) -> bool:
    """Whether the column is named like a duration."""
    known = meaning(name)
    return known is not None and known.kind == "time"

"""True labels and predictions in one spelling, and scores that rise with the positive label."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.results.cases import CASE, PREDICTION, SCORE, TRUTH, predictions_in
from mceval.results.reader.advice import Way
from mceval.results.reader.clusters import refuse_two
from mceval.results.reader.numerals import is_missing, is_number
from mceval.results.reader.sheet import Sheet, class_of, labels
from mceval.results.table import group_codes

_PAIRS = ("1 0", "1 -1", "t f", "y n", "positive negative", "pos neg", "+ -")


def settled(sheet: Sheet, positive: str, keep: Collection[str]) -> Sheet:
    """The joined sheet as `cases` describes it. `positive` is as typed, or ''."""
    sheet, spelling = _spelled(sheet)
    refuse_two(sheet, TRUTH, "true labels")
    sheet = replace(sheet, positive=_positive(sheet, spelling, positive))
    if PREDICTION in sheet.cells:
        sheet = _predicted(sheet, spelling)
    sheet = _scored(sheet, spelling)
    if SCORE in sheet.cells and sheet.cells[SCORE].dtype.kind == "f":
        sheet = _rising(sheet, spelling, SCORE in map(str.casefold, keep))
    count = counted(len(spelling), "distinct true value" if are_whole(spelling) else "label")
    remark = f"{sheet.positive} is positive" if sheet.positive else count
    return sheet.having(sheet.cells, remark=remark)


def measured(sheet: Sheet, positive: str) -> Sheet:
    """The joined sheet of a regression, as `cases` describes it."""
    if positive:
        raise sheet.error(f"the true values are measurements, so leave out {option('positive')}.")
    for name in (TRUTH, PREDICTION):
        if name in sheet.faults:
            raise InputError(sheet.faults[name].message)
    if sheet.units.get(TRUTH) != sheet.units.get(PREDICTION):
        raise sheet.error("the true values and the predictions are not in the same unit.")
    sheet = _only_with_truth(sheet, sheet.cells[TRUTH].isna().to_numpy(), "value")
    refuse_two(sheet, TRUTH, "true values")
    scores = [name for name in predictions_in(sheet.cells) if name != PREDICTION]
    return sheet.renamed({name: f"case_{name}" for name in scores})


def are_whole(classes: Collection[str]) -> bool:
    """Whether they are more than two whole numbers, which may be counts as well as classes."""
    return len(classes) > 2 and all(re.fullmatch(r"-?\d+", text) for text in classes)


def _only_with_truth(sheet: Sheet, empty: Flags, noun: str) -> Sheet:
    if not empty.any():
        return sheet
    candidates = sheet.cells["candidate"]
    if bare := sorted(set(candidates[empty].unique()) - set(candidates[~empty].unique())):
        raise sheet.error(f"there is no true {noun} in any row of {listing(bare)}. Add them.")
    lost = counted(sheet.cells[CASE][empty].nunique(), CASE)
    return sheet.having(sheet.cells[~empty], note=f"Left out, for lack of a true {noun}: {lost}.")


def _spelled(sheet: Sheet) -> tuple[Sheet, dict[str, str]]:
    """With each true label in its first spelling, and without the cases that have none."""
    written = labels(sheet.cells[TRUTH]).cat.categories
    # Among words, "none" and "NA" may be classes.
    are_words = any(not (is_missing(text) or is_number(class_of(text))) for text in written)
    spelling: dict[str, str] = {}
    for text in (text for text in written if (text and are_words) or not is_missing(text)):
        spelling.setdefault(class_of(text), class_of(text) if is_number(text) else text)
    truth = labels(sheet.cells[TRUTH], lambda text: spelling.get(class_of(text), ""))
    sheet = sheet.having(sheet.cells.assign(**{TRUTH: truth}))
    if not spelling:
        raise sheet.error("the column of true labels is empty.")
    return _only_with_truth(sheet, (truth == "").to_numpy(), "label"), spelling


def _positive(sheet: Sheet, spelling: dict[str, str], typed: str) -> str:
    if typed and class_of(typed) not in spelling:
        known = listing(map(repr, spelling.values()), most=10)
        raise InputError(f"{option('positive', typed)}: the true labels are {known}.")
    usual = [pair.split()[0] for pair in _PAIRS if spelling.keys() <= set(pair.split())]
    if typed or (usual and usual[0] in spelling):
        return spelling[class_of(typed) or usual[0]]
    # Of a single column such as prob_spam, the name says it.
    named = [name.partition(":")[2] for name in predictions_in(sheet.cells) if ":" in name]
    if len(spelling) == 2 and len(named) == 1 and class_of(named[0]) in spelling:
        return spelling[class_of(named[0])]
    if len(spelling) == 2 and (named or SCORE in sheet.cells) and not _are_grades(sheet):
        raise sheet.unclear(
            f"the true labels are {listing(map(repr, spelling.values()))}, and the scores do not "
            "say which is positive.",
            [Way({"positive": text}, f"if {text!r} is") for text in spelling.values()],
        )
    return ""


def _predicted(sheet: Sheet, spelling: dict[str, str]) -> Sheet:
    written = labels(sheet.cells[PREDICTION]).cat.categories
    held = {class_of(text) for text in written if not is_missing(text)}
    if len(spelling) == 2 and held <= {"0", "1"} and not held <= spelling.keys():
        are_words = not any(map(is_number, spelling))
        if not (sheet.positive and (are_words or spelling.keys() == {"1", "-1"})):
            raise sheet.unclear(
                "the predictions are 0 and 1, but the true labels are "
                f"{listing(map(repr, spelling.values()))}.",
                [Way({"positive": text}, f"if 1 is {text!r}") for text in spelling.values()],
                "Spell them alike." * (not are_words),
            )
        one = sheet.positive if are_words else spelling["1"]
        [zero] = [text for text in spelling.values() if text != one]
        spelling = spelling | {"1": one, "0": zero}
        sheet = sheet.noting(f"A prediction of 1 stands for {one!r}, and 0 for {zero!r}.")

    # A count may well be one that no case has. Classes that are numbered from 0 and from 1 differ.
    are_counts = are_whole(spelling) and are_whole({*spelling, *held})
    if are_counts and {str(int(text) + 1) for text in held} == spelling.keys():
        are_counts = False

    def spell(text: str) -> str:
        own = class_of(text) if are_counts else text
        return spelling.get(class_of(text), "" if is_missing(text) else own)

    predicted = labels(labels(sheet.cells[PREDICTION]), spell)
    if are_counts:
        return sheet.having(sheet.cells.assign(**{PREDICTION: predicted}))
    unknown = [text for text in predicted.cat.categories if text and class_of(text) not in spelling]
    cells, some = sheet.cells.assign(**{PREDICTION: predicted}), listing(map(repr, unknown), most=4)
    strange = predicted.isin(unknown).groupby(cells["candidate"], observed=True).mean()
    for name in strange.index[strange == 1][:1]:
        raise sheet.error(
            f"none of the predictions of {name} ({some}) is among the true labels "
            f"({listing(map(repr, spelling.values()), most=4)}). Spell them alike."
        )
    note = f"No case has these predicted labels, so they count as wrong: {some}."
    return sheet.having(cells, note=note * bool(unknown))


def _are_grades(sheet: Sheet) -> bool:
    """Whether `score` only says if the prediction was right."""
    if not {SCORE, PREDICTION} <= set(sheet.columns) or sheet.cells[SCORE].dtype.kind != "f":
        return False
    cells = sheet.cells[[TRUTH, PREDICTION, SCORE]].dropna()
    if not cells[SCORE].isin([0, 1]).all():
        return False
    truth, predicted = (labels(cells[name], class_of).astype(str) for name in (TRUTH, PREDICTION))
    return bool(((truth == predicted) == (cells[SCORE] == 1)).mean() > 0.9)


def _scored(sheet: Sheet, spelling: dict[str, str]) -> Sheet:
    """With `score` for two labels, and `score:LABEL` for more."""
    own = {name: name.partition(":")[2] for name in predictions_in(sheet.cells) if ":" in name}
    own = {name: spelling.get(class_of(text), text) for name, text in own.items()}
    cells, is_binary = sheet.cells, len({*spelling.values(), *own.values()}) <= 2
    if SCORE in cells and (_are_grades(sheet) or (not is_binary and PREDICTION in cells)):
        note = f"The scores rank no labels, so they are an ordinary metric, case_{SCORE}."
        sheet = sheet.renamed({SCORE: f"case_{SCORE}"}).noting(note)
    elif SCORE in cells and not is_binary:
        raise sheet.error(
            f"there are {len(spelling)} true labels, which one score cannot tell apart. Give the "
            f"predicted labels, or a column {SCORE}:LABEL for each."
        )
    if not is_binary or not own or any(cells[name].dtype.kind != "f" for name in own):
        if lacking := [text for text in spelling.values() if own and text not in own.values()]:
            raise sheet.error(f"there are no scores for {listing(map(repr, lacking), most=4)}.")
        return sheet.renamed({name: f"{SCORE}:{text}" for name, text in own.items()})
    score = sheet.cells.get(SCORE, pd.Series(np.nan, index=cells.index))
    rising = [cells[name] for name, text in own.items() if text == sheet.positive]
    falling = [cells[name] for name, text in own.items() if text != sheet.positive]
    if rising and falling and not ((rising[0] + falling[0] - 1).abs().fillna(0) < 0.02).all():
        score = score.fillna(rising[0] - falling[0])  # only the gap between two logits counts
    for column in (*rising, *map(_reversed, falling)):
        score = score.fillna(column)
    return sheet.having(sheet.cells.drop(columns=list(own)).assign(**{SCORE: score}))


def _reversed(score: "pd.Series[float]") -> "pd.Series[float]":
    return 1 - score if score.dropna().between(0, 1).all() else -score


def _rising(sheet: Sheet, spelling: dict[str, str], is_kept: bool) -> Sheet:
    """Scores may be of the other label, or say how sure each prediction is, whichever it is."""
    if is_kept or len(spelling) < 2 or not sheet.positive:
        return sheet
    if PREDICTION in sheet.cells:
        score, who = sheet.cells[SCORE], group_codes(sheet.cells, ["candidate"])
        said = (sheet.cells[PREDICTION] == sheet.positive).to_numpy()
        yes, no = score.where(said).groupby(who), score.mask(said).groupby(who)
        every = score.groupby(who)
        is_mixed = (no.max() >= yes.min()) & (yes.max() > no.min())
        if (sure := is_mixed & (every.min() >= 0.5) & (every.max() <= 1)).any():
            score = score.mask(sure.to_numpy()[who] & ~said, 1 - score)
            note = (
                "The scores are confidences in the predicted label, so they were turned into "
                f"probabilities of {sheet.positive!r}. To keep them, use {option('keep', SCORE)}."
            )
            sheet = sheet.having(sheet.cells.assign(**{SCORE: score}), note=note)
    cells = sheet.cells
    pairs = pd.DataFrame({SCORE: cells[SCORE], TRUTH: cells[TRUTH] == sheet.positive})
    pairs = pairs[np.isfinite(pairs[SCORE])].groupby(cells["candidate"], observed=True)
    with np.errstate(all="ignore"):
        z = {str(name): _leaning(own) for name, own in pairs}
    if not (falling := [name for name in z if z[name] < -2]):
        return sheet
    problem = f"the scores of {listing(falling, most=4)} are lower for {sheet.positive!r}"
    if max(z.values()) > 0:
        return sheet.noting(f"Check their direction: {problem}, the positive label.")
    [other] = [text for text in spelling.values() if text != sheet.positive]
    raise sheet.unclear(
        f"{problem}, the positive label.",
        [
            Way({"positive": other}, f"if they are scores of {other!r}"),
            Way({"keep": SCORE}, "if they are that bad"),
        ],
        f"Or else reverse them, or call their column {SCORE}:{other}.",
    )


def _leaning(rows: pd.DataFrame) -> float:
    """How many standard errors higher the positive cases rank."""
    rows = rows.iloc[:: len(rows) // 5000 + 1]
    r = np.corrcoef(rows[SCORE].rank(), rows[TRUTH])[0, 1] if len(rows) > 2 else 0
    return float(np.nan_to_num(r * len(rows) ** 0.5))

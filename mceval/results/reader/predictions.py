"""Which columns hold the true labels, and each candidate's scores or predicted labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from mceval.base.words import listing
from mceval.results.cases import CASE, PREDICTION, SCORE, TRUTH
from mceval.results.reader import columns, headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.candidates import with_candidate
from mceval.results.reader.columns import TOP, Column, class_of, filled, has_fractions, roughly
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_time, meaning
from mceval.results.reader.numerals import MISSING, is_number
from mceval.results.reader.reshape import stack
from mceval.results.reader.sheet import HEADING, Sheet
from mceval.results.reader.truths import are_whole
from mceval.results.table import SIZES

# For each column: whose it is, or "" if its name does not say; and its name in the results table.
Parts = dict[str, tuple[str, str]]

_OF_A_CASE = ("weight", "sampleweight", "length", *names.LABEL_NAMES[:-1])
_PREDICTED = r"y?pred(s|icted|ictions?)?|y?hat|guess|forecasts?"
_SCORED = (
    r"scores?|prob(s|as?|ability|abilities)?|p|logits?|conf(idence)?"
    r"|decision(?![\W_]*(tree|stump|list|rule|table))"
)
_WORD = rf"({_PREDICTED}|{_SCORED}|y|label|class|function|predict|pos(itive)?)"
_ROLE = re.compile(rf"(?i)[\W_]*({_WORD}([\W_]+|$))*(?P<own>.*?)([\W_]+{_WORD})*[\W_]*")
_MARKED = re.compile(r"(y )?(true|truth|gold|gt|actual) (?!pos|neg).+|.+ (true|gt|actual)")


def with_truth(sheet: Sheet, layout: Layout) -> Sheet:
    """With the role of a column that plainly holds true labels. Raise if one may."""
    options = [*({TRUTH} & {*sheet.free}), *filter(names.is_truth, sheet.free)]
    options += [name for name in sheet.free if _MARKED.fullmatch(names.words(name))]
    options += [name for own in names.LABEL_NAMES for name in sheet.called(own)]
    options = [name for name in options if not layout.keeps(name)]
    if TRUTH in sheet.roles or not options:
        return sheet
    cells, truth, is_sure = sheet.cells, options[0], names.is_truth(options[0])
    keyed = keys.with_usual_keys(sheet.describing([truth, "name"]))
    spare = keyed.called(*chain(*names.SPARE_NAMES.values()))
    is_keyed = not sheet.repeats(keyed.taken + spare) and CASE not in sheet.roles
    if is_keyed and not is_sure:
        return sheet
    is_wide = "candidate" not in keyed.roles and not is_keyed
    is_regression = _are_amounts(keyed, truth)
    parts = _parts(keyed, truth, is_regression, Layout())
    named = [name for name, (_, part) in parts.items() if _split(name)[1] or ":" in part]
    if is_regression:
        are_near = is_wide and any(_is_near(cells[name], cells[truth]) for name in parts)
        # true_reward beside predicted_reward may be two results of each candidate.
        is_usual = names.words(truth).split()[0] in names.LABEL_NAMES
        is_likely, is_sure = bool(named or are_near), is_sure or bool(named and is_usual)
    else:
        classes = _classes(cells[truth])
        others = [name for name in keyed.free if names.is_outcome(name) and name not in named]
        is_graded = any(columns.is_binary(cells[name]) for name in others)
        if is_sure:
            is_alone = not (is_keyed or is_graded) and (is_wide or len(classes) == 2)
            is_likely = bool(named or (parts and is_alone))
        else:
            are_scores = len(classes) == 2 and (named or (is_wide and len(parts) > 1))
            is_alike = are_scores or any(part != SCORE for _, part in parts.values())
            is_few = 1 < len(classes) <= len(cells) / 2 or are_whole(classes)
            is_likely = bool(is_alike) and is_few and not is_graded
    if is_likely and not is_sure:
        raise sheet.question(
            f"the column {truth!r} may hold true labels or values, with predictions in "
            f"{listing(map(repr, named or parts), most=3)}.",
            Way({TRUTH: truth}, "if it does"),
            Way({"keep": [*layout.keep, truth]}, "if it describes the rows"),
        )
    return sheet.knowing(truth=[truth] if is_likely else [])


def are_amounts(sheet: Sheet, layout: Layout) -> bool:
    """Whether it has true values, and those or the predictions are plainly measurements."""
    if TRUTH not in sheet.roles:
        return False
    truth = sheet.roles[TRUTH][0]
    return _are_amounts(keys.with_usual_keys(sheet.describing([truth, *layout.exclude])), truth)


def _are_amounts(sheet: Sheet, truth: str) -> bool:
    cells = sheet.cells
    if columns.is_text(cells[truth]):
        return False
    if len(filled(cells[truth])) > 2 and has_fractions(cells[truth]):
        return True
    if len(classes := _classes(cells[truth]) - MISSING) < 3:
        return False
    # A number with a unit or with separators is no class either.
    if any(is_number(text) and not re.fullmatch(r"-?(\d+|inf)", text) for text in classes):
        return True
    own = list(_parts(sheet, truth, True, Layout()))
    own = [c for c in [c for c in own if _split(c)[1]] or own if has_fractions(cells[c])]
    # model_1, model_2 and model_3 may score three labels, or predict ratings from 1 to 3.
    are_ratings = sum(np.nanmedian(roughly(cells[name])) for name in own) > len(own) > 1
    are_ratings = are_ratings and all(_is_near(cells[name], cells[truth]) for name in own)
    return bool(are_ratings or set(own) - set(_by_label(sheet, own, classes)))


def _is_near(column: Column, truth: Column) -> bool:
    """Whether its values are mostly within the range of the true ones."""
    known = pd.Series(roughly(truth.iloc[:1000]))
    return bool(known.min() <= pd.Series(roughly(column.iloc[:1000])).median() <= known.max())


def tidy(sheet: Sheet, layout: Layout, is_regression: bool) -> Sheet:
    """The sheet with its keys first, and with `truth` beside `prediction` or the scores."""
    truth = sheet.roles[TRUTH][0]
    sheet = keys.with_usual_keys(sheet.describing([truth]))
    parts = _parts(sheet, truth, is_regression, layout)
    bare = {name: own for name, own in parts.items() if not own[0]}
    is_one = not layout.wide and (bare or (layout.several and len(parts) < 2))
    if is_one or "candidate" in sheet.roles:
        # Beside a column that is called a prediction, one of 0 and 1 is only another metric.
        parts = bare or {name: own for name, own in parts.items() if _split(name)[1]} or parts
        parts = _each_once(sheet, {name: ("", part) for name, (_, part) in parts.items()}, truth)
        clashes = {TRUTH, PREDICTION, *([] if is_regression else [SCORE])} & set(sheet.free)
        sheet = sheet.without_clashes(clashes - parts.keys())
        sheet = sheet.renamed({name: part for name, (_, part) in parts.items()})
    else:
        parts = _without_strays(sheet, parts, truth, layout, is_regression)
        sheet = _stacked(sheet, _each_once(sheet, parts, truth), truth)
    if truth != TRUTH:
        noun = "values" if is_regression else "labels"
        sheet = sheet.renamed({truth: TRUTH}).remarking(f"true {noun} from {truth}")
    texts = [name for name in sheet.texts if name not in (TRUTH, PREDICTION)]
    sheet = keys.with_keys(with_candidate(sheet.describing([TRUTH, PREDICTION]), layout))
    return replace(sheet, texts=tuple(texts)) if is_regression else sheet


def _without_strays(
    sheet: Sheet, parts: Parts, truth: str, layout: Layout, is_regression: bool
) -> Parts:
    """Beside oak_proba and elm_proba, a column that is not named so may hold something else."""
    cells, named = sheet.cells, {part for name, (_, part) in parts.items() if _split(name)[1]}
    strays = [name for name, (_, part) in parts.items() if not (_split(name)[1] or ":" in part)]
    if is_regression and not named:
        # Beside predictions that are all true labels, a column of fractions is as odd.
        named, classes = {PREDICTION}, _classes(cells[truth].iloc[:1000])
        are_labels = are_whole(classes) and any({*filled(cells[c])} <= classes for c in strays)
        odd = [name for name in strays if are_labels and has_fractions(cells[name])]
        strays = [name for name in strays if name in odd or not _is_near(cells[name], cells[truth])]
    strays = [c for c in strays if named and not (layout.keeps(c) or layout.excludes(c))]
    if alike := [name for name in strays if parts[name][1] in named]:
        raise sheet.question(
            f"{listing(map(repr, alike))} could be predictions, or describe the cases.",
            Way({"keep": [*layout.keep, *alike]}, "if it is a candidate"),
            Way({"exclude": [*layout.exclude, *alike]}, "if it is not"),
        )
    # With true_a, pred_a_oak is oak's.
    task = re.sub(r"(?i)^(y_)?(true|truth|gold|gt|actual)[\W_]+", "", truth)
    own = re.compile(rf"^{re.escape(task)}[\W_]+(?=.)")
    return {c: (own.sub("", who), part) for c, (who, part) in parts.items() if c not in strays}


def _classes(column: Column) -> set[str]:
    return set(map(class_of, columns.distinct(column)[1])) - {""}


def _split(name: str) -> tuple[str, str]:
    """'svm' and the score for y_prob_svm. Either is '' if the name does not give it."""
    found = _ROLE.fullmatch(name)
    start, end = found.span("own") if found else (0, len(name))
    said = names.words(f"{name[:start]} {name[end:]}").split()
    for role, pattern in ((SCORE, _SCORED), (PREDICTION, _PREDICTED)):
        if any(re.fullmatch(pattern, word) for word in said):
            return name[start:end], role
    return name, ""


def _parts(sheet: Sheet, truth: str, is_regression: bool, layout: Layout) -> Parts:
    """The columns that may hold predictions, by their names and their values."""
    cells, numeric, parts = sheet.cells, sheet.numeric, {}
    classes = set() if is_regression else _classes(cells[truth])
    results = headings.results_among(sheet, numeric, layout)
    for name in (c for c in sheet.free if c not in SIZES and not columns.holds_labels(cells[c])):
        (own, part), held = _split(name), set(map(class_of, filled(cells[name])))
        if not held or (not part and _describes(name) and not layout.keeps(name)):
            continue
        if is_regression:
            # pred_time is a metric, unless a time is what is predicted.
            is_metric = part == SCORE or (is_time(own) and own.casefold() not in truth.casefold())
            if name in numeric and (not (part and is_metric) or layout.keeps(name)):
                parts[name] = own, PREDICTION
        elif name not in numeric:
            if part == PREDICTION or cells[name][:TOP].map(class_of).isin(classes).mean() > 1 / 2:
                parts[name] = own, PREDICTION
        elif part != SCORE and _are_labels(held, classes):
            parts[name] = own, PREDICTION
        elif part or name in results:
            parts[name] = own, SCORE
    return parts | _by_label(sheet, [name for name in parts if parts[name][1] == SCORE], classes)


def _describes(name: str) -> bool:
    """Whether it is named as a measurement, a setting or a group, and so as no candidate."""
    words = names.words(name).split()
    is_known = names.is_setting(name) or names.is_counter(name) or names.is_outcome(name)
    is_cost = (known := meaning(name)) and known.kind in ("time", "cost") and name.islower()
    is_measured = bool(is_cost or (words and meaning(words[-1])))
    is_plain = names.is_group(name) or names.plain(name) in _OF_A_CASE or "weight" in words[-1:]
    return is_known or is_measured or is_plain or names.is_truth(name)


def _are_labels(held: set[str], classes: set[str]) -> bool:
    """Whole numbers beside whole true labels are labels too, though no case may have them."""
    if held <= classes or (len(classes) <= 2 and held <= {"0", "1"}):
        return True
    return are_whole(classes - MISSING) and are_whole({*classes, *held} - MISSING)


def _by_label(sheet: Sheet, scores: Sequence[str], classes: set[str]) -> Parts:
    """Those that end in a label, as prob_cat and prob_dog do, and model_0 and model_1 need not."""
    groups = defaultdict[str, dict[str, str]](dict)
    for name in scores:
        cuts = [(0, 0), *(mark.span() for mark in re.finditer(r"[\W_]+?(?=-?\w)", name))]
        cuts += [(found.start(),) * 2] if (found := re.search(r"(?<=[A-Za-z])\d+$", name)) else []
        fitting = [cut for cut in cuts if class_of(name[cut[1] :].rstrip(")]")) in classes]
        end, start = fitting[0] if fitting else cuts[-1]
        groups[name[:end]][name] = name[start:].rstrip(")]")
    parts: Parts = {}
    for stem, own in groups.items():
        own = {c: text for c, text in own.items() if stem or class_of(text) in classes}
        found_classes = set(map(class_of, own.values()))
        if len(own) == 2:
            pair = pd.DataFrame({name: roughly(sheet.cells[name].iloc[:TOP]) for name in own})
            is_one = found_classes >= classes and pair.corr().to_numpy()[0, 1] < -0.5
        else:
            is_named = bool(found_classes & classes and _split(stem)[1])
            is_whole = found_classes >= classes and len(classes) > 2
            is_one = is_whole or (is_named and (len(own) == 1 or len(classes) > 2))
        if is_one:
            parts |= {name: (_split(stem)[0], f"{SCORE}:{text}") for name, text in own.items()}
    return parts


def _each_once(sheet: Sheet, parts: Parts, truth: str) -> Parts:
    """One column for each part of each candidate; a probability goes before a logit."""
    if not parts:
        raise sheet.error(
            f"found no predictions beside the truth in {truth!r}. Give them a column called "
            f"{PREDICTION} (or {SCORE}, for scores of a class), or a column for each candidate."
        )
    once = {}
    for own in dict.fromkeys(parts.values()):
        options = [name for name in parts if parts[name] == own]
        best = [c for c in options if c == own[1]] or [c for c in options if "prob" in c.lower()]
        if len(best or options) > 1:
            raise sheet.error(
                f"the columns {listing(map(repr, options), most=4)} could each be the {own[1]}. "
                f"Call the right one {own[1]}."
            )
        once[(best or options)[0]] = own
    return once


def _stacked(sheet: Sheet, parts: Parts, truth: str) -> Sheet:
    """A row for each candidate and case. svm_time goes with svm, and other columns with all."""
    blocks = defaultdict[str, dict[str, str]](dict)
    for name, (own, part) in parts.items():
        blocks[name if not own or (own.isdigit() and ":" not in part) else own][part] = name
    longest = "|".join(map(re.escape, sorted(blocks, key=len, reverse=True)))
    forms = (rf"(?P<own>{longest})[\W_]+(?P<of>.+)", rf"(?P<of>.+?)[\W_]+(?P<own>{longest})")
    for name in (name for name in sheet.free if name not in parts):
        if found := re.fullmatch(forms[0], name) or re.fullmatch(forms[1], name):
            blocks[found["own"]].setdefault(found["of"], name)
    used = {name for own in blocks.values() for pair in own.items() for name in pair}
    shared = [name for name in sheet.columns if name not in used]
    if left := [name for name in sheet.numeric if name in shared]:
        sheet = sheet.noting(f"Not counted as candidates: the columns {listing(map(repr, left))}.")
    sheet = sheet.assign({c: columns.labels(sheet.cells[c]) for c in shared if c != truth})
    sheet = sheet.describing(shared).remarking("a column for each candidate")
    return stack(sheet, blocks, shared, by_block=True).knowing(candidate=[HEADING])

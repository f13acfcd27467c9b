"""Which columns hold the true labels, and each candidate's scores or predicted labels."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.errors import InputError
from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, PREDICTION, SCORE, TRUTH
from mceval.results.reader import headings, keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.candidates import unnamed_candidate
from mceval.results.reader.columns import (
    count_distinct,
    holds_labels,
    is_binary,
    is_blank,
    is_text,
    roughly,
    sample,
)
from mceval.results.reader.keys import Chosen
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_time, meaning
from mceval.results.reader.numerals import MISSING, is_missing, is_number
from mceval.results.reader.reshape import HEADING, stack
from mceval.results.reader.rows import with_keys
from mceval.results.reader.sheet import Sheet, class_of, distinct, labels
from mceval.results.reader.truths import are_whole
from mceval.results.table import SIZES

# For each column: whose it is, or "" if its name does not say; and its name in the results table.
Roles = dict[str, tuple[str, str]]

_OF_A_CASE = ("weight", "sampleweight", "length", *names.LABEL_NAMES[:-1])
_PREDICTED = r"y?pred(s|icted|ictions?)?|y?hat|guess|forecasts?"
_SCORED = (
    r"scores?|prob(s|as?|ability|abilities)?|p|logits?|conf(idence)?"
    r"|decision(?![\W_]*(tree|stump|list|rule|table))"
)
_WORD = rf"({_PREDICTED}|{_SCORED}|y|label|class|function|predict|pos(itive)?)"
_ROLE = re.compile(rf"(?i)[\W_]*({_WORD}([\W_]+|$))*(?P<own>.*?)([\W_]+{_WORD})*[\W_]*")


def guessed_truth(sheet: Sheet, flags: Chosen, keep: Collection[str]) -> Chosen:
    """The flag for a column that plainly holds true labels. Raise if one may."""
    untaken = keys.untaken(sheet, flags)
    sure = [name for name in untaken if names.is_truth(name)]
    likeliest = {name: place for place, name in enumerate(names.LABEL_NAMES)}
    maybe = list(filter(names.may_be_truth, untaken))
    maybe.sort(key=lambda name: likeliest.get(names.plain(name), 0))
    options = [c for c in sure + maybe if c.casefold() not in map(str.casefold, keep)]
    if TRUTH in flags or not options:
        return {}
    cells, name = sheet.cells, TRUTH if TRUTH in options else options[0]
    chosen = {k: own for k, own in keys.named_keys(sheet, flags).items() if own != ["name"]}
    spare = keys.named(sheet, sheet.columns, [n for ns in names.SPARE_NAMES.values() for n in ns])
    known = [c for c in (*keys.taken(chosen), *spare) if c in cells]
    is_keyed = count_distinct(cells, known) == len(cells) and CASE not in flags
    if is_keyed and name not in sure:
        return {}
    free = [c for c in keys.untaken(sheet, chosen) if c != name]
    is_wide = "candidate" not in chosen and not is_keyed
    if _are_amounts(sheet, name, free):
        roles = _estimates(sheet, name, free, ())
        are_near = is_wide and any(_is_near(cells[c], cells[name]) for c in roles)
        are_named = any(_split(c)[1] for c in roles)
        # true_reward beside predicted_reward may be two results of each candidate.
        is_usual = name in sure or names.words(name).split()[0] in names.LABEL_NAMES
        if (are_named and is_usual) or (are_near and name in sure):
            return {TRUTH: [name]}
        if are_named or are_near:
            raise _may_be_truth(sheet, name, [c for c in roles if _split(c)[1] or not are_named])
        return {}
    classes = _classes(cells[name])
    roles = _roles(sheet, free, classes, ())
    named = [c for c in roles if _split(c)[1] or ":" in roles[c][1]]
    is_graded = any(names.is_outcome(c) and is_binary(cells[c]) for c in {*free} - {*named})
    if name in sure:
        is_alone = not is_keyed and not is_graded and (is_wide or len(classes) == 2)
        return {TRUTH: [name]} if named or (roles and is_alone) else {}
    are_many = is_wide and len(roles) > 1
    predicted = [c for c in roles if roles[c][1] == PREDICTION]
    is_scored = len(classes) == 2 or any(":" in role for _, role in roles.values())
    is_alike = len(classes) > 1 and (predicted or (is_scored and (named or are_many)))
    is_few = 2 * len(classes) <= len(cells) or are_whole(classes)
    if is_alike and is_few and not is_graded:
        raise _may_be_truth(sheet, name, named or list(roles))
    return {}


def _may_be_truth(sheet: Sheet, name: str, predicted: list[str]) -> InputError:
    return sheet.unclear(
        f"the column {name!r} may hold true labels or values, with predictions in "
        f"{listing(map(repr, predicted), most=3)}.",
        [Way({TRUTH: name}, "if it does"), Way({"keep": name}, "if it describes the rows")],
    )


def are_amounts(sheet: Sheet, flags: Chosen, excluded: Sequence[str]) -> bool:
    """Whether the true values or the predictions are plainly measurements."""
    truth = keys.columns_for(sheet, TRUTH, flags[TRUTH])[0]
    free = keys.untaken(sheet, keys.named_keys(sheet, flags))
    free = [name for name in free if name not in (truth, *excluded)]
    return truth in sheet.cells and _are_amounts(sheet, truth, free)


def _are_amounts(sheet: Sheet, truth: str, free: Sequence[str]) -> bool:
    column = sheet.cells[truth]
    if is_text(column) or len(classes := _classes(column, 1000) - MISSING) < 3:
        return False
    if _has_fractions(column):
        return True
    roles = _estimates(sheet, truth, free, ())
    own = [name for name in roles if _split(name)[1]] or list(roles)
    own = [name for name in own if _has_fractions(sheet.cells[name])]
    # model_1, model_2 and model_3 may score three labels, or predict ratings from 1 to 3.
    are_ratings = sum(np.nanmedian(roughly(sheet.cells[name])) for name in own) > len(own) > 1
    are_ratings = are_ratings and all(_is_near(sheet.cells[name], column) for name in own)
    return bool(are_ratings or set(own) - set(_by_label(sheet, own, classes)))


def _has_fractions(column: "pd.Series[Any]") -> bool:
    """Or numbers with a unit or with separators, which are no classes either."""
    if column.dtype.kind in "fiub":
        values = roughly(column)
        return bool((values[np.isfinite(values)] % 1).any())
    texts = (class_of(cell) for cell in distinct(column)[1])
    return any(is_number(text) and not re.fullmatch(r"-?(\d+|inf)", text) for text in texts)


def _is_near(column: "pd.Series[Any]", truth: "pd.Series[Any]") -> bool:
    """Whether its values are mostly within the range of the true ones."""
    known = pd.Series(roughly(truth.iloc[:1000]))
    return bool(known.min() <= pd.Series(roughly(column.iloc[:1000])).median() <= known.max())


def _estimates(sheet: Sheet, truth: str, free: Sequence[str], kept: Sequence[str]) -> Roles:
    """The columns that may hold a regression's predictions."""
    roles: Roles = {}
    for name in free:
        column, (own, role) = sheet.cells[name], _split(name)
        if name in SIZES or holds_labels(column) or is_text(column) or is_blank(column):
            continue
        # pred_time is a metric, unless a time is what is predicted.
        is_metric = is_time(own) and own.casefold() not in truth.casefold()
        if (role == PREDICTION and not is_metric) or not (role or _describes(name)) or name in kept:
            roles[name] = own, PREDICTION
    return roles


def tidy(sheet: Sheet, layout: Layout, several: bool) -> Sheet:
    """The sheet with its keys first, and with `truth` beside `prediction` or the scores."""
    flags, wide = layout.flags, layout.wide
    truth = keys.columns_for(sheet, TRUTH, flags[TRUTH])[0]
    if truth not in sheet.cells:
        raise sheet.error(f"{option(TRUTH, truth)}: there is no such column.")
    sheet = replace(sheet, texts=(*sheet.texts, truth))
    chosen = keys.named_keys(sheet, flags)
    free = keys.untaken(sheet, chosen)
    if layout.is_regression:
        roles = _estimates(sheet, truth, free, layout.keep)
    else:
        roles = _roles(sheet, free, _classes(sheet.cells[truth]), layout.keep)
    bare = {c: role for c, role in roles.items() if not role[0]}
    is_one = "candidate" in chosen or (not wide and (bare or (several and not list(roles)[1:])))
    if is_one:
        # Beside a column that is called a prediction, one of 0 and 1 is only another metric.
        roles = bare or {c: role for c, role in roles.items() if _split(c)[1]} or roles
        roles = {name: ("", role) for name, (_, role) in roles.items()}
    else:
        roles = _without_strays(sheet, roles, truth, layout)
    roles = _each_once(sheet, roles, truth)
    if not is_one:
        sheet = _stacked(sheet, roles, truth, [name for name in free if name not in roles])
        chosen["candidate"], roles = [HEADING], {}
    new = {truth: TRUTH} | {name: role for name, (_, role) in roles.items()}
    clashes = [c for c in (TRUTH, PREDICTION, SCORE) if c in free and c not in new and is_one]
    is_graded = layout.is_regression and SCORE in clashes
    clashes = [name for name in clashes if not (is_graded and name == SCORE)]
    sheet = sheet.renamed(new | {name: f"{name} (as read)" for name in clashes})
    sheet = replace(sheet, texts=(*sheet.texts, TRUTH, PREDICTION))
    if truth != TRUTH:
        noun = "values" if layout.is_regression else "labels"
        sheet = sheet.having(sheet.cells, remark=f"true {noun} from {truth}")
    if "candidate" not in chosen:
        chosen["candidate"] = unnamed_candidate(sheet, chosen, several, [])
    if layout.is_regression:
        sheet = replace(sheet, texts=tuple(c for c in sheet.texts if c not in (TRUTH, PREDICTION)))
    return with_keys(sheet, chosen)


def _without_strays(sheet: Sheet, roles: Roles, truth: str, layout: Layout) -> Roles:
    """Beside oak_proba and elm_proba, a column that is not named so may hold something else."""
    named = {role for name, (_, role) in roles.items() if _split(name)[1]}
    strays = [c for c, (_, role) in roles.items() if not (_split(c)[1] or ":" in role)]
    if layout.is_regression and not named:
        named = {PREDICTION}
        # Beside predictions that are all true labels, a column of fractions is as odd.
        cells, classes = sheet.cells, _classes(sheet.cells[truth], 1000)
        are_labels = are_whole(classes) and any(_classes(cells[c], 1000) <= classes for c in strays)
        odd = [name for name in strays if are_labels and _has_fractions(cells[name])]
        strays = [c for c in strays if c in odd or not _is_near(cells[c], cells[truth])]
    strays = [name for name in strays if named and name not in (*layout.keep, *layout.exclude)]
    if alike := [name for name in strays if roles[name][1] in named]:
        raise sheet.unclear(
            f"{listing(map(repr, alike))} could be predictions, or describe the cases.",
            [Way({"keep": alike}, "if it is a candidate"), Way({"exclude": alike}, "if it is not")],
        )
    # With true_a, pred_a_oak is oak's.
    task = re.sub(r"(?i)^(y_)?(true|truth|gold|gt|actual)[\W_]+", "", truth)
    own = re.compile(rf"^{re.escape(task)}[\W_]+(?=.)")
    return {c: (own.sub("", who), role) for c, (who, role) in roles.items() if c not in strays}


def _classes(column: "pd.Series[Any]", most: int | None = None) -> set[str]:
    return set(map(class_of, distinct(column)[1][:most])) - {""}


def are_named_so(columns: Sequence[str]) -> bool:
    """Whether the names alone show that these columns hold true values or predictions."""
    roles = [_split(name) for name in columns]
    is_likely = any(map(names.may_be_truth, columns)) and any(role for _, role in roles)
    return is_likely or ("", PREDICTION) in roles or any(map(names.is_truth, columns))


def _split(name: str) -> tuple[str, str]:
    """'svm' and the score for y_prob_svm. Either is '' if the name does not give it."""
    found = _ROLE.fullmatch(name)
    start, end = found.span("own") if found else (0, len(name))
    said = names.words(f"{name[:start]} {name[end:]}").split()
    for role, pattern in ((SCORE, _SCORED), (PREDICTION, _PREDICTED)):
        if any(re.fullmatch(pattern, word) for word in said):
            return name[start:end], role
    return name, ""


def _roles(sheet: Sheet, free: Sequence[str], classes: set[str], kept: Sequence[str]) -> Roles:
    """The columns that may hold predictions, by their names and their values."""
    roles: Roles = {}
    free = [c for c in free if c not in SIZES and not holds_labels(sheet.cells[c])]
    numeric = [c for c in free if not is_text(sheet.cells[c])]
    results = headings.results_among(sheet.cells, numeric, kept)
    for name in (name for name in free if not is_blank(sheet.cells[name])):
        own, role = _split(name)
        held = [class_of(text) for text in sample(sheet.cells[name]) if not is_missing(text)]
        if not role and _describes(name) and name not in kept:
            continue
        if name not in numeric:
            top = [class_of(cell) for cell in sheet.cells[name].iloc[:200]]
            if role == PREDICTION or 2 * sum(cell in classes for cell in top) > len(top):
                roles[name] = own, PREDICTION
        elif role != SCORE and _are_labels(held, classes):
            roles[name] = own, PREDICTION
        elif role or name in results:
            roles[name] = own, SCORE
    scores = [name for name, (_, role) in roles.items() if role == SCORE]
    return roles | _by_label(sheet, scores, classes)


def _describes(name: str) -> bool:
    """Whether it is named as a measurement, a setting or a group, and so as no candidate."""
    words = names.words(name).split()
    is_known = names.is_setting(name) or names.is_counter(name) or names.is_outcome(name)
    is_measured = bool(words and meaning(words[-1])) or bool(
        (known := meaning(name)) and known.kind in ("time", "cost") and name.islower()
    )
    is_plain = names.is_group(name) or names.plain(name) in _OF_A_CASE or "weight" in words[-1:]
    return is_known or is_measured or is_plain or names.is_truth(name)


def _are_labels(held: Sequence[str], classes: set[str]) -> bool:
    """Whole numbers beside whole true labels are labels too, though no case may have them."""
    if set(held) <= classes or (len(classes) <= 2 and set(held) <= {"0", "1"}):
        return True
    return are_whole(classes - MISSING) and are_whole({*classes, *held} - MISSING)


def _by_label(sheet: Sheet, scores: Sequence[str], classes: set[str]) -> Roles:
    """Those that end in a label, as prob_cat and prob_dog do, and model_0 and model_1 need not."""
    groups = defaultdict[str, dict[str, str]](dict)
    for name in scores:
        cuts = [(0, 0), *(mark.span() for mark in re.finditer(r"[\W_]+?(?=-?\w)", name))]
        cuts += [(found.start(),) * 2] if (found := re.search(r"(?<=[A-Za-z])\d+$", name)) else []
        fitting = [cut for cut in cuts if class_of(name[cut[1] :].rstrip(")]")) in classes]
        end, start = fitting[0] if fitting else cuts[-1]
        groups[name[:end]][name] = name[start:].rstrip(")]")
    roles: Roles = {}
    for stem, own in groups.items():
        own = {c: text for c, text in own.items() if stem or class_of(text) in classes}
        found_classes = set(map(class_of, own.values()))
        if len(own) == 2:
            pair = pd.DataFrame({name: roughly(sheet.cells[name].iloc[:200]) for name in own})
            is_one = found_classes >= classes and pair.corr().to_numpy()[0, 1] < -0.5
        else:
            is_named = bool(found_classes & classes and _split(stem)[1])
            is_whole = found_classes >= classes and len(classes) > 2
            is_one = is_whole or (is_named and (len(own) == 1 or len(classes) > 2))
        if is_one:
            roles |= {name: (_split(stem)[0], f"{SCORE}:{text}") for name, text in own.items()}
    return roles


def _each_once(sheet: Sheet, roles: Roles, truth: str) -> Roles:
    """One column for each role of each candidate; a probability goes before a logit."""
    if not roles:
        raise sheet.error(
            f"found no predictions beside the truth in {truth!r}. Give them a column called "
            f"{PREDICTION} (or {SCORE}, for scores of a class), or a column for each candidate."
        )
    having = defaultdict[tuple[str, str], list[str]](list)
    for name, role in roles.items():
        having[role].append(name)
    for role, options in having.items():
        best = [c for c in options if c == role[1]] or [c for c in options if "prob" in c.lower()]
        having[role] = best or options
        if having[role][1:]:
            raise sheet.error(
                f"the columns {listing(map(repr, options), most=4)} could each be the {role[1]}. "
                f"Call the right one {role[1]}."
            )
    return {options[0]: role for role, options in having.items()}


def _stacked(sheet: Sheet, roles: Roles, truth: str, others: Sequence[str]) -> Sheet:
    """A row for each candidate and case. svm_time goes with svm, and other columns with all."""
    cells = sheet.cells
    source = defaultdict[str, dict[str, str]](dict)
    for name, (own, role) in roles.items():
        source[name if not own or (own.isdigit() and ":" not in role) else own][role] = name
    longest = "|".join(map(re.escape, sorted(source, key=len, reverse=True)))
    for name in others:
        forms = (rf"(?P<own>{longest})[\W_]+(?P<of>.+)", rf"(?P<of>.+?)[\W_]+(?P<own>{longest})")
        if found := next(filter(None, (re.fullmatch(form, name) for form in forms)), None):
            source[found["own"]].setdefault(found["of"], name)
    used = {name for own in source.values() for name in own.values()}
    made = dict.fromkeys(role for own in source.values() for role in own)
    shared = [name for name in sheet.columns if name not in used and name not in made]
    left = [c for c in others if c in shared and not (holds_labels(cells[c]) or is_text(cells[c]))]
    note = f"Not counted as candidates: the columns {listing(map(repr, left))}." if left else ""
    cells = cells.assign(**{name: labels(cells[name]) for name in shared if name != truth})
    sheet = sheet.having(cells, note=note, remark="a column for each candidate")
    return stack(replace(sheet, texts=(*sheet.texts, *shared)), source, shared, by_block=True)

"""Which column names the candidates where none has a usual name, or what could be tried."""

import re
from collections.abc import Iterator

from mceval.base.options import option
from mceval.base.words import listing
from mceval.results.cases import CASE, TRUTH
from mceval.results.reader import keys, names
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import holds_names, is_text, varies
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import guess_goal
from mceval.results.reader.repeats import telling
from mceval.results.reader.sheet import FILE, METRIC, ROW, VALUE, Sheet

_PLAYER = r"(model|system|candidate|player|agent|method|generator|team)"
_SIDE = re.compile(rf"{_PLAYER}[ab12]|(left|right|first|second){_PLAYER}?|winner|loser")
_VERDICT = re.compile(r"\b(winner|preference|preferred|vote|verdict|outcome|result)\b")


def refuse_votes(sheet: Sheet) -> None:
    """Raise if each row is a contest between two candidates, as in model_a, model_b, winner."""
    sides = [name for name in sheet.columns if _SIDE.fullmatch(names.plain(name))]
    sides = [name for name in sides if is_text(sheet.cells[name])]
    is_other = sheet.roles.keys() & {TRUTH, "candidate"} or any(map(names.is_truth, sheet.columns))
    if sides[1:] and not is_other and _VERDICT.search(names.words(" ".join(sheet.columns))):
        raise sheet.error(
            f"each row is a vote between two candidates, {sides[0]!r} and {sides[1]!r}, and "
            "pairwise votes are not read. Choose one baseline, and save a row for each candidate "
            "and case, with a column that is 1 where it beat the baseline, 0.5 for a tie and 0 "
            "where it lost. The mean of that column is its win rate."
        )


def with_candidate(sheet: Sheet, layout: Layout) -> Sheet:
    """With no column of a usual name, it is the file itself, or the one column of words."""
    if "candidate" in sheet.roles:
        return sheet
    cells = sheet.cells
    others = [*sheet.taken, METRIC, *sheet.called(*names.SEED_NAMES, *names.SPARE_NAMES["fold"])]
    is_alone = ROW in sheet.taken or not sheet.repeats(others)
    if is_alone and layout.several and sheet.stem:
        return sheet.knowing(candidate=[FILE])
    spare = sheet.called(*names.SPARE_NAMES["candidate"])
    texts = [c for c in sheet.free if c not in (*others, VALUE) and holds_names(cells[c])]
    texts = [name for name in texts if len(cells) == 1 or varies(cells[name])]
    if CASE in sheet.roles and is_alone:
        # Where each row is another case, a column of words may only describe them, as a topic does.
        options = spare or [name for name in texts if not names.is_group(name)]
        options = [name for name in options if 1 < sheet.count([name]) <= len(cells) / 2][:3]
        if options and not spare:
            raise sheet.question(
                f"{listing(map(repr, options), last='or')} may name candidates, or kinds of case.",
                *(Way({"candidate": name}, f"if {name!r} names candidates") for name in options),
                Way({"candidate": FILE}, "if the file holds one candidate"),
            )
        return sheet.knowing(candidate=keys.one_of(sheet, "candidate", options) or [FILE])
    if sheet.taken:
        # Candidates share their data sets and cases, so a remark that no two rows share is none.
        texts = [name for name in texts if sheet.count([name]) < len(cells)] or texts
    options = [name for name in spare if names.plain(name) != "runid"] or texts or spare
    fitting = [name for name in options if not sheet.repeats([*others, name])]
    if options and (fitting or len(options) == 1 or sheet.taken or spare):
        return sheet.knowing(candidate=keys.one_of(sheet, "candidate", fitting or options))
    if not sheet.repeats([*others, *sheet.called(*names.STEP_NAMES)]) or is_alone:
        return sheet.knowing(candidate=[FILE])
    raise sheet.question(
        "no column names the candidates.",
        *_ways(sheet, texts),
        otherwise=f"To choose a column yourself, name it with {option('candidate')}.",
    )


def _ways(sheet: Sheet, texts: list[str]) -> Iterator[Way]:
    has_metrics = any(guess_goal(name) for name in sheet.free if name not in texts)
    settings = [c for c in sheet.free if names.is_setting(c) and varies(sheet.cells[c])]
    apart = telling(sheet, sheet.taken)
    if texts and apart and not has_metrics:
        yield Way({"wide": True, CASE: apart}, "if each column is a candidate, and each row a case")
    # One drawn number among several does not name a trial, while the row does.
    if settings and (len(sheet.numeric) < 4 or sheet.count(settings[:1]) < len(sheet.cells)):
        yield Way({"candidate": settings}, "if each setting is a candidate")
    if apart and set(apart) - set(settings):
        yield Way({"candidate": apart}, f"if each value of {listing(apart)} is a candidate")
    for own in apart if texts and apart[1:] else ():
        rest = [name for name in apart if name != own]
        yield Way({"candidate": [own], "dataset": rest}, f"if {own!r} names the candidates")
    if apart and (named := list(sheet.roles.get("dataset", ()))):
        yield Way({"candidate": named, "dataset": apart}, f"if {named[0]!r} names the candidates")
    if not sheet.taken:
        yield Way({"candidate": ROW}, "if each row is a candidate")
    for name in sheet.called(*names.ROW_NAMES)[:1]:
        yield Way({CASE: name}, "if each row is a case of one test set")
    # The first column may label the rows, and alpha and beta may be candidates.
    if not has_metrics and set(settings) - {"alpha", "beta", "gamma"} <= set(sheet.free[:1]):
        yield Way({"wide": True}, "if each column is a candidate")
    yield Way({"candidate": FILE, "run": ROW}, "if each row is a run of the file's one candidate")

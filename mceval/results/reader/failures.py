"""Rows that failed: what marks them, and columns that seem to though nobody has said so."""

import re

import numpy as np
import pandas as pd

from mceval.base.options import reading
from mceval.base.tolerance import Flags, Floats
from mceval.base.words import counted, listing
from mceval.results.cases import CASE, FAILURE_RATE, PREDICTION, TRUTH
from mceval.results.reader import columns, keys
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import TOP, Column, class_of, filled, label, labels, roughly
from mceval.results.reader.layout import Layout
from mceval.results.reader.measures import is_time
from mceval.results.reader.names import TRY_NAMES, is_outcome, is_setting, plain, words
from mceval.results.reader.numerals import MISSING, TRUTHS, is_missing, is_number
from mceval.results.reader.sheet import FAILED, NUMBER, Sheet
from mceval.results.table import KEYS, SIZES

_WELL = "ok|okay|success|successful|succeeded|completed?|finished|done|pass|passed|valid|healthy"
_BADLY = "err|errors?|errored|exception|fail|failed|failure|crash(ed)?|time ?out|timed out"
_VERDICT = re.compile(
    f"{_WELL}|{_BADLY}|killed|oom|out of (memory|time)|mem ?out|abort(ed)?|cancell?ed"
    "|interrupted|preempted|diverged|segfault"
)
_SUCCESS = re.compile(rf"((is|was|request|call) )?({_WELL})")
_FAILURE = re.compile(
    rf"(.* )?({_BADLY})( (code|msg|message|type|text|reason|name|class|kind))?|traceback"
)
# These are also the names of a program's text, and of a plain pass or fail.
_VAGUE = re.compile(r"code|outcome|result|(finish|stop|exit|termination) reason")
_STATUS = re.compile(
    r"(.* )?status( code)?|((run|job|task|trial) )?state|(http|response|exit|return) ?code|rc|http"
    rf"|{_VAGUE.pattern}"
)
_FINE = re.compile(
    rf"({_WELL})( successfully| normally)?|good|converged|optimal|feasible|solved|early stop\w*"
    r"|no errors?|nil|stop( sequence)?|length|max tokens|end turn|tool \w+|"
)
_NAMED = re.compile("|".join(own.pattern for own in (_FAILURE, _STATUS, _SUCCESS)))
_CODE = re.compile(r"\b(exit|return|rc|code)\b|code$")
# The experiment runner's `failure` says why a metric is missing, and the run's others are sound.
_OF_THE_RUNNER = {"candidate", *SIZES, "failure"}
_TOLD = "failed: "
_TRUTHS = {"0": False, "1": True, "f": False, "t": True, "n": False, "y": True}


def marked_by(sheet: Sheet, column: str, reasons: Column) -> Sheet:
    """How a tool's adapter hands failures over: why each row failed, or '' if it did not."""
    named = list(dict.fromkeys([*sheet.roles.get("failed", ()), column]))
    # A message such as "None" or "200" would pass for no failure.
    spelled = labels(reasons, lambda why: label(why) and f"{_TOLD}{label(why)}")
    return sheet.assign({column: spelled}).forgetting("failed").knowing(failed=named)


def marked(sheets: list[Sheet], layout: Layout) -> list[Sheet]:
    """With one column in place of those named, which says why each row failed, or is empty."""
    named = {c for sheet in sheets for c in sheet.roles.get("failed", ()) if not layout.keeps(c)}
    if not named:
        return [sheet.forgetting("failed") for sheet in sheets]
    held = {name.casefold() for sheet in sheets for name in sheet.columns}
    # A log in which nothing failed may not mention errors at all, but some file must.
    absent, done = sorted(name for name in named if name.casefold() not in held), []
    for sheet in sheets:
        own = [name for name in sheet.roles.get("failed", ()) if name in named & {*sheet.columns}]
        for name in own:
            _refuse_two_meanings(sheet, name)
        blank = pd.Series("", index=sheet.cells.index)
        why = keys.joined([blank, *(_reasons(sheet.cells[name]) for name in own)])
        sheet = sheet.having(sheet.cells.drop(columns=own)).describing([FAILED])
        sheet = sheet.assign({FAILED: labels(why, lambda text: text.strip(keys.JOIN))})
        done.append(sheet.forgetting("failed").knowing(failed=absent or [FAILED]))
    return done


def _refuse_two_meanings(sheet: Sheet, name: str) -> None:
    """A status of 0 is success as an exit code, and failure as a truth value."""
    is_neutral = _STATUS.fullmatch(words(name)) and not _CODE.search(words(name))
    if is_neutral and set(labels(sheet.cells[name]).cat.categories) - {""} == {"0", "1"}:
        raise sheet.error(
            f"in the column {name!r}, either 0 or 1 could mark a failure. Call the column 'failed' "
            f"if 1 does, or 'ok' if 0 does; or use {reading(keep=name)} if neither does."
        )


def _reasons(column: Column) -> Column:
    """For each row, how it failed; '' if it did not."""
    name, spelled = str(column.name), words(str(column.name))
    written = {text.casefold() for text in labels(column).cat.categories}
    texts, is_truth = set(map(class_of, written)), written <= {*TRUTHS, *MISSING}
    is_status = bool(_STATUS.fullmatch(spelled) and not _FAILURE.fullmatch(spelled))
    is_opposite = bool(_SUCCESS.fullmatch(spelled)) or (is_truth and is_status and any(texts))
    is_http = "exit" not in spelled and any(re.fullmatch(r"2\d\d( .*)?", text) for text in texts)
    # Where the others say that they went well, silence is no answer at all.
    is_said = is_opposite or (is_http and not _FAILURE.fullmatch(spelled))

    def reason(cell: object) -> str:
        text = class_of(cell)
        if is_missing(text):
            return f"no {name}" if is_said else ""
        if is_http and re.fullmatch(r"[23]\d\d( .*)?", text):
            return ""
        if text in _TRUTHS and not (is_http and is_said):
            return "" if _TRUTHS[text] == is_opposite else f"{name} {label(cell)}"
        if is_number(text):
            return f"{name} {text}"
        return "" if _FINE.fullmatch(words(text)) else label(cell).removeprefix(_TOLD)[:60]

    return labels(column, reason)


def without_failed_values(sheet: Sheet) -> Sheet:
    """With `failure_rate` and a note in place of the reasons, and nothing else in a failed row."""
    if FAILED not in sheet.cells:
        return sheet
    sheet = sheet.without_clashes([FAILURE_RATE])
    cells, failed = sheet.cells, (sheet.cells[FAILED] != "").to_numpy()
    sheet = sheet.having(cells.drop(columns=FAILED))
    if failed.any():
        lost = [*_measured(sheet, failed), *({PREDICTION} & {*sheet.texts} & {*cells})]
        sheet = sheet.assign({name: cells[name].where(~failed) for name in lost})
        counts = pd.Series(failed).groupby(cells["candidate"].to_numpy()).agg(["sum", "size"])
        counts = counts[counts["sum"] > 0].sort_values("sum", ascending=False, kind="stable")
        who = (f"{name} ({own:,} of {rows:,})" for name, own, rows in counts.itertuples())
        why = listing(map(repr, cells[FAILED][failed].astype(str).value_counts().index), most=3)
        sheet = sheet.noting(
            f"{counted(int(failed.sum()), 'row')} failed, with {why}: {listing(who, most=6)}. "
            f"Only {FAILURE_RATE} counts them; other metrics skip them."
        )
    return sheet.assign({FAILURE_RATE: failed.astype(float)})


def _measured(sheet: Sheet, failed: Flags) -> list[str]:
    """The columns that hold numbers in the rows that did not fail."""
    worked = sheet if failed.all() else sheet.having(sheet.cells[~failed])
    free = [c for c in worked.numeric if c not in (*SIZES, TRUTH) and plain(c) not in TRY_NAMES]
    messages = [c for c in free if columns.is_text(sheet.cells[c]) and not filled(worked.cells[c])]
    return [name for name in free if name not in messages]


def ask_about(sheet: Sheet, layout: Layout) -> None:
    """Raise if a column seems to mark failed rows whose values would count."""
    cells, found = sheet.cells, {}
    known = (cells[FAILED] != "").to_numpy() if FAILED in cells else np.zeros(len(cells), bool)
    settled = [FAILED, *KEYS, *(name for own in sheet.roles.values() for name in own)]
    settled += ["failure"] if set(sheet.columns) >= _OF_THE_RUNNER else []
    settled += sheet.texts if sheet.tool else []
    for name in () if FAILURE_RATE in cells else sheet.columns:
        if name in settled or layout.keeps(name) or is_setting(name) or not may_mark(name):
            continue
        spelled = words(name)
        is_flag = (
            _NAMED.fullmatch(spelled)
            and not _CODE.search(spelled)
            and columns.is_binary(cells[name])
        )
        if not (is_flag or _is_a_mark(cells[name])):
            continue
        if not (failed := (_reasons(cells[name]) != "").to_numpy() & ~known).any():
            continue
        others = _measured(keys.with_usual_keys(sheet).describing([name]), failed)
        values = {c: roughly(cells[c]) for c in others if not is_setting(c)}
        # A failed run that has no values is dealt with as a gap.
        if not any(CASE in sheet.roles or np.isfinite(v[failed]).any() for v in values.values()):
            continue
        # An error of 1, or a success of 0, may be a wrong answer, which took its time too.
        if is_flag and (is_outcome(name) or _SUCCESS.fullmatch(spelled)):
            times = [own for other, own in values.items() if is_time(other)]
            if not any(NUMBER in cells or _are_quick(own, failed) for own in times):
                continue
        _refuse_two_meanings(sheet, name)
        found[name] = int(failed.sum())
    if found:
        name = next(iter(found))
        raise sheet.question(
            f"the column {name!r} seems to mark {counted(found[name], 'failure')}.",
            Way({"failed": [*layout.flags.get("failed", ()), name]}, "if they measured nothing"),
            Way({"keep": [*layout.keep, *found]}, "if they count like the others"),
        )


def may_mark(name: str) -> bool:
    """Whether a column is named like a mark of failures, or is part of one, as error.detail is."""
    parts = map(words, name.split("."))
    return bool(_NAMED.fullmatch(words(name))) or any(map(_FAILURE.fullmatch, parts))


def _is_a_mark(column: Column) -> bool:
    """Whether it holds codes or messages, where a metric called error would hold amounts."""
    spelled = words(str(column.name))
    if _SUCCESS.fullmatch(spelled) or columns.has_fractions(column.iloc[:TOP]):
        return False
    texts = set(map(class_of, columns.distinct(column)[1][:1000]))
    held = texts - MISSING
    is_http = all(re.fullmatch(r"[1-5]\d\d( .*)?|0|-1", text) for text in held) or "200" in held
    if _VAGUE.fullmatch(spelled):
        verdicts = set(filter(_VERDICT.fullmatch, map(words, held)))
        is_graded = verdicts <= {"pass", "passed", "fail", "failed"} and held != {"failed"}
        return not is_graded or (spelled == "code" and "200" in held)
    if _STATUS.fullmatch(spelled):
        # Beside a word or a blank that says that a run went well, any other word is suspect.
        said = list(map(words, texts if spelled == "status" else held))
        is_told = any(re.search(rf"\b({_VERDICT.pattern})\b", text) for text in said)
        is_told = is_told or any(map(_FINE.fullmatch, said))
        return is_told or is_http or bool(re.match("exit|return|rc", spelled))
    is_sparse = held < texts and is_http and min(held, default="") >= "400"
    return columns.is_text(column) or spelled.endswith("code") or is_sparse


def _are_quick(times: Floats, failed: Flags) -> bool:
    """Whether the rows took no time to speak of, as refusals do; or no others show what is long."""
    own, rest = np.nan_to_num(times[failed]), times[~failed & np.isfinite(times)]
    return bool(not len(rest) or np.median(own) < np.median(rest) / 2)

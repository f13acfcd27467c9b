"""Rows that failed: what marks them, and columns that seem to though nobody has said so."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mceval.base.options import option, reading
from mceval.base.tolerance import Flags
from mceval.base.words import counted, listing
from mceval.results.cases import CASE, FAILURE_RATE, PREDICTION, TRUTH
from mceval.results.reader import keys
from mceval.results.reader.advice import Way
from mceval.results.reader.columns import holds_labels, is_binary, is_blank, is_text, roughly
from mceval.results.reader.keys import Chosen
from mceval.results.reader.measures import is_time
from mceval.results.reader.names import TRY_NAMES, is_outcome, plain, words
from mceval.results.reader.numerals import MISSING, TRUTHS, is_missing, is_number
from mceval.results.reader.sheet import Sheet, class_of, distinct, label, labels
from mceval.results.table import KEYS, SIZES

FAILED = " failed"  # no file has a column of this name

_WELL = "ok|okay|success|successful|succeeded|completed?|finished|done|pass|passed|valid|healthy"
_BADLY = r"(.* )?(err|errors?|errored|exception|fail|failed|failure|crash(ed)?|time ?out|timed out)"
_SUCCESS = re.compile(rf"((is|was|request|call) )?({_WELL})")
_FAILURE = re.compile(rf"{_BADLY}( (code|msg|message|type|text|reason|name|class|kind))?|traceback")
_STATUS = re.compile(
    r"(.* )?status( code)?|state|(http|response|exit|return) ?code|code|rc|http|outcome|result"
    r"|(finish|stop) reason"
)
_FINE = re.compile(rf"{_WELL}|no errors?|nil|stop( sequence)?|length|max tokens|end turn|tool \w+|")
_CODE = re.compile(r"\b(exit|return|rc|code)\b|code$")
_TOLD = "failed: "
_TRUTHS = {"0": False, "1": True, "f": False, "t": True, "n": False, "y": True}


def is_a_status(name: str) -> bool:
    """Whether a column of this name says how a row went, and cannot be an amount of error."""
    spelled = words(name)
    return bool(_STATUS.fullmatch(spelled) or _CODE.search(spelled)) or spelled in ("failed", "ok")


def marked_by(sheet: Sheet, flags: Chosen, column: str, reasons: "pd.Series[Any]") -> Sheet:
    """How a tool's adapter hands failures over: why each row failed, or '' if it did not."""
    flags["failed"] = list(dict.fromkeys([*flags.get("failed", ()), column]))
    # A message such as "None" or "200" would pass for no failure.
    spelled = labels(reasons, lambda why: label(why) and f"{_TOLD}{label(why)}")
    return sheet.having(sheet.cells.assign(**{column: spelled}))


def marked(
    flagged: Sequence[tuple[Sheet, Chosen]], keep: Collection[str]
) -> list[tuple[Sheet, Chosen]]:
    """With one column in place of those named, which says why each row failed, or is empty."""
    kept = {name.casefold() for name in keep}
    named = {name.casefold() for _, flags in flagged for name in flags.get("failed", ())}
    if not named - kept:
        return [
            (sheet, {k: v for k, v in flags.items() if k != "failed"}) for sheet, flags in flagged
        ]
    held = {name.casefold() for sheet, _ in flagged for name in sheet.columns}
    done = []
    for sheet, flags in flagged:
        # A log in which nothing failed may not mention errors at all.
        skipped = (held - {name.casefold() for name in sheet.columns}) | kept
        typed = [name for name in flags.get("failed", ()) if name.casefold() not in skipped]
        columns = keys.columns_for(sheet, "failed", typed)
        why = labels(pd.Series("", index=sheet.cells.index))
        for name in columns:
            if name not in sheet.cells:
                raise sheet.error(f"{option('failed', name)}: there is no such column.")
            _refuse_two_meanings(sheet, name)
            why = keys.joined([why, _reasons(sheet.cells[name])])
            why = labels(why, lambda text: text.strip(keys.JOIN))
        cells = sheet.cells.drop(columns=columns).assign(**{FAILED: why})
        done.append((replace(sheet, cells=cells, texts=(*sheet.texts, FAILED)), flags))
    return done


def _refuse_two_meanings(sheet: Sheet, name: str) -> None:
    """A status of 0 is success as an exit code, and failure as a truth value."""
    is_neutral = _STATUS.fullmatch(words(name)) and not _CODE.search(words(name))
    if is_neutral and {label(cell) for cell in distinct(sheet.cells[name])[1]} - {""} == {"0", "1"}:
        raise sheet.error(
            f"in the column {name!r}, either 0 or 1 could mark a failure. Call the column 'failed' "
            f"if 1 does, or 'ok' if 0 does; or use {reading(keep=name)} if neither does."
        )


def _reasons(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """For each row, how it failed; '' if it did not."""
    name, spelled = str(column.name), words(str(column.name))
    texts = set(map(class_of, distinct(column)[1]))
    is_truth = {label(cell).casefold() for cell in distinct(column)[1]} <= {*TRUTHS, *MISSING}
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
    """With `failure_rate`, and nothing else measured in a row that failed."""
    if FAILED not in sheet.texts:
        return sheet
    if FAILED not in sheet.cells:
        raise sheet.error(f"{option('failed')} differs between the metrics of one case or run.")
    failed = (labels(sheet.cells[FAILED]) != "").to_numpy()
    if FAILURE_RATE in sheet.cells:
        sheet = sheet.renamed({FAILURE_RATE: f"{FAILURE_RATE} (as read)"})
    cells, blanked = sheet.cells, {}
    for name in _measured(sheet, failed) if failed.any() else ():
        column = cells[name].astype(float) if cells[name].dtype.kind in "iub" else cells[name]
        blanked[name] = column.mask(failed)
    return sheet.having(cells.assign(**blanked, **{FAILURE_RATE: failed.astype(float)}))


def _measured(sheet: Sheet, failed: Flags) -> list[str]:
    """The columns that hold numbers or predictions in the rows that did not fail."""
    free = [name for name in sheet.columns if name not in (*KEYS, *SIZES, TRUTH, *sheet.texts)]
    free = [name for name in free if plain(name) not in TRY_NAMES]
    top = sheet.cells.iloc[np.flatnonzero(failed if failed.all() else ~failed)[:200]]
    free = [c for c in free if not is_blank(top[c]) or not is_text(sheet.cells[c])]
    free = [c for c in free if not (is_text(top[c]) or holds_labels(top[c]))]
    if PREDICTION in sheet.texts and PREDICTION in sheet.cells:
        free.append(PREDICTION)
    return free


def with_failures_told(sheet: Sheet) -> Sheet:
    """With a note on who failed and why, in place of the column that says so."""
    if FAILED not in sheet.cells:
        return sheet
    cells = sheet.cells
    failed = cells.loc[cells[FAILURE_RATE] == 1, ["candidate", FAILED]].astype(str)
    rows, counts = cells["candidate"].value_counts(), failed["candidate"].value_counts()
    who = [f"{name} ({counts[name]:,} of {rows[name]:,})" for name in map(str, counts.index)]
    why = listing(map(repr, failed[FAILED].value_counts().index), most=3)
    note = (
        f"{counted(len(failed), 'row')} failed, with {why}: {listing(who, most=6)}. "
        f"Only {FAILURE_RATE} counts them; other metrics skip them."
    )
    return sheet.having(cells.drop(columns=FAILED), note=note if who else "")


def ask_about(sheet: Sheet, flags: Chosen, keep: Collection[str]) -> None:
    """Raise if a column seems to mark failed rows whose values would count."""
    cells, settled = sheet.cells, {name.casefold() for name in (*keep, *keys.taken(flags), *KEYS)}
    if FAILURE_RATE in cells:
        return
    known = (cells[FAILED] != "").to_numpy() if FAILED in cells else np.zeros(len(cells), bool)
    found: dict[str, int] = {}
    for name in (name for name in sheet.columns if name.casefold() not in settled):
        spelled = words(name)
        if name == FAILED or not any(p.fullmatch(spelled) for p in (_FAILURE, _STATUS, _SUCCESS)):
            continue
        is_flag = is_binary(cells[name]) and not _CODE.search(spelled)
        if not (is_flag or _is_a_mark(cells[name])):
            continue
        failed = (_reasons(cells[name]) != "").to_numpy() & ~known
        others = [c for c in _measured(sheet, failed) if c != name] if failed.any() else []
        others = [c for c in others if c not in keys.taken(keys.named_keys(sheet, flags))]
        if not others or (
            CASE not in flags and (failed.all() or _have_gaps(cells.loc[failed, others]))
        ):
            continue
        # An error of 1, or a success of 0, may be a wrong answer, which took its time too.
        if is_flag and (is_outcome(name) or _SUCCESS.fullmatch(spelled)):
            times = [roughly(cells[c]) for c in others if is_time(c)]
            is_keyless = flags.get(CASE) == [keys.NUMBER]
            if CASE not in flags or not any(is_keyless or _are_quick(t, failed) for t in times):
                continue
        _refuse_two_meanings(sheet, name)
        found[name] = int(failed.sum())
    for name, count in found.items():
        raise sheet.unclear(
            f"the column {name!r} seems to mark {counted(count, 'failure')}.",
            [
                Way({"failed": [*flags.get("failed", ()), name]}, "if those rows measured nothing"),
                Way({"keep": [*keep, *found]}, "if they count like the others"),
            ],
        )


def _is_a_mark(column: "pd.Series[Any]") -> bool:
    """Whether it holds codes or messages, where a metric called error would hold amounts."""
    spelled = words(str(column.name))
    if column.dtype.kind == "f" and (column.iloc[:200] % 1 > 0).any():
        return False
    texts = set(map(class_of, distinct(column)[1][:1000]))
    filled = {text for text in texts if not is_missing(text)}
    if _SUCCESS.fullmatch(spelled) or not filled:
        return False
    is_http = all(re.fullmatch(r"[1-5]\d\d( .*)?|0|-1", text) for text in filled)
    is_http = is_http or ("200" in filled and spelled != "code")
    if spelled.endswith(" reason") and _STATUS.fullmatch(spelled):
        return "error" in filled
    if spelled in ("code", "outcome", "result"):
        is_broken = not filled.isdisjoint(("error", "timeout", "exception", "crashed"))
        is_broken |= "ok" in filled and "failed" in filled
        return (is_http and "200" in filled) if spelled == "code" else is_broken
    if _STATUS.fullmatch(spelled):
        is_named = any(re.fullmatch(rf"{_BADLY}( .*)?", words(text)) for text in filled)
        is_exit = bool(re.match("exit|return|rc", spelled)) and all(map(is_number, filled))
        return is_exit or is_named or (is_http and max(filled) > "1")
    if 2 * sum(map(is_number, filled)) < len(filled):
        return True
    is_sparse = filled < texts and is_http and min(filled) >= "400"
    return spelled.endswith("code") or is_sparse


def _have_gaps(runs: pd.DataFrame) -> bool:
    """Whether each lacks a value. Such a failed run is dealt with as a gap."""
    return not np.isfinite([roughly(runs[name]) for name in runs.columns]).all(axis=0).any()


def _are_quick(times: Any, failed: Flags) -> bool:
    """Whether the rows took no time to speak of, as refusals do."""
    own, rest = np.nan_to_num(times[failed]), times[~failed & np.isfinite(times)]
    return bool(len(rest) and np.median(own) < np.median(rest) / 2)

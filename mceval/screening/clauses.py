"""Where one clause ends and the next begins.

Each end is found from the lines next to it. So text that is added after a full stop or a blank
line leaves the other clauses as they were, and with them their scores.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from mceval.screening.terms import WORD, words_of

MOST_WORDS = 80
NARROWEST, WIDEST = 60, 120  # the widths, in characters, at which text is commonly wrapped
Span = tuple[int, int]

_ABBREVIATIONS = ["inc", "ltd", "co", "corp", "etc", "no", "sec", "seq", "vs"]
_NO_ABBREVIATION = "".join(rf"(?<!\b(?i:{short})\.)" for short in _ABBREVIATIONS)
_CLOSED = r"[\"'”’)\]*_]*(?=\s)"  # by any quotes, brackets or marks of emphasis, and then a space
_SENTENCE_END = re.compile(
    rf"""[.!?。；！？] (?:
      (?<=\.) (?<!\b[A-Za-z]\.[A-Za-z]\.) (?:{_NO_ABBREVIATION} | (?=\s+[A-Z])) {_CLOSED}
    | (?<=[a-z][a-z]\.) (?=[A-Z])  # where a file with no last line break was joined to another
    | (?<=[!?]) {_CLOSED}
    | (?<=[。；！？])
    )""",
    re.VERBOSE,
)
_OPEN_ENDED = re.compile(r"\b(an?|and|any|be|by|for|in|not|of|or|that|the|this|to|with)$", re.I)
_COMMENT_MARKS = " \t#*/;%>"
_LINE = re.compile(r"[^\r\n\u2028\u2029]*(?:\r{0,2}\n|[\r\u2028\u2029]|\Z)")


def clauses_of(text: str) -> Iterator[Span]:
    """The range of characters of each sentence, heading or item of a list, in order."""
    cuts = {0, len(text), *(match.end() for match in _SENTENCE_END.finditer(text))}
    cuts |= {at for at, line in line_breaks(text) if not line.endswith((":", ","))}
    for sentence in pairwise(sorted(cuts)):
        for start, end in _pieces(text, *sentence):
            piece = text[start:end]
            if WORD.search(piece):
                yield end - len(piece.lstrip()), start + len(piece.rstrip())


def line_breaks(text: str) -> Iterator[tuple[int, str]]:
    """Each line that its writer ended, as opposed to one that was wrapped, and where it ends."""
    whole = _LINE.findall(text)
    lines = [line.rstrip() for line in whole]
    for end, before, line, after in zip(
        accumulate(map(len, whole)), ["", *lines], lines, lines[1:], strict=False
    ):
        if not line or not _is_wrapped(before, line, after):
            yield end, line


def _is_wrapped(before: str, line: str, after: str) -> bool:
    """Whether the sentence plainly goes on, or the next line's first word had no room here."""
    if not after:
        return False
    word = after.split(maxsplit=1)[0]
    width = min(max(NARROWEST, len(before), len(after)), WIDEST)
    goes_on = after.lstrip(_COMMENT_MARKS)[:1].islower() or bool(_OPEN_ENDED.search(line[-8:]))
    return goes_on or (len(line) <= WIDEST and len(line) + 1 + len(word) > width)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """A long sentence is cut at semicolons, or failing that at commas, or anywhere."""
    if len(words_of(text[start:end])) > MOST_WORDS:
        words = [match.span() for match in WORD.finditer(text, start, end)]
        first, least = 0, MOST_WORDS // 4
        while len(words) - first > MOST_WORDS:
            places = range(min(first + MOST_WORDS, len(words) - least), first + least, -1)
            gaps = {at: text[words[at - 1][1] : words[at][0]] for at in places}
            first = max(places, key=lambda at: (";" in gaps[at], "," in gaps[at]))
            cut = words[first - 1][1] + max(gaps[first].find(" "), 0)
            yield start, cut
            start = cut
    yield start, end

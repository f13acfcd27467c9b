"""Where one slide ends and the next begins.

Each possible break has a cost, and so has each slide that is nearly empty or needs smaller type.
The breaks of a section are those with the least cost in all. Heights are estimates, in lines of
prose: the browser then shrinks the type of a slide that is too full.
"""

import math
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

ROOM, LINE, WIDTH = 18.0, 88, 1152  # a slide's lines, and a line's characters and pixels
FULLEST = 1.25  # times the room; the type of such a slide is still large enough to read

Kind = Literal["prose", "item", "formula", "table", "code", "printed", "result", "figure"]
_WORDS = ("prose", "item")
_TEXT = (*_WORDS, "printed")  # what can be set in a column beside a figure
_PARTING: dict[tuple[Kind, Kind], float] = {
    ("printed", "figure"): 40,
    ("code", "printed"): 40,
    ("code", "result"): 30,
    ("prose", "formula"): 20,
    ("printed", "prose"): 12,
    ("result", "prose"): 12,
    ("printed", "result"): 12,
    ("result", "printed"): 12,
    ("prose", "code"): 10,
    ("prose", "table"): 10,
    ("formula", "prose"): 6,
    ("result", "item"): 6,
    ("printed", "printed"): 6,
    ("prose", "item"): 4,
    ("item", "code"): 4,
    ("table", "prose"): 3,
    ("item", "item"): 2,
    ("prose", "figure"): 8,
}


@dataclass(frozen=True)
class Block:
    """`text` wraps and `height` does not. A figure with a `width` has the text beside it."""

    kind: Kind
    html: str
    height: float
    text: str = ""
    width: int = 0


def paginated(blocks: list[Block]) -> list[list[Block]]:
    """A section's slides. A figure or table comes again if what is said of it needs another."""
    best: list[tuple[float, list[list[Block]]]] = [(0, [])]  # for the first 0, 1, 2, ... blocks
    for end in range(1, len(blocks) + 1):
        ways = []
        for start, (cost, slides) in enumerate(best):
            slide = _under_discussion(blocks, start) + blocks[start:end]
            parting = _parting(blocks, start) if start else 0
            ways.append((cost + parting + _cost(slide), [*slides, slide]))
        best.append(min(ways, key=lambda way: way[0]))
    return [sorted(slide, key=lambda block: not block.width) for slide in best[-1][1]]


def _under_discussion(blocks: list[Block], at: int) -> list[Block]:
    """The text after an exhibit is about it, until a lead-in or another cell's output."""
    before = [block for block in blocks[:at] if block.kind not in _TEXT][-1:]
    before = [b for b in before if b.kind == "figure" or (b.kind == "result" and b.height < 12)]
    if not before or blocks[at].kind not in _TEXT or _leads_in(blocks, at):
        return []
    since = takewhile(lambda block: block.kind in _TEXT, reversed(blocks[: at + 1]))
    anew = any(a.kind == "printed" and b.kind != "printed" for a, b in pairwise(since))
    return [] if anew else before


def _leads_in(blocks: list[Block], at: int) -> bool:
    """Whether this introduces the next block: it has a colon, or no exhibit just above it."""
    if blocks[at].kind != "prose" or at + 1 == len(blocks):
        return False
    free = at == 0 or blocks[at - 1].kind in _WORDS
    return blocks[at].text.endswith(":") or (free and blocks[at + 1].kind not in _WORDS)


def _parting(blocks: list[Block], at: int) -> float:
    last, first = blocks[at - 1 : at + 1]
    if last.kind == "figure" and first.kind in _TEXT:
        return 60
    return _PARTING.get((last.kind, first.kind), 0) + 70 * _leads_in(blocks, at - 1)


def _cost(slide: list[Block]) -> float:
    aside = sum(block.width for block in slide)
    if aside and sum(block.kind not in _TEXT for block in slide) > 1:
        return math.inf
    line = LINE * (1 - aside / WIDTH) - 3 * bool(aside)  # a narrow column is more ragged
    full = sum(block.height + math.ceil(len(block.text) / line) for block in slide) / ROOM
    bare = all(block.kind == "code" for block in slide)
    smaller = 60 * max(full - 1, 0) + 1000 * max(full - FULLEST, 0)
    return 3 + 4 * max(1 - full, 0) ** 2 + smaller + 5 * bare

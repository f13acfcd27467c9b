"""The labels that figures show in place of names that are too long, or that their font lacks."""

from collections.abc import Iterable

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from mceval.base.labels import LONG, Labels

_in_use = Labels()


def use_labels(candidates: Iterable[str] = (), others: Iterable[str] = ()) -> Labels:
    """Give every later figure the same labels for these names. With none, they show names again."""
    global _in_use
    known = get_font(findfont(FontProperties())).get_charmap()

    def drawable(text: str) -> bool:
        return all(ord(letter) in known or not letter.isprintable() for letter in text)

    _in_use = Labels.of(candidates, drawable, others)
    return _in_use


def labels_in_use() -> Labels:
    """What `use_labels` last set."""
    return _in_use


def key_to(figure: Figure) -> str:
    """What the tags in a figure stand for; "" if it has none."""
    if not _in_use.by_name:
        return ""
    texts = " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())
    used = {n: label for n, label in _in_use.by_name.items() if _in_use.briefly(n) in texts}
    entries = [
        label if len(name) > LONG else f"{_in_use.briefly(name)} {name}"
        for name, label in used.items()
        if len(name) <= LONG or label not in texts
    ]
    key = f"Key: {' · '.join(entries)}." if entries else ""
    if any(len(name) > LONG for name in used):
        key += " The table of results has the full names."
    return key.strip()

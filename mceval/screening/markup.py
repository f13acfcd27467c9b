"""The text that a web page shows."""

import re
from html.parser import HTMLParser

from mceval.base.errors import InputError

_UNSHOWN = {"script", "style", "title", "template", "select", "iframe", "del"}
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|d[dlt]|details|div|fieldset|"
    "figcaption|footer|form|h[1-6r]|header|html|li|main|nav|[ou]l|option|p|pre|section|summary|"
    "table|text|textarea|t[dhr]"
)
_VERBATIM = {"pre", "textarea"}
# Plain licences are full of <year> and <https://…>, so only HTML's own tags count.
_OPENING = re.compile(
    r"\s*<(!doctype html|!--|\?xml|html|head|body|meta|div|p|h[1-6]|pre|span|table|[ou]l)\b", re.I
)
_CLOSING = re.compile(r"</(html|body|div|p|li|pre|h[1-6])>|<br ?/?>", re.I)
# As in "n<m", which the parser would take for a tag that swallows the text up to the next one.
_LESS_THAN = re.compile(r"<(?=[A-Za-z][^<>=]*(?:<|\Z))")
MOST_TAGS = 200_000
LONGEST_MENU_ITEM = 3  # words


def is_html(text: str) -> bool:
    """Whether it starts as a page does, or has several of a page's tags."""
    return bool(_OPENING.match(text)) or len(_CLOSING.findall(text)) >= 3


def shown_text(page: str) -> str:
    """Without tags, scripts, styles and menus, and with a blank line after each block."""
    if page.count("<") > MOST_TAGS:
        raise InputError(f"too large: over {MOST_TAGS:,} tags. Save the agreement alone.")
    reader = _Reader()
    try:
        # A last tag flushes the text. `close` would rescan what never ends, once for each "<".
        reader.feed(_LESS_THAN.sub("&lt;", page) + "\n<p>")
    except (AssertionError, ValueError) as error:  # at a strange declaration or entity
        raise InputError(f"not valid HTML ({error}). Save it as plain text.") from None
    endless = [f"<{tag}>" for tag in sorted(_UNSHOWN) if reader.depth[tag]]
    if endless or reader.rawdata:
        raise InputError(
            f"it reads as HTML in which {endless[0] if endless else 'a tag or a comment'} never "
            "ends, and would hide the rest. Save it as plain text, with no tags."
        )
    lines = "\n".join(line.strip() for line in "".join(reader.parts).splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


class _Reader(HTMLParser):
    """Builds no tree, so tags that are never closed cost nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.depth = dict.fromkeys([*_UNSHOWN, *_VERBATIM, "nav", "a"], 0)
        self.blocks = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass(tag, 1)
        if tag == "br":
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag, -1)

    def handle_data(self, data: str) -> None:
        # Only a menu's short links are dropped, or terms could be hidden by calling them a menu.
        in_menu = self.depth["nav"] and self.depth["a"] and len(data.split()) <= LONGEST_MENU_ITEM
        if not (in_menu or any(self.depth[tag] for tag in _UNSHOWN)):
            # Outside every block stands plain text that was joined to a page. It keeps its lines.
            verbatim = not self.blocks or any(self.depth[tag] for tag in _VERBATIM)
            self.parts.append(data if verbatim else re.sub(r"\s+", " ", data))

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _pass(self, tag: str, step: int) -> None:
        if tag in self.depth:
            self.depth[tag] = max(self.depth[tag] + step, 0)
        if tag == "nav":
            self.depth["a"] = 0  # an anchor that was never closed is no link of this menu
        if _BLOCK.fullmatch(tag):
            self.blocks = max(self.blocks + step, 0)
            self.parts.append("\n\n")

"""Users' text stays text: one function for each language that could mistake it for code."""

import re
import unicodedata

from mceval.base.words import printable

# LaTeX has a command for each Greek letter that does not look like a Latin one.
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {c: f"$\\{name.lower() if c.islower() else name.title()}$" for c, name in _GREEK.items()}
    | {digit: f"$_{number}$" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    # After the \\ that ends a row, a bare [ or * would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "∞": r"$\infty$",
        "±": r"$\pm$",
        "×": r"$\times$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "≈": r"$\approx$",
        "ϵ": r"$\epsilon$",
        "ℓ": r"$\ell$",
        "†": r"$^\dagger$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "−": "$-$",
    }
)


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it stands."""
    if re.fullmatch(r"-[\d.,]+(e[-+]\d+)?", text):
        return f"$-${text[1:]}"
    return re.sub(r"([-'])(?=\1)", r"\1{}", printable(text).translate(_LATEX))


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it stands, in a table cell or as a paragraph."""
    escaped = re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", escaped)


def spreadsheet_text(value: object) -> object:
    """A CSV cell. Text that would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(value, tuple | list):
        value = "; ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

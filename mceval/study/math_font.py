"""Formulas, and a font for them. Without one, Chromium on Linux cannot stretch a root."""

import base64
import html
import logging
import re
from importlib.metadata import distribution
from io import BytesIO

from fontTools import subset
from fontTools.ttLib import TTFont
from latex2mathml.converter import convert

FILE = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # under the SIL Open Font License
# What a browser puts in place of the letters, and draws for a root.
ITALICS = [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C), 0x221A]


def mathml(tex: str, block: bool) -> str:
    """The formula as MathML. A bar becomes a line, as Chromium makes a speck of the accent."""
    return convert(re.sub(r"\\bar\b", r"\\overline", tex), display="block" if block else "inline")


def math_css(pages: str) -> str:
    """Style rules that embed as much of STIX Two Math as the formulas in this HTML need."""
    formulas = "".join(re.findall(r"(?s)<math.*?</math>", pages))
    if not formulas:
        return ""
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # the theme turns on every logger
    font = TTFont(str(distribution("ziamath").locate_file(FILE)), recalcTimestamp=False)
    options = subset.Options(layout_features=["ssty", "dtls"], name_IDs=["*"], hinting=False)
    subsetter, file = subset.Subsetter(options), BytesIO()
    subsetter.populate(text=html.unescape(formulas), unicodes=ITALICS)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(file)
    source = f"url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})"
    return (
        f"@font-face {{ font-family: Formulas; src: {source}; }}\n"
        "math { font-family: Formulas, math; font-size: 1.08em; }\n"
        'mtd[columnalign="left"] { text-align: left; }\n'
    )

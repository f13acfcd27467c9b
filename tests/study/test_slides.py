"""The decks: what shares a slide, and whether a class can read it."""

from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mceval.study import catalog
from mceval.study.cells import read_notebook
from mceval.study.slide_breaks import Block, paginated
from mceval.study.slides import _sections, deck

# A figure's labels are 12.5 px at the width that it states.
FAULTS = """[...d.querySelectorAll("body > section")].flatMap((slide) => {
    const content = slide.firstElementChild, all = (css) => [...content.querySelectorAll(css)];
    const faults = {
        tall: content.offsetTop + content.offsetHeight > slide.lastElementChild.offsetTop,
        wide: content.scrollWidth > content.clientWidth,
        text: all("p, pre, td, li").some((e) => parseFloat(getComputedStyle(e).fontSize) < 14),
        figure: d.defaultView.innerWidth > 600 && all("img").some(
            (e) => e.clientWidth < 0.85 * e.getAttribute("width")),
    };
    return Object.keys(faults).filter((key) => faults[key]).map((key) => `${slide.id}: ${key}`);
})"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    out = tmp_path_factory.mktemp("slides")
    files = {path.name[:2]: out / f"{path.stem}.html" for path in catalog.notebooks()}
    for path in catalog.notebooks():
        files[path.name[:2]].write_text(deck(read_notebook(path)), encoding="utf-8")
    return files


def slides_of(html):
    return BeautifulSoup(html, "html.parser").select("section")


@pytest.mark.parametrize("width", [1366, 390])
def test_every_slide_fits_in_readable_type(decks, browser, width):
    faults = browser([path.as_uri() for path in decks.values()], FAULTS, width=width, wait=500)
    assert dict(zip(decks, faults, strict=True)) == {number: [] for number in decks}


def test_a_slide_that_is_too_full_is_noticed(tmp_path, browser):
    cells = [new_markdown_cell(f"# Title\n\n{'Word after word. ' * 400}")]
    (tmp_path / "full.html").write_text(deck(new_notebook(cells=cells)), encoding="utf-8")
    assert browser([(tmp_path / "full.html").as_uri()], FAULTS) == [["1: tall"]]


@pytest.mark.parametrize("width", [1366, 500])
def test_a_deck_opens_at_its_place_whatever_the_size(decks, browser, width):
    probe = 'd.elementFromPoint(250, 300).closest("section").id'
    assert browser([f"{decks['02'].as_uri()}#7"], probe, width=width, height=600) == ["7"]


def test_a_deck_shows_its_parameters_and_neither_checks_nor_solutions(decks):
    assert "pilot_size =" in slides_of(decks["13"].read_text(encoding="utf-8"))[1].get_text()
    for path in decks.values():
        html = path.read_text(encoding="utf-8")
        for hidden in ("Checks that the text", "Self-check:", "Solution.", "a good report has"):
            assert hidden not in html, path.name


def test_a_figure_shares_its_slide_with_what_is_said_of_it(decks):
    slides = slides_of(decks["13"].read_text(encoding="utf-8"))
    [slide] = [each for each in slides if "Each line is one experiment" in each.get_text()]
    assert slide.img


def test_code_shares_its_slide_with_its_lead_in_and_its_table():
    html = f"<div><style>{'td { color: red } ' * 99}</style><table><tbody><tr><td>7</table></div>"
    code = new_code_cell("x = 1\n" * 8, outputs=[new_output("display_data", {"text/html": html})])
    prose = new_markdown_cell(f"# Title\n\n{'Word after word. ' * 65}\n\nWe count them.")
    _, second = slides_of(deck(new_notebook(cells=[prose, code])))
    assert [part.name for part in second.select(":scope > div > *")] == ["h1", "p", "div", "table"]


def test_a_wide_table_says_so_on_a_phone(decks, browser):
    probe = """[...d.querySelectorAll("table")].filter((e) => e.scrollWidth > e.clientWidth + 1)
        .map((e) => getComputedStyle(e, "::before").content)"""
    [hints] = browser([decks["04"].as_uri()], probe, width=390, wait=500)
    assert set(hints) == {'"scroll for more →"'}


@pytest.mark.parametrize(
    "figure", [Block("figure", "wide", 12), Block("figure", "tall", 0, width=700)]
)
def test_a_figure_is_on_every_slide_that_explains_it(figure):
    said = [Block("item", str(number), 0.4, "word " * 70) for number in range(3)]
    slides = paginated([figure, *said])
    assert len(slides) > 1
    assert all(slide[0] == figure and slide[1:] for slide in slides)
    assert [block for slide in slides for block in slide[1:]] == said


def test_a_printed_number_stays_with_its_figure_and_not_under_an_earlier_table():
    earlier = [Block("code", "", 6), Block("result", "", 8), Block("prose", "", 0.4, "word " * 50)]
    own = [Block("printed", "p = 0.0047", 1.5), Block("figure", "", 12)]
    said = Block("prose", "", 0.4, "word " * 90)
    assert paginated([*earlier, *own, said]) == [earlier, [*own, said]]


def test_a_lead_in_shares_its_slide_with_what_it_introduces():
    for path in catalog.notebooks():
        for _, blocks in _sections(read_notebook(path)):
            slides = paginated(blocks)
            for lead, after in pairwise(blocks):
                if lead.kind == "prose" and lead.text.endswith(":"):
                    assert any(lead in slide and after in slide for slide in slides), lead.text


def test_decimal_points_line_up(tmp_path, browser):
    table = "# Title\n\n| name | value |\n|---|---|\n| a | 0.5 |\n| b | 112.125 |\n| c | -3.25 |"
    html = deck(new_notebook(cells=[new_markdown_cell(table)]))
    (tmp_path / "table.html").write_text(html, encoding="utf-8")
    probe = """[...d.querySelectorAll("td:last-child")].map(({firstChild: text}) => {
        const range = d.createRange();
        range.setStart(text, text.data.indexOf("."));
        return range.getBoundingClientRect().left;
    })"""
    [points] = browser([(tmp_path / "table.html").as_uri()], probe)
    assert len(points) == 3
    assert max(points) - min(points) < 1

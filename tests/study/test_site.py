"""The site and the slides, as a browser shows them."""

import json
import re
import tomllib
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname
from zipfile import ZipFile

import numpy as np
import pytest
from bs4 import BeautifulSoup

from mceval.study import catalog
from mceval.study.cells import read_notebook
from mceval.study.site import build_site

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # Sphinx's own

PROBE = r"""{
    links: [...d.querySelectorAll("a[href]")].map((a) => a.href),
    ids: [...d.querySelectorAll("[id]")].map((e) => e.id),
    loads: [...d.querySelectorAll("[src], link[rel=stylesheet]")].map((e) => e.src || e.href),
    broken: [...d.images].filter((image) => !image.naturalWidth).length,
    figures: d.images.length,
    unnamed: [...d.images].filter((image) => !image.alt || /\.png$/.test(image.alt)).length,
    open: d.querySelectorAll("details[open]").length,
    folded: [...d.querySelectorAll("article details")].map((e) => e.textContent),
    font: [...d.fonts].some((font) => font.status === "loaded"),
    math: d.querySelectorAll("math").length,
    tex: (d.querySelectorAll("pre, code, script, style, .output").forEach((e) => e.remove()),
          d.body.textContent.match(/\\[a-zA-Z(\[]+|\$/g) || [])}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    assert build_site(out), "Sphinx warned"
    return out


def opened(browser, folder):
    urls = [path.as_uri() for path in sorted(folder.rglob("*.html"))]
    return dict(zip(urls, browser(urls, PROBE, wait=500), strict=True))


def check(pages, folder):
    for url, page in pages.items():
        assert (page["broken"], page["tex"], page["unnamed"], page["open"]) == (0, [], 0, 0), url
        assert page["font"] or not page["math"], url
        assert all(source.startswith(("file:", "data:")) for source in page["loads"]), url
        for target, fragment in (urldefrag(link) for link in page["links"] if "file:" in link):
            assert Path(url2pathname(urlparse(target).path)).is_file(), (url, target)
            assert not fragment or fragment in pages[target]["ids"], (url, target, fragment)
    for path in catalog.notebooks():
        page = pages[(folder / f"{path.stem}.html").as_uri()]
        cells = read_notebook(path).cells
        lesson = [cell for cell in cells if not cell.metadata.get("tags")]
        assert page["figures"] >= sum(
            str(cell.get("outputs")).count("'image/png': 'i") for cell in lesson
        )
        assert page["math"] >= sum(cell.source.count("$$") for cell in lesson) // 2


def test_site_and_slides_have_no_broken_link_missing_figure_or_raw_tex(site, browser):
    pages = opened(browser, site)
    check(pages, site / "notebooks")
    check(pages, site / "downloads")
    for path in catalog.notebooks():
        folded = pages[(site / "notebooks" / f"{path.stem}.html").as_uri()]["folded"]
        assert len(folded) == len(re.findall("### (Exercise|Project)", path.read_text())), path.name
        assert not any("Exercise " in text or "self_check" in text for text in folded)
        reports = [text for text in folded if text.startswith("What a good report has")]
        assert len(reports) == path.read_text().count("### Project"), path.name
    assert "Solution." not in (site / "downloads/02-cef.html").read_text()
    assert 'id="mceval.decide"' in (site / "api/mceval.html").read_text()


def test_search_finds_a_notebook(site, browser):
    url = f"{(site / 'search.html').as_uri()}?q=errata"
    [found] = browser([url], 'd.querySelector("#search-results").innerHTML', wait=5000)
    assert "02-cef.html" in found


def test_what_is_too_wide_for_a_phone_says_so(site, browser):
    probe = """[...d.querySelectorAll("article :is(pre, div)")]
        .filter((e) => getComputedStyle(e).overflowX === "auto" && e.clientWidth)
        .filter((e) => e.scrollWidth > e.clientWidth + 1)
        .map((e) => e.previousElementSibling?.className)"""
    [hints] = browser([(site / "notebooks/02-cef.html").as_uri()], probe, width=390, wait=500)
    assert set(hints) == {"scroll-hint"}


def test_code_fits_a_laptop(site, browser):
    probe = """[...d.querySelectorAll(".cell_input pre")]
        .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent)"""
    assert browser([(site / "notebooks/02-cef.html").as_uri()], probe, width=1366) == [[]]


def test_the_archive_has_the_data_that_its_notebooks_read(site):
    with ZipFile(site / "downloads/student.zip") as archive:
        for path in catalog.notebooks():
            text = archive.read(f"student/notebooks/{path.name}").decode()
            assert "**Solution" not in text
            for name in re.findall(r"\.\./(data/[\w/-]+\.\w+)", text):
                assert f"student/{name}" in archive.namelist()


def test_the_wheel_is_offered_beside_the_archive(site):
    [wheel] = site.glob("downloads/*.whl")
    assert "mceval/study/shipped/data/paper/table1.csv" in ZipFile(wheel).namelist()
    for page in ("index.html", "notebooks/02-cef.html"):
        assert f'downloads/{wheel.name}"' in (site / page).read_text(encoding="utf-8")


MOVE = """%s.map((setting) => {
    const form = d.getElementById("case");
    form.reset();
    for (const [name, value] of Object.entries(setting)) {
        form.elements[name].value = value;
        form.elements[name].dispatchEvent(new Event("input", {bubbles: true}));
    }
    const rows = [...form.querySelectorAll("tbody tr")].map((row) =>
        [row.cells[0].textContent, +row.cells[1].textContent, row.querySelectorAll("s").length]);
    return [form.querySelector("[role=status]").textContent, rows];
})"""


def test_the_sliders_rank_as_the_score_command_does(site, browser, cli, tmp_path):
    paper, rng = catalog.HOME / "data/paper", np.random.default_rng(0)
    # Table 3; no explainability; limits that J48 and PART just meet, and just miss; nobody.
    settings = [{}, {"exp-weight": 0}, {"tpr-limit": 0.72, "fpr-limit": 0.26, "tet-limit": 0}]
    settings += [{"fpr-limit": 0.25}, {"tpr-limit": 1}]
    for _ in range(10):
        own = {f"{name}-weight": rng.integers(101) / 10 for name in ("tpr", "fpr", "exp", "tet")}
        limits = {"tpr-limit": 90, "fpr-limit": 100, "tet-limit": 920}
        settings.append(own | {name: rng.integers(top) / 100 for name, top in limits.items()})
    weightless = {f"{name}-weight": 0 for name in ("tpr", "fpr", "exp", "tet")}
    probe = MOVE % json.dumps([*settings, weightless])
    [[*shown, refused]] = browser([(site / "index.html").as_uri()], probe)
    assert refused == ["Give at least one criterion a weight above 0.", []]
    for setting, (verdict, rows) in zip(settings, shown, strict=True):
        lines = []
        for name, keys in tomllib.loads((paper / "criteria.toml").read_text())["criteria"].items():
            for key, value in keys.items():
                value = setting.get(f"{name}-{key}", value)
                lines.append(f"criteria.{name}.{key} = {json.dumps(value)}")
        (tmp_path / "c.toml").write_text("\n".join(lines))
        command = ["score", paper / "table1.csv", "--criteria", tmp_path / "c.toml"]
        scored = json.loads(cli(*command, "--format", "json").out)
        expected = {each["candidate"]: each for each in scored["candidates"]}
        assert sorted(name for name, _, _ in rows) == sorted(expected)
        assert rows == sorted(rows, key=lambda row: -row[1])
        for name, cef, struck in rows:
            assert cef == pytest.approx(expected[name]["cef"], abs=0.000051)
            assert struck == len(expected[name]["violations"])
        if any(each["qualifies"] for each in expected.values()):
            assert verdict.split(" CEF")[0] == scored["verdict"].split(" CEF")[0]
        else:
            assert verdict == "No candidate meets every limit."


def test_the_reference_has_linked_types_and_nothing_empty_or_private(site):
    for path in site.glob("api/*.html"):
        page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        assert page.select("dt.sig"), path.name
        assert not [each.text for each in page.select(".sig-param") if each.text.startswith("_")]
    page = BeautifulSoup((site / "api/mceval.html").read_text(encoding="utf-8"), "html.parser")
    assert page.find(id="mceval.decide").select('.sig-return a[href="#mceval.Decision"]')


def test_search_puts_a_definition_first_and_quotes_no_solution(site, browser):
    html = "<div role=main>Asked.<details>Solved.</details></div>"
    probe = f"""[d.querySelector("#search-results li a").href,
        d.defaultView.eval("Search").htmlToText("{html}")]"""
    [[first, text]] = browser([f"{(site / 'search.html').as_uri()}?q=limit"], probe, wait=5000)
    assert first.endswith("glossary.html#limit")
    assert text == "Asked."


def test_on_a_phone_a_link_lands_sentences_wrap_and_a_figure_grows(site, browser):
    path = site / "notebooks/05-how-sure.html"
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    late = page.select("section:has(> h2)")[-3]["id"]
    probe = """{
        top: d.querySelector(":target").getBoundingClientRect().top,
        cut: [...d.querySelectorAll(".cell_output pre")]
            .filter((e) => e.scrollWidth > e.clientWidth + 1 && !/  /.test(e.textContent)).length,
        widths: [1, 2, 3].map(() => [d.images[0].clientWidth, d.images[0].click()][0])}"""
    [seen] = browser([f"{path.as_uri()}#{late}"], probe, width=375, wait=2000)
    assert 0 <= seen["top"] < 150
    assert seen["cut"] == 0
    small, large, again = seen["widths"]
    assert small == again < large / 2

"""The report in Chromium: on a phone, on a laptop and on A4."""

import json
import re
import shutil
import subprocess
import sys
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from tests.reports import inputs

pytestmark = pytest.mark.browser

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
SMALL_PHONE, DESKTOP = {"width": 320, "height": 640}, {"width": 1280, "height": 800}
TABLET = {"width": 768, "height": 1024}
A4 = {"width": 680, "height": 1000}  # within the margins
MANY = [f"a_rather_long_metric_{n}" for n in range(9)]
WIDE_FILE = "\n".join(f'[criteria.{name}]\ngoal = "max"\nlimit = 1' for name in MANY)


def wide():
    """Means only, of nine criteria."""
    table = inputs.runs(dict.fromkeys(["<b>x</b>", "cost $5_$", "{{ 7*7 }}"], 0))[["candidate"]]
    table[MANY] = np.random.default_rng(0).uniform(10_000, 900_000, (3, len(MANY))).round()
    return table


def suite():
    return inputs.runs({"a": 0.8, "b": 0.9}, dataset=4, run=5)


# What makes the results, the criteria file, and the flags.
REPORTS = {
    "pipelines": (inputs.pipelines, inputs.CRITERIA_FILE, []),
    "families": (inputs.families, inputs.FAMILIES_FILE, ["--design", "paired"]),
    "none": (inputs.all_miss, inputs.CRITERIA_FILE, []),
    "gaps": (inputs.with_gaps, inputs.CRITERIA_FILE, ["--missing", "drop"]),
    "suite": (suite, inputs.CRITERIA_FILE, ["--design", "suite"]),
    "means": (wide, WIDE_FILE, []),
    "shipping": (inputs.shipping, inputs.SHIPPING_FILE, []),
}
each = pytest.mark.parametrize("name", REPORTS)
OPEN_ALL = "document.querySelectorAll('details').forEach((part) => part.open = true)"
BEFORE = "(cell) => getComputedStyle(cell, '::before').content"
OUT_OF_VIEW = """[...document.querySelectorAll("main *")]
    .filter((e) => e.getBoundingClientRect().right > document.documentElement.clientWidth + 0.5)
    .map((e) => e.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @cache
    def write(name):
        folder, (make, criteria, flags) = tmp_path_factory.mktemp(name), REPORTS[name]
        tables = made if isinstance(made := make(), dict) else {"r.csv": made}
        for file, table in tables.items():
            table.to_csv(folder / file, index=False)
        (folder / "c.toml").write_text(criteria)
        command = [sys.executable, "-W", "error::UserWarning", "-m", "mceval", "report", *tables]
        flags = ["--criteria", "c.toml", "--out", "out", "--draws", "2000", *flags]
        subprocess.run([*command, *flags], cwd=folder, check=True)
        return folder / "out"

    return write


@pytest.fixture(scope="module")
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def opened(chromium, written):
    """A report's page, in a browser with no network, and in which no script of its own runs."""
    context = chromium.new_context(offline=True, java_script_enabled=False)

    def open_report(name, size):
        page = context.new_page()
        page.set_viewport_size(size)
        page.goto((written(name) / "report.html").as_uri())
        return page

    yield open_report
    context.close()


@each
@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_answers_are_on_the_first_screen_and_nothing_is_out_of_view(opened, name, size):
    page = opened(name, size)
    top = page.locator("header").bounding_box()
    assert top["y"] + top["height"] <= size["height"]
    assert page.locator("header h2").last.inner_text() == "What to do next"
    assert not page.locator("img").first.is_visible()
    page.evaluate(OPEN_ALL)
    assert page.evaluate(OUT_OF_VIEW) == []
    for other in (SMALL_PHONE, {"width": 481, "height": 800}, TABLET):
        page.set_viewport_size(other)
        assert page.evaluate(OUT_OF_VIEW) == []
        assert page.evaluate("document.documentElement.scrollWidth") == other["width"]
    assert page.locator("script, b").count() == 0


@each
@pytest.mark.parametrize(("size", "media"), [(DESKTOP, "screen"), (A4, "print")])
def test_on_a_desktop_and_on_paper_every_table_is_a_table(opened, name, size, media):
    page = opened(name, size)
    page.emulate_media(media=media)
    page.evaluate(OPEN_ALL)
    looks = page.locator("td").evaluate_all("(all) => all.map((e) => getComputedStyle(e).display)")
    assert set(looks) == {"table-cell"}


def test_the_scores_of_sixty_take_under_two_sheets(opened):
    page = opened("families", A4)
    page.emulate_media(media="print")
    table = page.locator("table", has_text="chance to qualify")
    assert table.locator("tbody tr").count() == 60
    assert table.bounding_box()["height"] < 2 * A4["height"]


def test_a_table_too_wide_for_paper_goes_on_in_another(opened):
    headings = opened("means", A4).locator(".results thead th").all_text_contents()
    assert headings.count("candidate") > 1
    assert [text.split()[0] for text in headings if text != "candidate"] == MANY


def test_the_headline_has_the_whole_name_and_a_test_without_power_marks_nothing(opened, written):
    page = opened("families", SMALL_PHONE)
    [pick] = json.loads((written("families") / "decision.json").read_text())["pick"]
    assert page.locator("h1").inner_text().startswith(f"Pick {pick}:\naccuracy 0.")
    assert "†" not in page.locator("main").text_content()


def test_a_card_has_each_value_on_a_line_with_its_own_heading_and_limit(opened):
    page = opened("families", SMALL_PHONE)
    page.evaluate(OPEN_ALL)
    cells = page.locator(".results tbody tr").first.locator("td").all()
    said = [cell.evaluate(BEFORE).replace("\\a ", " ").split() for cell in cells]
    assert [" ".join(words).strip('"') for words in said] == [
        "accuracy ↑ limit: at least 0.7",
        "seconds ↓",
        "memory_mb ↓ limit: at most 1100",
    ]
    boxes = [cell.bounding_box() for cell in cells]
    assert all(a["y"] + a["height"] <= b["y"] + 0.5 for a, b in pairwise(boxes))
    dominator = page.locator("table", has_text="dominated by").locator("td").nth(1)
    assert dominator.evaluate(BEFORE) == '"dominated by"'


def test_a_long_name_stands_beside_its_numbers(opened):
    row = opened("pipelines", PHONE).locator(".results tbody tr").first
    assert inputs.PIPELINES[0] in row.inner_text()
    boxes = [cell.bounding_box() for cell in row.locator("th, td").all()]
    assert len({box["y"] for box in boxes}) == 1


def test_a_tap_opens_a_part_and_another_gives_a_figure_its_full_size(opened):
    page = opened("pipelines", PHONE)
    page.get_by_text("How likely is each rank?").click()
    figure = page.locator("details[open] img")
    assert figure.bounding_box()["width"] < PHONE["width"]
    figure.click()
    # At 100 pixels to the inch, the smallest text in a figure is 10 pixels high.
    assert figure.bounding_box()["width"] == int(figure.get_attribute("width")) > 600
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@each
def test_it_prints_whole_with_no_blank_page(opened, name, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    page = opened(name, A4)
    page.pdf(path=tmp_path / "r.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "r.pdf", "-"], text=True)
    images = subprocess.check_output(["pdfimages", "-list", tmp_path / "r.pdf"], text=True)
    pictured = [int(number) for number in re.findall(r"(?m)^ *(\d+) +\d+ +image", images)]
    sheets = printed.split("\f")[:-1]
    assert all(text.strip() or number in pictured for number, text in enumerate(sheets, start=1))
    assert len(pictured) == page.locator("img").count()
    numbers = re.findall(r"\d+[.,]\d+", " ".join(page.locator("td").all_text_contents()))
    assert set(numbers) <= set(re.findall(r"\d+[.,]\d+", printed))
    page.emulate_media(media="print")
    assert page.evaluate(OUT_OF_VIEW) == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_no_heading_and_no_head_of_a_table_ends_a_sheet(chromium, tmp_path):
    page = chromium.new_page()
    page.set_content(inputs.near_the_foot())
    page.pdf(path=tmp_path / "r.pdf", format="A4")
    assert inputs.last_words(tmp_path / "r.pdf") == {"FILLER", "Prose", "ROW"}


def test_with_nobody_qualifying_the_nearest_miss_leads_the_tables_and_no_chart_is_empty(
    opened, written
):
    firsts = opened("none", LAPTOP).locator("tbody tr:first-child > :first-child")
    assert [text.strip() for text in firsts.all_text_contents()].count("model-69") == 3
    assert "The baseline model-69" in firsts.page.locator("main").text_content()
    figures = {path.stem for path in written("none").glob("figures/*.png")}
    assert figures == {"report-region", "report-methods"}


def test_what_was_used_is_on_the_first_screen(opened):
    page = opened("gaps", PHONE)
    assert "which left 45 of 63 rows" in page.locator("header .warning").inner_text()
    assert not re.search(r"0 if (a|any) limit", page.locator("main").text_content())


def test_means_alone_have_no_probabilities_and_a_note_gives_no_path_away(opened, written):
    text = opened("means", LAPTOP).locator("main").text_content()
    assert "each rank" not in text
    assert str(written("means").parent) not in text
    assert not re.search(r"\d%", text)


def test_a_suite_has_profiles_and_the_probability_of_improvement(opened, written):
    assert "a beats b" in opened("suite", LAPTOP).locator("main").text_content()
    assert (written("suite") / "figures/report-profiles-1.pdf").exists()

"""Formulas, a deck and the printed report in Firefox.

Playwright needs a Firefox of its own making, so the system's is driven by WebDriver BiDi.
"""

import base64
import json
import re
import shutil
import subprocess
import sys

import pytest
import websocket
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from mceval.study import catalog
from mceval.study.cells import read_notebook
from mceval.study.slides import deck
from tests.reports import inputs
from tests.study.test_slides import FAULTS

pytestmark = pytest.mark.browser

RIGHT_ARROW = "\ue014"


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def do(self, method, **params):
        return self.send(method, context=self.context, **params)

    def open(self, path, width=1280):
        self.do("browsingContext.setViewport", viewport={"width": width, "height": 720})
        self.do("browsingContext.navigate", url=path.as_uri(), wait="complete")

    def print(self, path):
        printed = self.do("browsingContext.print", page={"width": 21, "height": 29.7})
        path.write_bytes(base64.b64decode(printed["data"]))

    def evaluate(self, expression):
        """The expression sees the page as `d`, once its fonts have loaded."""
        code = f"document.fonts.ready.then(() => JSON.stringify(((d) => ({expression}))(document)))"
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    profile = tmp_path_factory.mktemp("profile")
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [path, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "ws://" in line).split()[-1]
            socket = websocket.create_connection(f"{address}/session", 180, suppress_origin=True)
            yield Tab(socket)
            socket.close()
        finally:
            process.terminate()


def test_a_fraction_is_stacked_and_a_root_stretches_over_it(firefox, tmp_path):
    cell = new_markdown_cell("# Title\n\n$$\\sqrt{\\frac{a}{b}} + \\sqrt{c} + \\bar{x}$$")
    (tmp_path / "math.html").write_text(deck(new_notebook(cells=[cell])), encoding="utf-8")
    firefox.open(tmp_path / "math.html")
    tall, a, b, short = firefox.evaluate(
        '[...d.querySelectorAll("msqrt, mfrac > *")].map((e) => e.getBoundingClientRect())'
    )
    assert tall["top"] < a["top"] < a["bottom"] < b["top"] < b["bottom"] <= tall["bottom"] + 1
    assert tall["height"] > 1.5 * short["height"]
    assert firefox.evaluate("[...d.fonts].map((font) => font.status)") == ["loaded"]


@pytest.mark.parametrize("width", [1280, 375])
def test_a_deck_fits_and_turns(firefox, tmp_path, width):
    [path] = catalog.notebooks(["04"])
    (tmp_path / "deck.html").write_text(deck(read_notebook(path)), encoding="utf-8")
    firefox.open(tmp_path / "deck.html", width)
    assert firefox.evaluate(FAULTS) == []
    assert firefox.evaluate('d.querySelectorAll("math").length') > 0
    assert firefox.evaluate('d.querySelectorAll("merror").length') == 0
    keys = [{"type": kind, "value": RIGHT_ARROW} for kind in ("keyDown", "keyUp")]
    firefox.do("input.performActions", actions=[{"type": "key", "id": "keys", "actions": keys}])
    assert firefox.evaluate('d.elementFromPoint(200, 300).closest("section").id') == "2"


def test_the_report_prints_whole_with_no_blank_page(firefox, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    inputs.pipelines().to_csv(tmp_path / "r.csv", index=False)
    (tmp_path / "c.toml").write_text(inputs.CRITERIA_FILE)
    command = "-m mceval report r.csv --criteria c.toml --out out --draws 2000"
    subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
    report, pdf = tmp_path / "out/report.html", tmp_path / "r.pdf"
    firefox.open(report)
    firefox.print(pdf)
    printed = subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True)
    images = subprocess.check_output(["pdfimages", "-list", pdf], text=True)
    # Only wide images count, as Firefox draws a letter that no font has with tiny ones.
    pictured = [int(number) for number in re.findall(r"(?m)^ *(\d+) +\d+ +image +\d{3}", images)]
    sheets = printed.split("\f")[:-1]
    assert all(text.strip() or number in pictured for number, text in enumerate(sheets, start=1))
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    assert len(pictured) == len(page.select("img")) > 0
    numbers = re.findall(r"\d+[.,]\d+", " ".join(cell.text for cell in page.select("td")))
    assert numbers
    assert set(numbers) <= set(re.findall(r"\d+[.,]\d+", printed))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_no_heading_and_no_head_of_a_table_ends_a_sheet(firefox, tmp_path):
    (tmp_path / "r.html").write_text(inputs.near_the_foot(), encoding="utf-8")
    firefox.open(tmp_path / "r.html")
    firefox.print(tmp_path / "r.pdf")
    assert inputs.last_words(tmp_path / "r.pdf") == {"FILLER", "Prose", "ROW"}

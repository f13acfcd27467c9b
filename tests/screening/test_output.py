"""The formats and the page, in which a user's text stays text."""

import csv
import io
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from mceval import screening

CODE = "<img src=x> \x1b[31m \\input{x} 100% {{ 7*7 }} \u202e " + "x" * 200


@pytest.fixture
def hostile(eula, tmp_path, monkeypatch):
    """The code stands in a clause that counts."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1.txt").write_text(eula.replace("decompile", f"decompile {CODE}"), "utf-8")
    return "=1+1.txt"


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown", "latex"])
def test_no_format_lets_text_act_as_code(cli, hostile, form):
    done = cli("screen", "classify", hostile, "--format", form, "--top", 6)
    assert done.code == 0
    assert "spyware" in done.out + done.err
    assert not {"\x1b", "\u202e"} & set(done.out)
    if form == "csv":
        assert next(csv.DictReader(io.StringIO(done.out)))["file"] == "'=1+1.txt"
    else:
        assert "decompile" in done.out
    assert {"latex": r"\input", "markdown": " <img"}.get(form, "\0") not in done.out


def test_the_page_holds_the_whole_text_with_the_clauses_marked(eula):
    found = screening.classify(text=eula)
    page = BeautifulSoup(found.to_html(), "html.parser")
    assert page.select_one(".text").get_text().split() == eula.split()
    clauses = sorted(found.documents[0].clauses, key=lambda clause: clause.start)
    assert [(mark.get_text().split(), mark["class"]) for mark in page("mark")] == [
        (c.text.split(), ["flagged" if c.score >= found.model.threshold else "nearest"])
        for c in clauses
    ]
    assert all(page.find(id=link["href"][1:]) for link in page("a"))


def test_the_page_leads_with_the_clause_that_decided(eula, permissive):
    page = BeautifulSoup(screening.classify(text=eula).to_html(), "html.parser")
    assert "reverse engineer" in page.select_one("section li, section p").get_text()
    verdict = screening.classify(text=permissive).verdict
    assert verdict.startswith("text reads as open. The chance that it is restrictive is ")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_page_keeps_paragraphs_apart_and_joins_wrapped_lines(eula, newline):
    eula = eula.replace("kind.\nIn", "kind. In")  # a full stop at a line's end may end a paragraph
    paragraphs = [" ".join(paragraph.split()) for paragraph in eula.split("\n\n")]
    for text, between in [("\n".join(paragraphs), "\n"), (eula, "\n\n")]:
        found = screening.classify(text=text.replace("\n", newline))
        shown = BeautifulSoup(found.to_html(), "html.parser").select_one(".text").get_text()
        assert [part.strip() for part in shown.split(between)] == paragraphs


def test_the_list_of_files_has_short_names_and_marks_close_calls(eula, permissive):
    texts = {"home/oak/LICENSE": eula, "home/elm/LICENSE": eula, "home/elm/terms.txt": permissive}
    model = screening.read_model()
    [strongest, *_] = screening.classify(text=permissive).documents[0].clauses
    # With this intercept, the open licence has the log-odds 0.
    model = replace(model, intercept=-strongest.weight, threshold=0.6)
    page = BeautifulSoup(screening.classify(text=texts, model=model).to_html(), "html.parser")
    assert [item.get_text().replace("\\", "/") for item in page.select(".files li")] == [
        "oak/LICENSE: restrictive",
        "elm/LICENSE: restrictive",
        "terms.txt: open, a close call",
    ]
    assert "home" not in page.get_text()


def test_the_page_runs_nothing_and_fits_a_phone(cli, hostile, tmp_path, request):
    (tmp_path / "<b>.txt").write_text("Too short to tell.")
    assert cli("screen", "classify", hostile, "<b>.txt", "--html", "page.html").code == 0
    page = BeautifulSoup((tmp_path / "page.html").read_text("utf-8"), "html.parser")
    assert not page.select("script, img, b, [src]")
    assert all(text in page.get_text() for text in ("<img src=x>", "{{ 7*7 }}", "cannot tell"))
    url = (tmp_path / "page.html").as_uri()
    [width] = request.getfixturevalue("browser")([url], "d.documentElement.scrollWidth", width=390)
    assert width <= 390


def test_the_page_replaces_only_an_earlier_page(cli, hostile, tmp_path):
    (tmp_path / "other.html").write_text("<p>Another agreement")
    for target in (hostile, "other.html", ".", "-"):
        assert cli("screen", "classify", hostile, "--html", target).code == 2
    assert (tmp_path / "other.html").read_text() == "<p>Another agreement"
    for _ in range(2):
        assert cli("screen", "classify", hostile, "--html", "page.html").code == 0


def test_bytes_that_are_not_utf8_break_no_table(eula):
    found = screening.classify(text={"caf\udce9": eula.replace("decompile", "decompile \udce9")})
    assert list(found.to_frame().index) == [r"caf\udce9"]
    assert "decompile \ufffd" in found._repr_html_()

"""Labels, scores and clauses."""

import html
import inspect
import json
import random
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from mceval import InputError, screening
from mceval.screening.clauses import MOST_WORDS
from mceval.screening.terms import words_of

RESTRICTION = "You may not reverse engineer or decompile the software."
RECIPE = """Heat the oven, and butter a deep tin. Beat three eggs with the sugar until they are pale
and thick, then fold in the flour, the ground almonds and a pinch of salt. Peel four ripe pears, cut
them into thin slices, and lay them over the batter. Bake for about forty minutes, or until a knife
comes out clean. Let the cake cool on a rack, and serve it with whipped cream or warm custard."""
GERMAN = """Diese Vereinbarung gilt zwischen Ihnen und dem Hersteller. Sie dürfen die Software nur
auf einem einzigen Rechner nutzen, aber weder vermieten noch verkaufen oder verändern. Jede Haftung
für Schäden ist ausgeschlossen, soweit das Gesetz es erlaubt. Bei einem Verstoß endet Ihr Recht
sofort, und alle Kopien müssen gelöscht werden. Gerichtsstand ist der Sitz des Herstellers."""
CHINESE = "本协议由您与软件作者订立。未经书面许可，您不得复制、修改、出租或出售本软件。"
CHINESE += "作者对任何损失概不负责，违反条款时授权立即终止。"


def one(text, **options):
    return screening.classify(text=text, **options).documents[0]


def as_page(text):
    body = "".join(f"<p class=x>{html.escape(part)}" for part in text.split("\n\n"))
    body = body.replace("software", "soft&shy;<b>ware</b>").replace(" you ", "&nbsp;you ")
    head = "<title>Free source code</title><style>p { color: red }</style>"
    return f"<!DOCTYPE html><head>{head}<script>var a = '<p>copyright';</script><body>{body}"


def test_the_shipped_model_labels_the_samples_and_says_what_it_predicts(eula, permissive):
    found = screening.classify(text={"a": eula, "b": permissive})
    assert [d.label for d in found.documents] == ["restrictive", "open"]
    assert "reverse engineer" in found.documents[0].clauses[0].text
    for shown in (repr(found), found.to_html(), found._repr_html_(), json.dumps(found.to_dict())):
        said = " ".join(shown.split())
        assert all(words in said for words in ("not detect spyware", "no legal advice", "CC BY"))


def test_only_the_strongest_clause_decides(eula):
    document = one(eula, top=None)
    first, second, *others = document.clauses
    assert one(first.text).score == document.score == first.score
    assert one(eula.replace(first.text, "")).score == second.score
    assert all(one(eula.replace(c.text, "")).score == document.score for c in others)


@pytest.mark.parametrize("join", ["\n\n", "\n", " ", ""])
@pytest.mark.parametrize("other", ["open", "German", "code", "page"])
def test_no_other_text_hides_a_restrictive_one(eula, permissive, join, other):
    page = "".join(f"<p>{paragraph}</p>" for paragraph in permissive.split("\n\n"))
    texts = {
        "open": permissive,
        "German": GERMAN,
        "code": inspect.getsource(textwrap),
        "page": page,
    }
    long = join.join([texts[other].strip()] * 5)
    for restrictive in (eula.strip(), RESTRICTION):
        assert one(restrictive + join + long).label == "restrictive"
        assert one(long + "\n\n" + restrictive).label == "restrictive"


@pytest.mark.parametrize(
    "form",
    [
        "{licence}\n\n{sentence}.",
        "{licence} {sentence}. {licence}",
        "{sentence}\n{licence}",
        "Copyright Acme\n{sentence}\nPermission is hereby granted to copy the code.\n{licence}",
        "Terms\n- Keep this notice\n- {sentence}\n- Mark your changes\n\n{licence}",
        "<html><p>{licence}</p></html>\nTerms\n\n{sentence}\n\n{licence}",
    ],
)
def test_one_restriction_in_an_open_licence_is_found_and_comes_first(permissive, form):
    sentence = "You may not use it for commercial purposes"
    document = one(form.format(licence=permissive.strip(), sentence=sentence))
    assert document.label == "restrictive"
    assert document.clauses[0].text.strip("- .") == sentence


@pytest.mark.parametrize("width", range(20, 60, 7))
def test_narrow_lines_hide_no_restriction(permissive, width):
    sentence = "You may not use the Software or any Derivative Work for Commercial Purposes."
    assert one(f"{permissive}\n\n{textwrap.fill(sentence, width)}").label == "restrictive"


def test_a_contraction_keeps_its_negation():
    model = replace(screening.read_model(), fewest_words=2, least_familiar=0)
    short = one("You can’t sell it and DON'T copy it.", model=model)
    assert short.score == one("You can not sell it and do not copy it.", model=model).score


def test_an_open_licence_does_not_vouch_for_terms_in_another_language(permissive):
    document = one(f"{GERMAN}\n\n{GERMAN}\n\n{permissive}" + permissive.replace("work", "code"))
    assert document.label == "cannot tell"
    assert 'from "diese vereinbarung gilt' in document.reason


def test_text_before_or_after_never_makes_an_agreement_look_safer(eula, permissive):
    """Every open licence starts with too little to go on, so that doubt alone must give way."""
    rng, order = random.Random(0), ["open", "cannot tell", "restrictive"]
    sources = [permissive, permissive, GERMAN, RECIPE, inspect.getsource(textwrap), eula]
    sources.append(" ".join(sorted(eula.split())))

    def excerpts():
        for words in (source.split() for source in rng.choices(sources, k=rng.randint(1, 3))):
            start = rng.randrange(len(words) // 2)
            yield " ".join(words[start : start + rng.randint(10, 150)]) + "."

    seen = set()
    for _ in range(200):
        text = "\n\n".join(excerpts())
        if ((alone := one(text)).reason or "").startswith(("It is too short", "It is unlike")):
            assert len(words_of(text)) < 250
            continue
        seen.add(alone.label)
        for added in ("\n\n".join(excerpts()), permissive * 3):
            for longer in (f"{text}\n\n{added}", f"{added}\n\n{text}"):
                assert order.index(one(longer).label) >= order.index(alone.label), longer
    assert seen == set(order)


def test_a_model_of_short_texts_doubts_a_short_text_in_another_language():
    model = replace(screening.read_model(), fewest_words=3)
    assert "unlike the texts" in one(GERMAN[:100], model=model).reason


@pytest.mark.parametrize(
    "form",
    [
        "<nav>{}</nav>",
        "<nav><a href=/>Home</a><a href=/terms>{}</a></nav>",
        "<a name=top><nav><p>You may <b>not</b> reverse engineer or decompile the software.",
        "<svg><text>Logo</text><text>{}</text></svg>",
    ],
)
def test_terms_in_a_menu_or_a_drawing_are_read(permissive, form):
    document = one(f"<html><p>{permissive}</p>{form.format(RESTRICTION)}")
    assert (document.label, document.clauses[0].text) == ("restrictive", RESTRICTION)


def test_terms_that_show_only_without_scripts_are_read(permissive):
    page = f"<html><noscript><p>{RESTRICTION}</p></noscript><p>{permissive}</p></html>"
    assert one(page).label == "restrictive"


def test_a_strong_clause_in_strange_words_is_neither_trusted_nor_passed_over(permissive):
    strange = "Frobs zork, quux noncommercial blorp, non commercial snarf wibble grue only."
    document = one(f"{permissive}\n\n{strange}")
    assert (document.label, document.clauses[0].text) == ("cannot tell", strange)


SAVED = {
    "wrapped": lambda t: "\n\n".join(textwrap.fill(p, 60) for p in t.split("\n\n")).encode(),
    "unwrapped": lambda t: "\n\n".join(" ".join(p.split()) for p in t.split("\n\n")).encode(),
    "crlf": lambda t: t.replace("\n", "\r\n").encode(),
    "crlf twice": lambda t: t.replace("\n", "\r\r\n").encode(),
    "cr": lambda t: t.replace("\n", "\r").encode(),
    "bom": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.encode("utf-16"),
    "windows": lambda t: t.replace('"as is"', "“as is”").encode("cp1252"),
    "capitals": lambda t: t.upper().encode(),
    "ligatures": lambda t: t.replace("ft", "f\xadt").replace("st", "ﬆ").encode(),
    "html": lambda t: as_page(t).encode(),
    "html, a part": lambda t: f'<pre class="terms">{html.escape(t)}</pre>'.encode(),
    "html with extras": lambda t: (
        as_page(t) + "<select><option>Free</select><iframe>Source</iframe><del>Copyright</del>"
    ).encode(),
    "html with a menu": lambda t: (
        as_page(t) + "<nav><a href=/>Home</a> | <a href=/src><b>Free source code</b></a></nav>"
    ).encode(),
    "html in utf-16": lambda t: as_page(t).encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_how_it_was_saved_changes_nothing(eula, tmp_path, form):
    (tmp_path / "saved").write_bytes(SAVED[form](eula))
    [saved], plain = screening.classify(tmp_path / "saved", top=None).documents, one(eula, top=None)
    assert saved.score == pytest.approx(plain.score)
    assert [c.weight for c in saved.clauses] == pytest.approx([c.weight for c in plain.clauses])
    assert all(saved.text[c.start : c.end] == c.text for c in saved.clauses)


def test_angle_brackets_do_not_make_html(permissive):
    text = f"<program> Copyright <year> <name of author> <https://example.org>\n{permissive}"
    assert one(text).text == text


@pytest.mark.parametrize(
    "form",
    ["<p align=center></p>\nif n<m\n{}", '<?xml version="1.0"?><eula><![CDATA[if {}]]></eula>'],
)
def test_markup_swallows_no_terms(eula, form):
    assert one(form.format(eula)).score == pytest.approx(one(f"if {eula}").score)


@pytest.mark.parametrize(
    ("text", "named", "used"),
    [
        ("Лицензия", "windows-1251", "cp1251"),
        ("Лицензия", "windows-1251", "utf-8"),
        ("Лицензия", "windows-1251", "utf-8-sig"),
        (CHINESE, "gb2312", "gb2312"),
        ("“Café”", "iso-8859-1", "cp1252"),
        ("“Café”", "utf-16", "cp1252"),
        ("“Café”", "unknown", "cp1252"),
    ],
)
def test_a_page_that_is_not_utf8_is_read_as_it_says(tmp_path, text, named, used):
    page = f'<html><meta http-equiv=Content-Type content="text/html; charset={named}"><p>{text}'
    (tmp_path / "page.htm").write_bytes(page.encode(used))
    assert screening.classify(tmp_path / "page.htm").documents[0].text == text


def test_every_file_that_is_refused_is_named(cli, root, tmp_path):
    good = root / "data/screening/samples/eula.txt"
    done = cli("screen", "classify", tmp_path / "first", good, tmp_path / "last")
    assert (done.code, done.out) == (2, "")
    assert all(f"{name}: cannot read" in done.err for name in ("first", "last"))


PIECES = ["you", "may not", "software", "Inc.", "e.g.", "A", ".", ";", ",", '"', "(", ")", "1."]
PIECES += ["\n", "\n\n", "\r\n", " ", " ", " ", "。", "软件", "😀", "free " * 70]


TEXTS = st.lists(st.sampled_from(PIECES) | st.text("aß İ'.\xad", max_size=3), max_size=60).map(
    lambda pieces: "Terms apply " + "".join(pieces)
)


def every_clause(text):
    model = replace(screening.read_model(), fewest_words=2, least_familiar=0)
    return one(text, model=model, top=None)


@given(TEXTS)
def test_the_clauses_index_the_text_and_hold_each_word_once(text):
    document = every_clause(text)
    clauses = sorted(document.clauses, key=lambda clause: clause.start)
    assert all(text[c.start : c.end] == c.text == c.text.strip() for c in clauses)
    assert [word for c in clauses for word in words_of(c.text)] == words_of(text)
    assert all(len(words_of(c.text)) <= MOST_WORDS for c in clauses)
    strongest = screening.read_model().intercept + max(c.weight for c in clauses)
    assert strongest == pytest.approx(logit(document.score), abs=1e-6)


@given(TEXTS, TEXTS, TEXTS)
def test_adding_paragraphs_never_lowers_the_score(first, second, added):
    before = every_clause(f"{first}\n\n{second}").score
    for order in ([added, first, second], [first, added, second], [first, second, added]):
        assert every_clause("\n\n".join(order)).score >= before


def test_a_clause_is_a_sentence_with_its_quotes():
    wanted = [
        "The owner is Acme Inc. of the U.S. and nobody else.",
        '"Work" means this, e.g. the code of version 2.0.',
        'A copy is sold "as is."',
        "# Selling it is not\n# permitted; nor is renting it.",
    ]
    clauses = every_clause(" ".join(wanted)).clauses
    assert [c.text for c in sorted(clauses, key=lambda clause: clause.start)] == wanted


@pytest.mark.parametrize(
    "text",
    [
        RECIPE,
        GERMAN,
        CHINESE,
        "You may copy the software.",
        "license " * 500,
        "You may copy the software. " * 200,
        "12 345 " * 100,
    ],
    ids=["recipe", "German", "Chinese", "a line", "one word", "one line repeated", "numbers"],
)
def test_it_cannot_tell_for_a_text_of_another_kind(text):
    document = one(text)
    assert (document.label, document.score, document.clauses) == ("cannot tell", None, ())
    assert document.reason


def test_it_cannot_tell_for_source_code_or_shuffled_legal_words(eula):
    assert screening.classify(textwrap.__file__).documents[0].label == "cannot tell"
    assert one(" ".join(sorted(eula.split()))).label == "cannot tell"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"<html><script>show('terms')</script></html>", "empty but for its scripts"),
        (b"<html><p>Terms<!-- " + b"more terms " * 200, "never ends"),
        (b"<html><p>Terms<select>Home<p>More terms", "<select> never ends"),
        (b"<p>&#" + b"9" * 5_000 + b";", "not valid HTML"),
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04word/document.xml", "Word"),
        (rb"{\rtf1\ansi You may not}", "RTF"),
        (b"\x1f\x8b\x08", "compressed"),
        (bytes(range(256)), "binary"),
        ("You may not".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b"word " * 250_000, "1,000,000 characters"),
        (b"word " * 1_100_000, "5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_agreement_is_refused_by_its_cause(cli, tmp_path, content, cause):
    (tmp_path / "terms.txt").write_bytes(content)
    done = cli("screen", "classify", tmp_path / "terms.txt")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err.partition("terms.txt: ")[2]


def test_a_text_given_as_a_path_is_told_apart(eula, tmp_path):
    for wrong, remedy in [(eula, "text="), ([tmp_path], r"\*paths"), (tmp_path, "a folder")]:
        with pytest.raises(InputError, match=remedy):
            screening.classify(wrong)


def test_standard_input_is_read_without_scikit_learn(eula):
    code = "import atexit, sys; from mceval.cli import main; "
    code += "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    command = [sys.executable, "-c", code, "screen", "classify", "-", "--format", "json"]
    done = subprocess.run(command, input=as_page(eula), capture_output=True, text=True, check=True)
    [document] = json.loads(done.stdout)["documents"]
    assert (document["file"], document["label"]) == ("-", "restrictive")
    assert all(document["text"][c["start"] : c["end"]] == c["text"] for c in document["clauses"])
    assert "sklearn" not in done.stderr

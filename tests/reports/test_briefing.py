"""The report's first screen and main table, in each state that a decision can be in."""

from dataclasses import replace
from functools import cache

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mceval
from mceval.base.labels import Labels
from mceval.criteria.criterion import Guessed
from mceval.reports import evidence
from mceval.reports.briefing import briefing
from mceval.reports.front import first_screen, main_table
from mceval.reports.glossary import terms_in
from tests.reports.inputs import CRITERIA, PIPELINES, all_miss, runs, with_gaps

CLEAR = {"a": 0.75, "b": 0.95, "c": 0.5}
MEANS = pd.DataFrame({"candidate": [*"abc"], "accuracy": [0.8, 0.9, 0.5], "seconds": [1, 2, 3]})
CLOSE = runs(CLEAR, run=3).assign(accuracy=[0.8, 0.85, 0.9, 0.91, 0.8, 0.86, 0.5, 0.4, 0.6])
TWIN = runs({"a": 0.9}, run=8)
FEW = runs({"a": 0.9}, 0.05, run=6)
STATES = {
    "clear": (runs(CLEAR, run=12), {"design": "paired"}),
    "close": (CLOSE, {"design": "independent"}),
    "tie": (pd.concat([TWIN, TWIN.assign(candidate="b")]), {"design": "paired"}),
    "open tie": (pd.concat([FEW, FEW.assign(candidate="b")]), {"design": "independent"}),
    "few runs": (runs(CLEAR, 0.001, run=3), {"design": "independent"}),
    "few cases": (runs(CLEAR, case=6), {}),
    "few data sets": (runs(CLEAR, dataset=4), {}),
    "near the limit": (runs({"a": 0.701, "b": 0.5}, run=8), {"design": "independent"}),
    "none": (all_miss(), {}),
    "long shot": (
        runs({"a": 0, "b": 0}, run=3).assign(accuracy=[0.6, 0.7, 0.77, 0.2, 0.3, 0.25]),
        {"design": "independent"},
    ),
    "one": (TWIN, {"design": "independent"}),
    "means": (MEANS, {}),
    "means, none": (MEANS.assign(accuracy=[0.1, 0.3, 0.2]), {}),
    "means, any weights": (MEANS, {"weights": "any"}),
    "stated means": (MEANS.assign(accuracy_stderr=0.06), {}),
    "gaps": (with_gaps(), {"missing": "drop"}),
    "data sets, none": (runs({"a": 0.3, "b": 0.4}, dataset=5), {}),
    "suite": (runs(CLEAR, dataset=4, run=5), {"design": "suite"}),
    "cases": (runs(CLEAR, case=60), {}),
    "any weights": (runs(CLEAR, run=12), {"design": "paired", "weights": "any"}),
}


@cache
def decided(state):
    table, options = STATES[state]
    return mceval.decide(table, CRITERIA, draws=1000, **options)


@cache
def answers(state):
    return {q: " ".join(texts) for q, texts in briefing(decided(state)).answers.items()}


def rows(state):
    decision = decided(state)
    page = BeautifulSoup(main_table(decision, decision.table(), Labels()), "html.parser")
    return {row.bdi.get_text(): row for row in page.select("tbody tr")}


@pytest.mark.parametrize("state", STATES)
def test_it_holds_the_whole_verdict_and_says_how_sure_and_what_next(state):
    decision = decided(state)
    page = BeautifulSoup(first_screen(decision, Labels()), "html.parser")
    assert len(decision.verdict.split()) <= 90
    assert decision.verdict.startswith(page.h1.get_text())
    assert all(sentence in page.get_text() for sentence in decision.verdict.split(". "))
    first, *_, last = [heading.get_text() for heading in page("h2")]
    assert (first[:9], last) == ("How sure?", "What to do next")
    assert [name for name, row in rows(state).items() if row.mark] == list(decision.pick)


@pytest.mark.parametrize(
    ("state", "gist", "step"),
    [
        ("clear", "Quite sure.", "Go ahead with b."),
        ("cases", "Quite sure.", "Go ahead with b."),
        ("one", "Quite sure.", "Go ahead with a."),
        ("tie", "Quite sure.", "Go ahead with a or b."),
        ("open tie", "Not very.", "To settle the choice"),
        ("few runs", "The evidence is thin.", "Gather more runs"),
        ("few cases", "The evidence is thin.", "Gather more cases"),
        ("few data sets", "The evidence is thin.", "Gather more data sets"),
        ("none", "Quite sure.", "find a better candidate"),
        ("long shot", "Not very.", "or test further"),
        ("stated means", "Fairly sure.", "To settle the choice"),
        ("means", "No telling.", "measure again"),
        ("means, any weights", "No telling.", "measure again"),
        ("any weights", "Quite sure.", "Agree on the weights"),
        ("gaps", "Mind the warning.", "Gather more data sets"),
    ],
)
def test_the_gist_and_the_next_step(state, gist, step):
    assert f"How sure? {gist}".strip() in answers(state)
    assert step in answers(state)["What to do next"]


@pytest.mark.parametrize("state", ["few runs", "few cases", "few data sets", "near the limit"])
def test_it_does_not_both_ask_for_more_and_call_more_useless(state):
    steps = answers(state)["What to do next"]
    assert "hardly improve" not in steps
    assert "ahead" not in steps


def test_a_tie_on_little_evidence_may_yet_be_parted():
    assert "so far" in answers("open tie")["Does it matter which?"]
    assert "so far" not in answers("tie")["Does it matter which?"]


def test_going_ahead_with_an_unsure_pick_is_explained():
    table = runs({"a": 0.9, "b": 0.9}, 0.002, run=20)
    found = briefing(mceval.decide(table, CRITERIA[:1], design="paired", draws=1000))
    assert found.answers["What to do next"][0].endswith("if it is not the best, little is lost.")


@pytest.mark.parametrize("doubt", ["only a guess", "looks negated", "different scales"])
def test_a_question_in_doubt_is_a_warning_and_comes_before_any_other_step(doubt):
    table, design = runs(CLEAR, run=12), "paired"
    criterion = Guessed("accuracy", "max")
    if doubt == "looks negated":
        table, criterion = table.assign(error=-table["seconds"]), mceval.Criterion("error", "min")
    elif doubt == "different scales":
        table, design = runs(CLEAR, dataset=6, run=5), "suite"
        table["score"] = table["accuracy"] * table["dataset"].lt("d3").map({True: 1e4, False: 1})
        criterion = mceval.Criterion("score", "max")
    found = briefing(mceval.decide(table, [criterion], design=design, draws=1000))
    assert doubt in found.warnings[0]
    assert "How sure? Mind the warning." in found.answers
    [step] = found.answers["What to do next"]
    assert step.startswith("First settle the doubt")


def test_a_plausible_limit_on_converted_cells_is_no_warning():
    table = MEANS.assign(latency=["850ms", "1.2s", "900ms"])
    decision = mceval.decide(table, [mceval.Criterion("latency", "min", limit=60)])
    assert any("is taken to be in s" in note for note in decision.notes)
    assert not briefing(decision).warnings


def test_one_candidate_without_a_limit_has_passed_nothing():
    found = briefing(mceval.decide(TWIN, CRITERIA[1:], design="independent", draws=1000))
    assert found.answers["What to do next"][0].startswith("State a limit or add a rival")


def test_the_table_does_not_make_a_risky_pick_look_safe():
    assert rows("long shot")["a"].mark.get_text() == "long shot"
    assert "may break limit" in rows("near the limit")["a"].get_text()
    assert not any("may break" in row.get_text() for row in rows("clear").values())


def test_one_candidates_failures_do_not_shrink_the_others_samples():
    table = runs(CLEAR, case=60).assign(error="")
    table.loc[:34, "error"] = "timeout"
    table = mceval.read_results(table.drop(columns="case"), case="none", failed="error")
    decision = mceval.decide(table, CRITERIA, draws=1000)
    assert briefing(decision).basis == "3 candidates, over 25 to 60 cases of each candidate"
    assert "over 25 to 60 cases" in main_table(decision, decision.table(), Labels())


@pytest.mark.parametrize("state", ["close", "stated means"])
def test_the_evidence_still_needed_is_that_of_plan(state):
    table, options = STATES[state]
    plan = mceval.plan(table, CRITERIA, draws=1000, **options)
    assert plan.enough > plan.have
    assert f" {plan.enough:,} " in answers(state)["What to do next"]


def test_without_a_range_it_asks_for_one_before_it_advises():
    criteria = [replace(CRITERIA[0], range=None, limit=None)]
    close = CLOSE[CLOSE["candidate"] != "c"]
    found = briefing(mceval.decide(close, criteria, design="independent", draws=1000))
    assert found.answers["What to do next"][0].startswith("State a range for accuracy")


def test_the_real_rival_is_the_likeliest_winner_and_not_the_next_in_order():
    """risky misses its limit by 0.002, so it qualifies almost half the time, and is then best."""
    table = runs({"safe": 0.8, "next": 0.78, "risky": 0.698}, run=12)
    table["seconds"] = table["candidate"].map({"safe": 8, "next": 8, "risky": 1})
    decision = mceval.decide(table, CRITERIA, design="paired", draws=2000)
    assert list(decision.summary()["candidate"]) == ["safe", "next", "risky"]
    assert "risky" in briefing(decision).answers["Is it the best? Who is its rival?"][0]


def test_the_nearest_misses_come_first():
    assert list(rows("none")) == [f"model-{n}" for n in range(69, -1, -1)]
    assert all(part.iloc[0, 0].startswith("model-69") for part in decided("none").tables().values())


def test_one_account_of_what_was_used():
    """c lacks three of eight data sets, so 3 × 5 × 3 of the 63 rows are left."""
    used = "This rests on 5 data sets: results with gaps were dropped, which left 45 of 63 rows."
    found = briefing(decided("gaps"))
    assert used in decided("gaps").verdict
    assert (found.warnings[-1], found.basis) == (used, "3 candidates, over 5 data sets")
    assert "scores 0 on that data set" in terms_in(decided("gaps").verdict)["Limit"]
    assert "0 if any limit" not in decided("gaps").methods
    assert "breaks limit on 1 of 5" in rows("gaps")["b"].get_text()


def test_who_dominates_whom():
    table = evidence.dominated(decided("means"))
    assert table.to_numpy().tolist() == [["c", "a", 1]]
    sure = evidence.dominated(decided("stated means"))["chance that it truly is"]
    assert sure.tolist() == [">99.9%"]


def test_only_the_terms_in_use_are_explained():
    assert list(terms_in("by Holm's correction, at α = 0.05")) == [
        "Statistically significant",
        "Correction",
    ]


def test_certified_is_explained_where_the_verdict_says_it():
    assert "at 5%" in terms_in(decided("clear").verdict)["Certified"]


def test_doubt_of_the_winner_is_not_taken_for_doubt_of_the_limits():
    table = runs({"a": 0.9, "b": 0.9, "c": 0.9, "d": 0.9}, 0.05, run=8).assign(seconds=5)
    table["accuracy"] += 0.9 - table.groupby("candidate")["accuracy"].transform("mean")
    table.loc[table["candidate"] == "a", "accuracy"] += 0.01
    found = briefing(mceval.decide(table, CRITERIA, design="independent", draws=1000))
    assert "How sure? Not very sure that it is the best." in found.answers


@pytest.mark.parametrize("name", ["plain", "svm: rbf", "ends in:", PIPELINES[0]])
def test_the_headline_has_the_whole_name_and_then_the_values(name):
    table = MEANS.replace({"b": name, "a": PIPELINES[1]})
    decision = mceval.decide(table, [replace(CRITERIA[0], label="right: overall"), CRITERIA[1]])
    page = BeautifulSoup(first_screen(decision, Labels.of(table["candidate"])), "html.parser")
    assert page.h1.span.extract().get_text() == "right: overall 0.9, seconds 2."
    assert page.h1.get_text().strip() == f"Pick {name}:"
    assert PIPELINES[1] in [whole.get_text() for whole in page.select(".full-name bdi")]


def test_the_rival_is_never_folded_away_and_its_narrow_miss_shows():
    """risky scores far more, and its mean is 0.002 under the limit, so it comes last."""
    table = runs({f"m{n}": 0.8 - n / 1000 for n in range(24)} | {"risky": 0}, run=12)
    risky = table["candidate"] == "risky"
    table["seconds"] = risky.map({True: 1, False: 9})
    table.loc[risky, "accuracy"] = [0.658, 0.738] * 6
    decision = mceval.decide(table, CRITERIA, design="paired", draws=1000)
    page = BeautifulSoup(main_table(decision, decision.table(), Labels()), "html.parser")
    last = page.table("tr")[-1]
    assert (last.bdi.get_text(), len(page.details.tbody("tr"))) == ("risky", 12)
    assert "breaks limit by 0.002" in last.get_text()


def test_a_wide_interval_leaves_a_mean_two_significant_digits():
    table = runs({"a": 0.8, "b": 0.8}, run=4).assign(seconds=[0.1, 0.2, 0.1, 58, 90, 91, 92, 99])
    decision = mceval.decide(
        table, [mceval.Criterion("seconds", "min")], design="paired", draws=100
    )
    page = BeautifulSoup(main_table(decision, decision.table(), Labels()), "html.parser")
    assert page.strong.get_text() == "15"  # 58.4 / 4 = 14.6

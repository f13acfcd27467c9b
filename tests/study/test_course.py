"""What makes the notebooks a course: values in sight, checks folded, and exercises that mark."""

import ast
import re

import pytest

from mceval.study import catalog
from mceval.study.cells import GUARD, read_notebook, student_copy, tags
from mceval.study.notebook import CORRECT, self_check

PATHS = catalog.notebooks()
each = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("path", PATHS[1:], ids=lambda path: path.stem)


def tagged(path, tag, kind):
    return [c for c in read_notebook(path).cells if tag in tags(c) and c.cell_type == kind]


def in_sight(path):
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    return [cell for cell in cells if not {GUARD, "check"} & set(tags(cell))]


def nodes(cells):
    return [node for cell in cells for node in ast.walk(ast.parse(cell.source))]


def used(cells):
    return {n.id for n in nodes(cells) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def defined(cells):
    found = set()
    for node in nodes(cells):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.arg(name):
                found.add(name)
            case ast.alias(name, other):
                found.add(other or name)
    return found


@each
def test_no_silent_check_stands_in_the_lesson(path):
    for cell in in_sight(path):
        assert not re.search(r"(?m)^\s*(assert |claim\()", cell.source), cell.source


@each
def test_the_guards_are_folded_and_show_nothing(path):
    for cell in tagged(path, GUARD, "code"):
        assert cell.source.startswith("# Checks that the text above is true.")
        assert cell.metadata.jupyter.source_hidden
        assert not cell.outputs


@each
def test_the_lesson_uses_nothing_that_only_a_guard_defines(path):
    assert not (defined(tagged(path, GUARD, "code")) - defined(in_sight(path))) & used(
        in_sight(path)
    )


@each_lesson
def test_a_student_copy_needs_nothing_that_only_a_solution_defines(path):
    kept = [c for c in student_copy(read_notebook(path)).cells if c.cell_type == "code"]
    kept = [cell for cell in kept if "check" not in tags(cell)]
    assert not (defined(tagged(path, "solution", "code")) - defined(kept)) & used(kept)


@each_lesson
def test_each_exercise_has_a_difficulty_a_solution_and_a_self_check_that_it_passes(path):
    exercises = tagged(path, "exercise", "markdown")
    assert 3 <= len(exercises) <= 5
    for number, cell in enumerate(exercises, start=1):
        assert re.match(rf"### Exercise {number} \((easy|medium|hard)\): ", cell.source)
    assert len(tagged(path, "solution", "code")) >= len(exercises)
    assert len(tagged(path, "solution", "markdown")) > len(exercises)
    checks = tagged(path, "check", "code")
    assert len(checks) == len(exercises)
    for cell in checks:
        assert cell.source.startswith("# Self-check: run this cell after your solution.")
        assert [output.text for output in cell.outputs] == [CORRECT + "\n"]


@each_lesson
def test_it_has_goals_a_project_and_a_student_copy_without_answers(path):
    notebook = read_notebook(path)
    assert any("## Learning goals" in cell.source for cell in notebook.cells)
    [project] = tagged(path, "project", "markdown")
    assert project.source.startswith("### Project: ")
    answers = {cell.source for cell in notebook.cells if "solution" in tags(cell)}
    assert not answers & {cell.source for cell in student_copy(notebook).cells}


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("assert 1 + 1 == 2", "Self-check: correct.\n"),
        ("assert 1 + 1 == 3", "Self-check: not yet. Hint: Count again.\n"),
        ("assert 1 + 1 == 3, 'Too high.'", "Self-check: not yet. Hint: Too high.\n"),
        ("assert total == 2", "Self-check: `total` is not defined."),
        ("assert len(2)", "Self-check: not yet. Your answer gave TypeError"),
    ],
)
def test_a_self_check_says_how_it_went(answer, said, capsys):
    with self_check("Count again."):
        exec(answer)
    assert capsys.readouterr().out.startswith(said)
